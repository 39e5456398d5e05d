// Talks to the referee through two files: node bot.mjs -i METADATA -o ACTIONS

import fs from 'node:fs';

/** @param {(setup: any, view: any, you: number) => string} choose */
export function run(choose) {
  const [metadata, actions] = [process.argv[3], process.argv[5]];
  let answered = -1;
  // Waiting is on the clock, so look every millisecond.
  setInterval(() => {
    const maze = JSON.parse(fs.readFileSync(metadata, 'utf8'));
    // A file bot is always the first of `bots`.
    if (maze.step !== answered)
      fs.appendFileSync(actions, `${choose(maze, maze, 0)}\n`);
    answered = maze.step;
  }, 1);
}
