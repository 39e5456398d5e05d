// Talks to the referee as a web server: each step is a POST, and the action is the body of the reply.

import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** @param {(setup: any, view: any, you: number) => string} choose */
export function run(choose) {
  const server = createServer(async (request, response) => {
    const message = JSON.parse(await text(request));
    // Brains sends the view alone.
    response.end(choose(message.setup, message.view ?? message, message.you));
  });
  server.listen(Number(process.env.PORT), '127.0.0.1');
}
