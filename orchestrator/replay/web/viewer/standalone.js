// Starts the viewer in a file that `replay --html` wrote.

import { BATCH } from './frame-cache.js';
import { Viewer } from './viewer.js';

const json = document.getElementById('recording')?.textContent ?? '';
/** @type {{synopsis: Synopsis, batches: string[]}} */
const { synopsis, batches } = JSON.parse(json);

/**
 * Each batch is JSON, gzipped and then in base64.
 * @param {number} from
 * @returns {Promise<Frame[]>}
 */
function unpackBatch(from) {
  const binary = atob(batches[from / BATCH]);
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  const gzipped = new Blob([bytes]).stream();
  const unzipped = gzipped.pipeThrough(new DecompressionStream('gzip'));
  return new Response(unzipped).json();
}

const viewer = new Viewer(synopsis, unpackBatch);
document.querySelector('main')?.append(viewer.element);
