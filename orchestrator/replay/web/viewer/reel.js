// The frames at hand, fetched as they are needed.

/** As many as the daemon sends at once. */
export const BATCH = 128;
const MAX_KEPT = 24 * BATCH;

export class Reel {
  /** @type {Map<number, Still>} */
  #stills = new Map();
  /** @type {Set<number>} */
  #asked = new Set();
  #fetch;

  /** @param {(from: number) => Promise<Frame[]>} [fetch] */
  constructor(fetch) {
    this.#fetch = fetch;
  }

  /** @param {Frame[]} frames In a row, beginning with a whole one. */
  add(frames) {
    /** @type {Map<string, Figure>} */
    let figures = new Map();
    for (const frame of frames) {
      figures = new Map(frame.whole ? [] : figures);
      for (const id of frame.gone) figures.delete(id);
      for (const figure of frame.put) figures.set(figure.id, figure);
      this.#stills.delete(frame.step);
      this.#stills.set(frame.step, { ...frame, figures });
    }
    for (const step of this.#stills.keys()) {
      if (this.#stills.size <= MAX_KEPT) break;
      this.#stills.delete(step);
    }
  }

  /** @param {number} step */
  at(step) {
    return this.#stills.get(step);
  }

  /** @param {number} step */
  has(step) {
    return this.#stills.has(step);
  }

  /**
   * Whether a step is at hand. If not, it is asked for.
   * @param {number} step
   */
  need(step) {
    if (this.has(step)) return true;
    const from = step - (step % BATCH);
    if (this.#fetch && !this.#asked.has(from) && this.#asked.size < 3) {
      this.#asked.add(from);
      const release = () => this.#asked.delete(from);
      const later = () => setTimeout(release, 1000);
      this.#fetch(from)
        .then((frames) => this.add(frames))
        .then(() => (this.has(step) ? release() : later()), later);
    }
    return false;
  }
}
