/* The conformance game on SDL2. It compiles as C and as C++. See ../README.md. */

#define TICKSCOPE_IMPLEMENTATION
#include "tickscope.h"

#include <SDL.h>

static const double STEP = 1.0 / 50;
enum { MOST_TICKS = 4 };

static double seconds(void) { return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency(); }

int main(void) {
  const char *mistake = SDL_getenv("MISTAKE");
  const bool reverses_blend = mistake && strcmp(mistake, "reversed-blend") == 0;
  const bool is_flood = SDL_getenv("FLOOD") != NULL;
  SDL_Window *window = NULL;
  SDL_Renderer *renderer = NULL;
  if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_CreateWindowAndRenderer(160, 120, 0, &window, &renderer) != 0) {
    fprintf(stderr, "%s\n", SDL_GetError());
    return 1;
  }

  SDL_FPoint ball = {0, 0};
  SDL_FPoint previous = ball;
  double accumulator = 0;
  double frame_start = seconds();
  int ticks = 0;
  for (int frame = 1; frame <= (is_flood ? 5000 : 450); frame++) {
    const double elapsed = seconds() - frame_start;
    frame_start += elapsed;
    tickscope_frame(elapsed);
    SDL_PumpEvents();

    accumulator += elapsed;
    const int due = (int)(accumulator / STEP);
    accumulator -= due * STEP;
    for (int tick = 0; tick < due && tick < MOST_TICKS; tick++) {
      tickscope_begin_tick(STEP);
      previous = ball;
      ticks++;
      ball.x -= (float)(300 * STEP * sin(1.5 * ticks * STEP));
      ball.y += (float)(300 * STEP * cos(1.5 * ticks * STEP));
      tickscope_watch(ball.x, ball.y);
      tickscope_end_tick();
    }

    tickscope_begin_draw();
    const float alpha = (float)(reverses_blend ? 1 - accumulator / STEP : accumulator / STEP);
    const SDL_FPoint drawn = {previous.x + (ball.x - previous.x) * alpha, previous.y + (ball.y - previous.y) * alpha};
    SDL_RenderDrawPointF(renderer, drawn.x, drawn.y);
    tickscope_watch(ball.x, ball.y);
    tickscope_drawn(drawn.x, drawn.y);
    tickscope_end_draw();
    SDL_RenderPresent(renderer);
    if (!is_flood) SDL_Delay(frame % 100 == 0 ? 200 + (Uint32)frame / 7 : 7);
  }
  printf("ticks: %d\n", ticks);
  fflush(stdout);
  SDL_Quit();
  return 0;
}
