// Plays a game with no rules in Dimensions, and prints its moves a second.
// Usage: node dimensions.cjs STEPS BOT...

const { Design, Logger, Match, create } = require('dimensions-ai');

const [stepsText, ...bots] = process.argv.slice(2);
const STEPS = Number(stepsText);
/** It is as long as a step's message in the maze. */
const MESSAGE = 'x'.repeat(180);

/** @typedef {{ began: number, moves: number }} State */
/** @typedef {{ state: State, sendAll: (message: string) => Promise<unknown> }} RunningMatch */

class EmptyGame extends Design {
  /** @param {RunningMatch} match */
  async initialize(match) {
    match.state = { began: 0, moves: 0 };
    await match.sendAll(MESSAGE);
  }

  /**
   * @param {RunningMatch} match
   * @param {unknown[]} commands
   */
  async update(match, commands) {
    // The first answers come after the bots' start-up, so they are not counted.
    if (match.state.began === 0) {
      match.state.began = performance.now();
    } else {
      match.state.moves += commands.length;
    }
    if (match.state.moves >= bots.length * STEPS) return Match.Status.FINISHED;
    await match.sendAll(MESSAGE);
    return Match.Status.RUNNING;
  }

  /** @param {RunningMatch} match */
  async getResults({ state }) {
    const seconds = (performance.now() - state.began) / 1000;
    return state.moves / seconds;
  }
}

async function main() {
  const dimension = create(new EmptyGame('empty'), {
    activateStation: false,
    observe: false,
    createBotDirectories: false,
    loggingLevel: Logger.LEVEL.NONE,
  });
  console.log(await dimension.runMatch(bots));
}

main();
