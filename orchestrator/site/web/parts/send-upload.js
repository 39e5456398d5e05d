// Sends the file that has been chosen as a bot.

import { fetchJson, url } from '../api.js';

const MAX_UPLOAD_BYTES = 32 * 1024 * 1024;

/**
 * A browser refuses to read a file that has been saved again since it was chosen.
 * @param {HTMLInputElement} input
 * @param {File} file
 */
async function contentOf(input, file) {
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    input.value = '';
    throw new Error(
      `${file.name} has changed or moved since you chose it. Choose it again.`,
    );
  }
}

/**
 * Waits for the upload's check, and then empties `input`.
 * @param {string} eventId
 * @param {string} token
 * @param {HTMLInputElement} input
 * @param {string} [moreQuery] Such as `&team=red`.
 */
export async function sendUpload(eventId, token, input, moreQuery = '') {
  const [file] = /** @type {FileList} */ (input.files);
  if (file.size > MAX_UPLOAD_BYTES) {
    throw new Error('An upload may have at most 32 MiB.');
  }
  const body = await contentOf(input, file);
  const path = url`/api/events/${eventId}/uploads?name=${file.name}`;
  await fetchJson(path + moreQuery, { token, body });
  input.value = '';
}
