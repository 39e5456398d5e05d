// A bot that has yet to learn its game's actions. To debug, use console.error.

import { run } from './stdio_transport.mjs';

/**
 * Answers with a legal action. This game does not list them, so read its rules.
 * step.view is all that this bot can see.
 * @type {(setup: any, step: any, you: number) => string}
 */
function choose() {
  return 'pass';
}

run(choose);
