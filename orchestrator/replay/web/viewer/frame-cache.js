// The frames that are in memory, fetched as they are needed.

import { changePicture } from './picture.js';

/** As many frames as the daemon sends at once. */
export const BATCH = 128;
const MAX_KEPT = 24 * BATCH;
const MAX_REQUESTS = 3;
const RETRY_MS = 1000;

export class FrameCache {
  /**
   * By step, with the oldest addition first.
   * @type {Map<number, FullFrame>}
   */
  #frames = new Map();
  /**
   * The first steps of the batches that are being fetched.
   * @type {Set<number>}
   */
  #requested = new Set();
  #fetchBatch;

  /** @param {(from: number) => Promise<Frame[]>} [fetchBatch] */
  constructor(fetchBatch) {
    this.#fetchBatch = fetchBatch;
  }

  /** @param {Frame[]} frames In a row, beginning with a whole one. */
  add(frames) {
    /** @type {Map<string, Figure>} */
    let figures = new Map();
    /** @type {Drawing[]} */
    let drawings = [];
    /** @type {Picture} */
    let fullPicture = {};
    for (const frame of frames) {
      if (frame.whole) {
        figures = new Map();
        drawings = [];
      }
      drawings.push(...(frame.drawings ?? []));
      figures = applyChanges(figures, frame, drawings);
      fullPicture = changePicture(fullPicture, frame.picture);
      // Deleting it first moves a step that is sent again to the end of the map.
      this.#frames.delete(frame.step);
      this.#frames.set(frame.step, { ...frame, figures, fullPicture });
    }
    for (const step of this.#frames.keys()) {
      if (this.#frames.size <= MAX_KEPT) break;
      this.#frames.delete(step);
    }
  }

  clear() {
    this.#frames.clear();
  }

  /** @param {number} step */
  at(step) {
    return this.#frames.get(step);
  }

  /** @param {number} step */
  has(step) {
    return this.#frames.has(step);
  }

  /**
   * Starts to fetch the batch that holds `step`, unless it is here or on its way.
   * @param {number} step
   */
  request(step) {
    if (this.has(step) || !this.#fetchBatch) return;
    const from = step - (step % BATCH);
    if (this.#requested.has(from) || this.#requested.size >= MAX_REQUESTS)
      return;
    this.#load(this.#fetchBatch(from), from, step);
  }

  /**
   * @param {Promise<Frame[]>} batch
   * @param {number} from Its first step.
   * @param {number} step The step that it was fetched for.
   */
  async #load(batch, from, step) {
    this.#requested.add(from);
    try {
      this.add(await batch);
    } catch {
      // The step is still missing, so it will be asked for again.
    }
    if (this.has(step)) {
      this.#requested.delete(from);
    } else {
      setTimeout(() => this.#requested.delete(from), RETRY_MS);
    }
  }
}

/**
 * The figures on the board after `frame`.
 * @param {Map<string, Figure>} before
 * @param {Frame} frame
 * @param {Drawing[]} drawings By number.
 */
function applyChanges(before, frame, drawings) {
  const figures = new Map(before);
  for (const id of frame.gone) figures.delete(id);
  for (const update of frame.put) {
    const drawing =
      update.drawing === undefined
        ? before.get(update.id)?.drawing
        : drawings[update.drawing];
    if (drawing) figures.set(update.id, { ...update, drawing });
  }
  return figures;
}
