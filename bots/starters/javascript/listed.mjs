// A bot that plays any legal action. To debug, use console.error.

import { run } from './stdio_transport.mjs';

/**
 * Answers with one of step.actions. step.view is all that this bot can see.
 * @type {(setup: any, step: any, you: number) => string}
 */
function choose(_setup, step) {
  return step.actions[Math.floor(Math.random() * step.actions.length)];
}

run(choose);
