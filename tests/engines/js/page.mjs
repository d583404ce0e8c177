// The conformance game in a page, with a loop of its own or with Phaser's. Each resolves to its count of ticks.

import * as tickscope from "../../../src/engines/js/tickscope.mjs";
import { newGame, stall, stallSometimes } from "./game.mjs";

const FRAMES = 350;
/** Phaser follows another rule in its first 120 frames, which its preset leaves out. */
const WARM_UP = 140;

/** @param {string} mistake */
export async function own(mistake) {
  const game = newGame(mistake);
  let frameStart = await new Promise(requestAnimationFrame);
  for (let frame = 1; frame <= FRAMES; frame++) {
    const time = await new Promise(requestAnimationFrame);
    game.runFrame((time - frameStart) / 1000);
    frameStart = time;
    stallSometimes(frame);
  }
  tickscope.frame(1 / 60); // a frame's row is written when the next one starts
  return game.ticks;
}

/** @param {string} mistake */
export async function phaser(mistake) {
  const Phaser = await import("./node_modules/phaser/dist/phaser.esm.js");
  let ticks = 0;
  let frames = 0;
  return new Promise((resolve) => {
    function create() {
      const ball = this.physics.add.existing(this.add.rectangle(0, 0, 10, 10, 0xffffff));
      ball.body.setVelocity(300, 100);
      this.game.events.on("postrender", () => {
        frames += 1;
        if (frames === WARM_UP) tickscope.phaser(this, ball);
        if (frames > WARM_UP) stallSometimes(frames);
        if (frames > WARM_UP && frames % 70 === 0) stall(90);
        if (frames < WARM_UP + FRAMES) return;
        tickscope.frame(1 / 60);
        resolve(ticks);
        this.game.loop.stop();
      });
      this.physics.world.on("worldstep", () => (ticks += frames >= WARM_UP ? 1 : 0));
    }
    const arcade = { fps: 50, fixedStep: mistake !== "variable-step" };
    const physics = { default: "arcade", arcade };
    new Phaser.Game({ type: Phaser.CANVAS, width: 160, height: 120, physics, audio: { noAudio: true }, scene: { create } });
  });
}
