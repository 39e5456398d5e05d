export { FrameCache as Reel } from './frame-cache.js';
