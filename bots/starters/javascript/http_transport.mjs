// Talks to the referee as a web server: each step is a POST, and the action is the reply's body.

import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** @param {(setup: any, view: any, you: number) => string} choose */
export function run(choose) {
  const server = createServer(async (request, response) => {
    const message = JSON.parse(await text(request));
    // Brains sends the view alone.
    const view = message.view ?? message;
    response.end(choose(message.setup, view, message.you));
  });
  server.listen(Number(process.env.PORT), '127.0.0.1');
}
