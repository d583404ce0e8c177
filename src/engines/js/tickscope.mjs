// Records a JavaScript game's loop for tickscope, in a browser or in Node. All times are in seconds.
//
//   import * as tickscope from "./tickscope.mjs";
//   const tick = tickscope.tick(simulate);  // its first argument is the step
//   tickscope.watch(ball);                  // what the simulation moves
//
//   tickscope.frame(elapsed);               // first in each frame; the only call that is required
//   tickscope.beginDraw();
//   tickscope.drawn(x, y);                  // where the ball is drawn
//   tickscope.endDraw();
//
// In Phaser, tickscope.phaser(this, sprite) in a scene's create() does all of that.
//
// In a browser, call tickscope.save(), from the game or the console, to download the trace. In Node, each run writes a
// new file in the current folder and prints its path. The environment variable TICKSCOPE_TRACE names another file, a
// folder, a FIFO, or - for standard output.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{put(text: string): void, finish(): void}} Output */

const COLUMNS = "dt_ns,update_ns,draw_ns,ticks,sim_ns,tick_ns,x,y,prev_x,prev_y,strayed,drawn_x,drawn_y,screen_x,screen_y";
/** Rows that may wait in memory: an hour at 144 fps. */
const BACKLOG = 500_000;
/** How long Node's exit waits for a reader that is behind. */
const PATIENCE = 2;

const now = () => performance.now() / 1000;

// The output ----------------------------------------------------------------------------------------------------------

let stopped = false;
/** @type {string[]} */
const keptRows = [];

/** @param {string} message */
function stop(message) {
  if (!stopped) console.error(`tickscope: ${message}`);
  stopped = true;
}

/** @param {unknown} error */
function codeOf(error) {
  return /** @type {NodeJS.ErrnoException} */ (error).code;
}

/**
 * Creates `path`, or else the first of path-2, path-3... that is free.
 * @param {typeof import("node:fs")} fs
 * @param {string} path
 */
function createUnused(fs, path) {
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? path : path.replace(/(\.[^./\\]+)?$/, `-${number}$1`);
    try {
      const descriptor = fs.openSync(candidate, "wx");
      console.error(`tickscope: recording to ${candidate}`);
      return descriptor;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
  }
}

/**
 * @param {typeof import("node:fs")} fs
 * @param {string} destination
 */
function open(fs, destination) {
  if (destination === "-") return process.stdout.fd;
  const status = fs.statSync(destination, { throwIfNoEntry: false });
  if (status?.isDirectory()) return createUnused(fs, `${destination}/tickscope.csv`);
  if (!status || status.isFile()) return createUnused(fs, destination);
  return fs.openSync(destination, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
}

/** @returns {Output} */
function nodeOutput() {
  const destination = process.env.TICKSCOPE_TRACE || ".";
  /** @type {number | undefined} */
  let descriptor;
  if (destination === "-") process.stdout.write = process.stderr.write.bind(process.stderr);

  /** Writes what the destination takes without waiting. */
  function flush() {
    try {
      const fs = process.getBuiltinModule("node:fs"); // a bundler would try to follow an import
      descriptor ??= open(fs, destination);
      while (keptRows.length > 0) {
        keptRows[0] = keptRows[0].slice(fs.writeSync(descriptor, keptRows[0]));
        if (keptRows[0] === "") keptRows.shift();
      }
    } catch (error) {
      const isWaitingForReader = codeOf(error) === "EAGAIN" || codeOf(error) === "ENXIO";
      if (!isWaitingForReader) stop(`cannot record to ${destination}: ${error}`);
    }
  }

  return {
    put(text) {
      keptRows.push(text);
      flush();
    },
    finish() {
      const deadline = now() + PATIENCE;
      while (keptRows.length > 0 && descriptor !== undefined && !stopped && now() < deadline) flush();
      if (keptRows.length > 0) stop("the end of the trace was not read");
    },
  };
}

const isNode = typeof document === "undefined" && typeof process !== "undefined";
/** @type {Output} */
const output = isNode ? nodeOutput() : { put: (text) => void keptRows.push(text), finish() {} };

// Frames --------------------------------------------------------------------------------------------------------------

/** @param {number} dt */
function newRow(dt) {
  return {
    dt,
    start: now(),
    update: NaN,
    draw: NaN,
    ticks: 0,
    simulated: 0,
    tickWork: 0,
    strayed: 0,
    drawn: NOWHERE,
    screen: NOWHERE,
  };
}

/** NaN is unknown, and leaves a cell empty. */
const NOWHERE = { x: NaN, y: NaN };
let row = newRow(0);
let source = "js";
let hasStarted = false;
let hasTicked = false;
let tickStart = NaN;
/** @type {Point | (() => Point | null | undefined) | null | undefined} */
let target;
let position = NOWHERE;
let previous = NOWHERE;
let seen = NOWHERE;

/** @param {number} seconds */
function nanoseconds(seconds) {
  return Math.round(Math.max(seconds, 0) * 1e9);
}

function putRow() {
  const work = [nanoseconds(row.update), nanoseconds(row.draw)];
  const ticks = hasTicked ? [row.ticks, nanoseconds(row.simulated), nanoseconds(row.tickWork)] : [NaN, NaN, NaN];
  const states = [position.x, position.y, previous.x, previous.y, Number.isNaN(position.x) ? NaN : row.strayed];
  const cells = [nanoseconds(row.dt), ...work, ...ticks, ...states, row.drawn.x, row.drawn.y, row.screen.x, row.screen.y];
  output.put(cells.map((cell) => (Number.isFinite(cell) ? cell : "")).join(",") + "\n");
  if (keptRows.length > BACKLOG) stop(`recording stopped: ${BACKLOG} frames are waiting to be saved`);
}

/** Reads the watch. An object that does not exist, yet or any more, has no position. */
function look() {
  try {
    const found = typeof target === "function" ? target() : target;
    seen = found ? { x: Number(found.x), y: Number(found.y ?? 0) } : NOWHERE;
  } catch {
    seen = NOWHERE;
  }
  if (Number.isNaN(seen.x)) position = previous = NOWHERE;
}

function lookBetweenTicks() {
  const before = seen;
  look();
  row.strayed += Math.hypot(seen.x - before.x, seen.y - before.y) || 0;
}

function finish() {
  if (!stopped) putRow();
  output.finish();
}

let overlongFrames = 0;

/**
 * Starts a frame.
 * @param {number} elapsed The wall time since the last frame started, before any limit or smoothing.
 */
export function frame(elapsed) {
  if (stopped) return;
  if (hasStarted) {
    // No game draws a frame in under a hundredth of the time that it says the frame took, again and again.
    overlongFrames = elapsed > 1 && elapsed > 100 * (now() - row.start) ? overlongFrames + 1 : 0;
    if (overlongFrames === 5) return stop("recording stopped: frame() takes seconds, and was given milliseconds");
    lookBetweenTicks();
    putRow();
  } else {
    output.put(`# tickscope trace 1\n# source: ${source}\n${COLUMNS}\n`);
    if (isNode) process.on("exit", finish);
    hasStarted = true;
  }
  row = newRow(Number(elapsed) || 0);
  tickStart = NaN;
}

/** Ends the frame's update, which includes its ticks, and starts its drawing. */
export function beginDraw() {
  row.update = now() - row.start;
}

/** Ends the drawing. */
export function endDraw() {
  row.draw = now() - row.start - row.update;
}

/**
 * Counts a tick that has just ended.
 * @param {number} step
 * @param {number} start
 */
function countTick(step, start) {
  const end = now();
  previous = Number.isNaN(position.x) ? seen : position;
  look();
  position = seen;
  hasTicked = true;
  row.ticks += 1;
  row.simulated += step;
  row.tickWork += end - start;
}

/**
 * Wraps the function that advances the simulation by one tick.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...parameters: Arguments) => Result} simulate
 * @param {number} [step] The step, unless the first argument of `simulate` is the step in seconds.
 * @returns {(...parameters: Arguments) => Result}
 */
export function tick(simulate, step) {
  /** @this {unknown} */
  return function (...parameters) {
    if (!Number.isNaN(tickStart)) return simulate.apply(this, parameters);
    lookBetweenTicks();
    tickStart = now();
    try {
      return simulate.apply(this, parameters);
    } finally {
      countTick(step ?? (typeof parameters[0] === "number" ? parameters[0] : NaN), tickStart);
      tickStart = NaN;
    }
  };
}

/**
 * Follows one object that the simulation moves.
 * @param {typeof target} object Anything with x and y, or a function that returns it.
 */
export function watch(object) {
  if (object !== target) seen = NOWHERE;
  target = object;
}

/**
 * Notes where the watched object is drawn, in the watch's coordinates.
 * @param {number} x
 * @param {number} y
 */
export function drawn(x, y) {
  row.drawn = { x, y };
}

/**
 * Notes where it is drawn after the camera's transform.
 * @param {number} x
 * @param {number} y
 */
export function screen(x, y) {
  row.screen = { x, y };
}

/**
 * In a browser, downloads the frames so far. Recording goes on.
 * @param {string} [name]
 */
export function save(name = "tickscope.csv") {
  if (typeof document === "undefined") return console.error("tickscope: save() needs a page to download from");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(keptRows, { type: "text/csv" }));
  link.download = name;
  link.click();
}

if (!isNode) Object.assign(globalThis, { tickscope: { save } });

// Phaser --------------------------------------------------------------------------------------------------------------

/** @type {WeakSet<object>} */
const phaserGames = new WeakSet();

/**
 * Records a Phaser scene that uses Arcade physics. Call it in the scene's create().
 * @param {any} scene
 * @param {any} [sprite] A game object with a body, to watch.
 */
export function phaser(scene, sprite) {
  const { game, events } = scene.sys;
  source = "phaser";
  if (!phaserGames.has(game)) {
    phaserGames.add(game);
    game.events.on("prestep", () => frame(game.loop.rawDelta / 1000));
    game.events.on("poststep", beginDraw);
    game.events.on("postrender", endDraw);
  }
  const world = scene.physics?.world;
  if (!world) return console.error("tickscope: this scene has no Arcade physics, so only frames are recorded");

  // Phaser announces only the end of a tick. The first is timed from the start of the scene's update.
  let start = now();
  const onUpdate = () => {
    lookBetweenTicks();
    start = now();
  };
  const onTick = (/** @type {number} */ step) => {
    countTick(step, start);
    start = now();
  };
  const onRendered = () => {
    if (!sprite?.body) return;
    const camera = scene.cameras.main;
    const x = sprite.x + sprite.scaleX * (sprite.body.offset.x - sprite.displayOriginX);
    const y = sprite.y + sprite.scaleY * (sprite.body.offset.y - sprite.displayOriginY);
    drawn(x, y);
    screen((x - camera.scrollX) * camera.zoom, (y - camera.scrollY) * camera.zoom);
  };
  if (sprite) watch(() => sprite.body?.position);
  events.on("preupdate", onUpdate);
  world.on("worldstep", onTick);
  game.events.on("postrender", onRendered);
  events.once("shutdown", () => {
    events.off("preupdate", onUpdate);
    game.events.off("postrender", onRendered);
  });
}
