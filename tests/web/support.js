// Everything that the site's tests and benchmarks share.

export {
  assertAccessible,
  button,
  launch,
  launchFirefox,
  visit,
} from './browser.js';
export {
  GOOD_BOT,
  LOST_SERVER,
  MARKUP,
  RARE_SCHEDULE,
  SECRET,
  projectPath,
} from './fixtures.js';
export { Scratch } from './scratch.js';
