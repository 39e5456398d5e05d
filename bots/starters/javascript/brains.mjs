// A Brains robot that stands its ground. A better one would also run, and mind its fellow robots.

import { run } from './stdio_transport.mjs';

/**
 * Answers one step with idle, move, turn or attack, as JSON.
 * @type {(setup: any, view: any, you: number) => string}
 */
function choose(setup, view) {
  const zombie = view.visible.find(
    (/** @type {any} */ actor) => actor.type !== 'robot' && actor.health > 0,
  );
  if (view.energy < 100) return JSON.stringify({ action: 'idle' });
  if (!zombie)
    return JSON.stringify({ action: 'turn', dir: (view.dir + 60) % 360 });
  // 0 degrees is +y, and 90 is +x.
  const bearing =
    (Math.round(
      (Math.atan2(zombie.x - view.x, zombie.y - view.y) * 180) / Math.PI,
    ) +
      360) %
    360;
  const isAimed = Math.abs(((bearing - view.dir + 540) % 360) - 180) < 5;
  return JSON.stringify(
    isAimed ? { action: 'attack' } : { action: 'turn', dir: bearing },
  );
}

run(choose);
