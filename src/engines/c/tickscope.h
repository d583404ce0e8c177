/* Records a C or C++ game's loop for tickscope. In one source file, define TICKSCOPE_IMPLEMENTATION before including
 * this header. Call it from the thread that runs the loop. Only tickscope_frame is required.
 *
 *   tickscope_frame(elapsed);
 *   while (accumulator >= step) {
 *     tickscope_begin_tick(step);
 *     simulate(step);
 *     tickscope_watch(ball.x, ball.y);
 *     tickscope_end_tick();
 *     accumulator -= step;
 *   }
 *   tickscope_watch(ball.x, ball.y);
 *   tickscope_begin_draw();
 *   tickscope_drawn(x, y);
 *   tickscope_end_draw();
 *   SDL_RenderPresent(renderer);
 *
 * Each run writes a new file in the current folder and prints its path. The environment variable TICKSCOPE_TRACE
 * names another file, a folder, a FIFO, or - for standard output. */

#ifndef TICKSCOPE_H
#define TICKSCOPE_H

#ifdef __cplusplus
extern "C" {
#endif

/* Starts a frame. `elapsed` is the wall time in seconds since the last one started, before any limit or smoothing. */
void tickscope_frame(double elapsed);
/* Starts a tick that advances the game by `step` seconds. */
void tickscope_begin_tick(double step);
void tickscope_end_tick(void);
/* Where the simulation has one object. Call it at the end of each tick, and once more before drawing. */
void tickscope_watch(double x, double y);
/* Where that object is drawn, in the same coordinates. */
void tickscope_drawn(double x, double y);
/* The same after the camera's transform. */
void tickscope_screen(double x, double y);
/* Ends the frame's update, which includes its ticks, and starts its drawing. */
void tickscope_begin_draw(void);
/* Ends the drawing. Call it before waiting for the display or a frame limiter. */
void tickscope_end_draw(void);

#ifdef __cplusplus
}
#endif
#endif

#if defined(TICKSCOPE_IMPLEMENTATION) && !defined(TICKSCOPE_IMPLEMENTED)
#define TICKSCOPE_IMPLEMENTED

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum {
  TICKSCOPE_BACKLOG = 16 << 20, /* bytes that may wait for a reader: half an hour at 60 fps */
  TICKSCOPE_LONGEST_ROW = 512,
  TICKSCOPE_LONGEST_PATH = 4096,
  TICKSCOPE_CHUNK = 512, /* a pipe that is ready takes this much without blocking */
  TICKSCOPE_PATIENCE = 2 /* seconds that the exit waits for a reader that is behind */
};

/* The system ------------------------------------------------------------------------------------------------------- */

#ifdef _WIN32
#include <io.h>
#include <windows.h>

static double tickscope_now(void) {
  LARGE_INTEGER count;
  LARGE_INTEGER frequency;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&frequency);
  return (double)count.QuadPart / (double)frequency.QuadPart;
}

static int tickscope_create(const char *path) {
  return _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
}

static bool tickscope_is_folder(const char *path) {
  DWORD attributes = GetFileAttributesA(path);
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

static bool tickscope_open_stream(const char *path, int *descriptor) {
  (void)path;
  (void)descriptor;
  return false;
}

static int tickscope_take_standard_output(void) {
  DWORD mode = PIPE_NOWAIT;
  int taken = _dup(1);
  if (taken < 0) return taken;
  _dup2(2, 1);
  SetNamedPipeHandleState((HANDLE)_get_osfhandle(taken), &mode, NULL, NULL);
  return taken;
}

static int tickscope_write(int descriptor, const char *bytes, size_t count) {
  DWORD written = 0;
  if (WriteFile((HANDLE)_get_osfhandle(descriptor), bytes, (DWORD)count, &written, NULL)) return (int)written;
  errno = EIO;
  return -1;
}

#else
#include <poll.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

static double tickscope_now(void) {
#ifdef CLOCK_MONOTONIC
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
#else /* -std=c99 hides the better clock */
  struct timeval now;
  gettimeofday(&now, NULL);
  return (double)now.tv_sec + (double)now.tv_usec / 1e6;
#endif
}

static int tickscope_create(const char *path) { return open(path, O_WRONLY | O_CREAT | O_EXCL, 0666); }

static bool tickscope_is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Whether `path` is a FIFO or a device. The descriptor stays at -1 until a FIFO has a reader. */
static bool tickscope_open_stream(const char *path, int *descriptor) {
  struct stat status;
  if (stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) return false;
  signal(SIGPIPE, SIG_IGN);
  *descriptor = open(path, O_WRONLY | O_NONBLOCK);
  return true;
}

/* Keeps standard output for the trace, and sends what the game prints to standard error. */
static int tickscope_take_standard_output(void) {
  int taken = dup(1);
  dup2(2, 1);
  signal(SIGPIPE, SIG_IGN);
  return taken;
}

/* Writes what fits now, or returns -1. */
static int tickscope_write(int descriptor, const char *bytes, size_t count) {
  struct pollfd request = {descriptor, POLLOUT, 0};
  if (poll(&request, 1, 0) < 1) return 0;
  int written = (int)write(descriptor, bytes, count);
  return written < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : written;
}
#endif

/* The output ------------------------------------------------------------------------------------------------------- */

static struct {
  char destination[TICKSCOPE_LONGEST_PATH];
  int descriptor;
  char *buffer;
  size_t filled, sent;
  bool started, stopped;
} tickscope_output;

static void tickscope_stop(const char *what, const char *why) {
  if (!tickscope_output.stopped) fprintf(stderr, "tickscope: %s: %s\n", what, why);
  tickscope_output.stopped = true;
}

/* Creates `path`, or else the first of path-2, path-3... that is free. */
static int tickscope_create_unused(const char *path) {
  const char *extension = strrchr(path, '.');
  if (!extension || strpbrk(extension, "/\\")) extension = "";
  int stem = (int)(strlen(path) - strlen(extension));
  char candidate[2 * TICKSCOPE_LONGEST_PATH];
  snprintf(candidate, sizeof candidate, "%s", path);
  for (int number = 2;; number++) {
    int descriptor = tickscope_create(candidate);
    if (descriptor >= 0) fprintf(stderr, "tickscope: recording to %s\n", candidate);
    if (descriptor >= 0 || errno != EEXIST) return descriptor;
    snprintf(candidate, sizeof candidate, "%.*s-%d%s", stem, path, number, extension);
  }
}

static void tickscope_open(void) {
  const char *wanted = getenv("TICKSCOPE_TRACE");
  char *path = tickscope_output.destination;
  if (!wanted || !*wanted) wanted = ".";
  snprintf(path, TICKSCOPE_LONGEST_PATH, "%s%s", wanted, tickscope_is_folder(wanted) ? "/tickscope.csv" : "");
  tickscope_output.descriptor = -1;
  if (strcmp(path, "-") == 0) {
    tickscope_output.descriptor = tickscope_take_standard_output();
  } else if (tickscope_open_stream(path, &tickscope_output.descriptor)) {
    return;
  } else {
    tickscope_output.descriptor = tickscope_create_unused(path);
  }
  if (tickscope_output.descriptor < 0) {
    fprintf(stderr, "tickscope: cannot record to %s: %s\n", path, strerror(errno));
    tickscope_output.stopped = true;
  }
}

/* Writes what the destination takes without waiting. */
static void tickscope_flush(void) {
  if (tickscope_output.descriptor < 0) tickscope_open_stream(tickscope_output.destination, &tickscope_output.descriptor);
  while (tickscope_output.descriptor >= 0 && tickscope_output.sent < tickscope_output.filled) {
    size_t count = tickscope_output.filled - tickscope_output.sent;
    if (count > TICKSCOPE_CHUNK) count = TICKSCOPE_CHUNK;
    int written = tickscope_write(tickscope_output.descriptor, tickscope_output.buffer + tickscope_output.sent, count);
    if (written < 0) tickscope_stop("recording stopped", strerror(errno));
    if (written <= 0) break;
    tickscope_output.sent += (size_t)written;
  }
  if (tickscope_output.sent == tickscope_output.filled) tickscope_output.sent = tickscope_output.filled = 0;
  if (tickscope_output.filled > TICKSCOPE_BACKLOG - TICKSCOPE_LONGEST_ROW) {
    tickscope_stop("recording stopped", "the trace is not being read");
  }
}

static void tickscope_put(const char *text) {
  while (*text) tickscope_output.buffer[tickscope_output.filled++] = *text++;
}

/* Puts a cell, which is empty if it is unknown. Not with %f, whose decimal point follows the game's locale. */
static void tickscope_put_number(bool is_known, double value, const char *after) {
  char text[48] = "";
  double rounded = (value < 0 ? -value : value) + 0.5e-9;
  if (is_known && rounded < 1e15) {
    long long whole = (long long)rounded;
    long billionths = (long)((rounded - (double)whole) * 1e9);
    int length = snprintf(text, sizeof text, "%s%lld", value < 0 ? "-" : "", whole);
    if (billionths > 0) snprintf(text + length, sizeof text - (size_t)length, ".%09ld", billionths);
  }
  tickscope_put(text);
  tickscope_put(after);
}

static void tickscope_put_time(bool is_known, double seconds) {
  bool is_time = is_known && seconds >= 0 && seconds < 1e6;
  tickscope_put_number(is_time, is_time ? (double)(long long)(seconds * 1e9 + 0.5) : 0, ",");
}

/* Frames ----------------------------------------------------------------------------------------------------------- */

typedef struct {
  bool is_known;
  double x, y;
} tickscope_point;

/* What the frame under way has done. Times are in seconds. */
static struct {
  double dt, start, update, draw, simulated, tick_start, tick_work, strayed;
  int ticks;
  bool in_tick, has_updated, has_drawn, was_watched_outside_ticks;
  tickscope_point drawn, screen;
} tickscope_row;

/* What outlasts a frame. */
static struct {
  bool has_ticked;
  tickscope_point position, previous, seen;
} tickscope_game;

static tickscope_point tickscope_at(double x, double y) {
  tickscope_point point = {true, x, y};
  return point;
}

static void tickscope_put_point(tickscope_point point, const char *after) {
  tickscope_put_number(point.is_known, point.x, ",");
  tickscope_put_number(point.is_known, point.y, after);
}

static void tickscope_put_row(void) {
  tickscope_put_time(true, tickscope_row.dt < 0 ? 0 : tickscope_row.dt);
  tickscope_put_time(tickscope_row.has_updated, tickscope_row.update);
  tickscope_put_time(tickscope_row.has_drawn, tickscope_row.draw);
  tickscope_put_number(tickscope_game.has_ticked, tickscope_row.ticks, ",");
  tickscope_put_time(tickscope_game.has_ticked, tickscope_row.simulated);
  tickscope_put_time(tickscope_game.has_ticked, tickscope_row.tick_work);
  tickscope_put_point(tickscope_game.position, ",");
  tickscope_put_point(tickscope_game.previous, ",");
  tickscope_put_number(tickscope_row.was_watched_outside_ticks, tickscope_row.strayed, ",");
  tickscope_put_point(tickscope_row.drawn, ",");
  tickscope_put_point(tickscope_row.screen, "\n");
}

static void tickscope_finish(void) {
  if (tickscope_output.stopped) return;
  double deadline = tickscope_now() + TICKSCOPE_PATIENCE;
  tickscope_put_row();
  do {
    tickscope_flush();
  } while (tickscope_output.filled > 0 && tickscope_output.descriptor >= 0 && !tickscope_output.stopped &&
           tickscope_now() < deadline);
  if (tickscope_output.filled > 0) tickscope_stop("recording stopped", "the end of the trace was not read");
}

static void tickscope_start(void) {
  tickscope_output.started = true;
  tickscope_output.buffer = (char *)malloc(TICKSCOPE_BACKLOG);
  if (!tickscope_output.buffer) {
    tickscope_stop("cannot record", "out of memory");
    return;
  }
  tickscope_open();
  tickscope_put("# tickscope trace 1\n# source: c\ndt_ns,update_ns,draw_ns,ticks,sim_ns,tick_ns,"
                "x,y,prev_x,prev_y,strayed,drawn_x,drawn_y,screen_x,screen_y\n");
  atexit(tickscope_finish);
}

void tickscope_frame(double elapsed) {
  if (!tickscope_output.started) {
    tickscope_start();
  } else if (!tickscope_output.stopped) {
    tickscope_put_row();
  }
  if (!tickscope_output.stopped) tickscope_flush();
  memset(&tickscope_row, 0, sizeof tickscope_row);
  tickscope_row.dt = elapsed;
  tickscope_row.start = tickscope_now();
}

void tickscope_begin_tick(double step) {
  tickscope_game.has_ticked = true;
  tickscope_game.previous = tickscope_game.position.is_known ? tickscope_game.position : tickscope_game.seen;
  tickscope_row.ticks++;
  tickscope_row.simulated += step;
  tickscope_row.in_tick = true;
  tickscope_row.tick_start = tickscope_now();
}

void tickscope_end_tick(void) {
  if (!tickscope_row.in_tick) return;
  tickscope_row.in_tick = false;
  tickscope_row.tick_work += tickscope_now() - tickscope_row.tick_start;
}

void tickscope_watch(double x, double y) {
  if (tickscope_row.in_tick) {
    tickscope_game.position = tickscope_at(x, y);
  } else if (tickscope_game.seen.is_known) {
    tickscope_row.strayed += hypot(x - tickscope_game.seen.x, y - tickscope_game.seen.y);
    tickscope_row.was_watched_outside_ticks = true;
  }
  tickscope_game.seen = tickscope_at(x, y);
}

void tickscope_drawn(double x, double y) { tickscope_row.drawn = tickscope_at(x, y); }

void tickscope_screen(double x, double y) { tickscope_row.screen = tickscope_at(x, y); }

void tickscope_begin_draw(void) {
  tickscope_row.has_updated = true;
  tickscope_row.update = tickscope_now() - tickscope_row.start;
}

void tickscope_end_draw(void) {
  tickscope_row.has_drawn = tickscope_row.has_updated;
  tickscope_row.draw = tickscope_now() - tickscope_row.start - tickscope_row.update;
}

#endif
