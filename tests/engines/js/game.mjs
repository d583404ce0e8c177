// The conformance game, for Node and for a browser. See ../README.md.

import * as tickscope from "../../../src/engines/js/tickscope.mjs";

const STEP = 1 / 50;
const MOST_TICKS = 4;

/** @param {number} milliseconds */
export function stall(milliseconds) {
  const deadline = performance.now() + milliseconds;
  while (performance.now() < deadline);
}

/** @param {number} frame */
export function stallSometimes(frame) {
  if (frame % 100 === 0) stall(200 + frame / 7);
}

/** @param {string | null | undefined} mistake */
export function newGame(mistake) {
  const ball = { x: 0, y: 0 };
  let previous = { ...ball };
  let accumulator = 0;
  const game = { ticks: 0, runFrame };

  const tick = tickscope.tick((/** @type {number} */ step) => {
    previous = { ...ball };
    game.ticks += 1;
    ball.x -= 300 * step * Math.sin(1.5 * game.ticks * step);
    ball.y += 300 * step * Math.cos(1.5 * game.ticks * step);
  });
  tickscope.watch(ball);

  /** @param {number} elapsed */
  function runFrame(elapsed) {
    tickscope.frame(elapsed);
    accumulator += elapsed;
    const due = Math.floor(accumulator / STEP);
    accumulator -= due * STEP;
    for (let count = 0; count < Math.min(due, MOST_TICKS); count++) tick(STEP);
    tickscope.beginDraw();
    const alpha = mistake === "reversed-blend" ? 1 - accumulator / STEP : accumulator / STEP;
    tickscope.drawn(previous.x + (ball.x - previous.x) * alpha, previous.y + (ball.y - previous.y) * alpha);
    tickscope.endDraw();
  }
  return game;
}
