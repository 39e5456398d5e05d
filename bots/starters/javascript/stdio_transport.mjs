// Talks to the referee on stdin and stdout: one JSON message a line in, and one answer a line out.

import { createInterface } from 'node:readline';

/** @param {(setup: any, view: any, you: number) => string} choose */
export async function run(choose) {
  // Only answers may go to stdout, so from here on console.log goes to stderr.
  console.log = console.error;
  let start;
  for await (const line of createInterface(process.stdin)) {
    const message = JSON.parse(line);
    if (message.type === 'start') {
      start = message;
      process.stdout.write('ready\n');
    } else if (message.type === 'step') {
      const answer = choose(start.setup, message.view, start.you);
      process.stdout.write(`${answer}\n`);
    }
  }
}
