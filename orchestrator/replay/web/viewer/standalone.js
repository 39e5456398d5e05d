// Starts the viewer in a file that `replay --html` wrote.

import { BATCH } from './reel.js';
import { Viewer } from './viewer.js';

/** @type {{synopsis: Synopsis, reels: string[]}} */
const { synopsis, reels } = JSON.parse(
  document.getElementById('film')?.textContent ?? '',
);

/** @param {number} from */
function unpack(from) {
  const packed = new Blob([
    Uint8Array.from(atob(reels[from / BATCH]), (symbol) =>
      symbol.charCodeAt(0),
    ),
  ]);
  return new Response(
    packed.stream().pipeThrough(new DecompressionStream('gzip')),
  ).json();
}

document.querySelector('main')?.append(new Viewer(synopsis, unpack).element);
