// Everything that the site's tests and benchmarks share.

export { followLink, launch, visit } from './browser.js';
export {
  GOOD_BOT,
  MARKUP,
  RARE_SCHEDULE,
  SECRET,
  projectPath,
} from './fixtures.js';
export { Scratch } from './scratch.js';
