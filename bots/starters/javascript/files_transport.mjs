// Talks to the referee through two files: node bot.mjs -i METADATA -o ACTIONS

import fs from 'node:fs';

/** @param {(setup: any, view: any, you: number) => string} choose */
export function run(choose) {
  const metadataPath = process.argv[3];
  const actionsPath = process.argv[5];
  let answeredStep = -1;

  function answerNewStep() {
    const maze = JSON.parse(fs.readFileSync(metadataPath, 'utf8'));
    if (maze.step === answeredStep) {
      return;
    }
    // A file bot is always the first of `bots`.
    const answer = choose(maze, maze, 0);
    fs.appendFileSync(actionsPath, `${answer}\n`);
    answeredStep = maze.step;
  }

  // Waiting is on the clock, so look every millisecond.
  setInterval(answerNewStep, 1);
}
