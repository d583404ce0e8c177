// Runs the conformance game in Node.

import { setTimeout as sleep } from "node:timers/promises";

import { newGame, stallSometimes } from "./game.mjs";

const isFlood = "FLOOD" in process.env;
const game = newGame(process.env.MISTAKE);
let frameStart = performance.now();
for (let frame = 1; frame <= (isFlood ? 5000 : 450); frame++) {
  const elapsed = performance.now() - frameStart;
  frameStart += elapsed;
  game.runFrame(elapsed / 1000);
  if (!isFlood) {
    stallSometimes(frame);
    await sleep(7);
  }
}
console.log(`ticks: ${game.ticks}`);
