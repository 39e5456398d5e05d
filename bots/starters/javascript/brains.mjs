// A Brains robot that stands its ground. A better one would also run, and mind its fellow robots.

import { run } from './stdio_transport.mjs';

/** With less energy than this, the robot rests. */
const MIN_ENERGY = 100;
/** How many degrees it turns at a time while it looks for a zombie. */
const SEARCH_TURN = 60;
/** It attacks a zombie that is fewer degrees than this from straight ahead. */
const AIM_TOLERANCE = 5;

/** @param {{type: string, health: number}} actor */
function isZombie(actor) {
  return actor.type !== 'robot' && actor.health > 0;
}

/**
 * The direction from one place to another, from 0 to 359. 0 degrees is +y, and 90 is +x.
 * @param {{x: number, y: number}} from
 * @param {{x: number, y: number}} to
 */
function directionTo(from, to) {
  const radians = Math.atan2(to.x - from.x, to.y - from.y);
  const degrees = Math.round((radians * 180) / Math.PI);
  return (degrees + 360) % 360;
}

/**
 * How many degrees apart two directions are, the shorter way round.
 * @param {number} first
 * @param {number} second
 */
function angleBetween(first, second) {
  const difference = Math.abs(first - second) % 360;
  return Math.min(difference, 360 - difference);
}

/**
 * Answers one step with idle, move, turn or attack, as JSON.
 * @type {(setup: any, view: any, you: number) => string}
 */
function choose(setup, view) {
  if (view.energy < MIN_ENERGY) {
    return JSON.stringify({ action: 'idle' });
  }
  const zombie = view.visible.find(isZombie);
  if (!zombie) {
    const dir = (view.dir + SEARCH_TURN) % 360;
    return JSON.stringify({ action: 'turn', dir });
  }
  const dir = directionTo(view, zombie);
  if (angleBetween(dir, view.dir) < AIM_TOLERANCE) {
    return JSON.stringify({ action: 'attack' });
  }
  return JSON.stringify({ action: 'turn', dir });
}

run(choose);
