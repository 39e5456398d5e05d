// Calls a function before each picture that the browser paints.

/** After a longer gap, as in a hidden tab, the match goes on from where it was. */
const MAX_SECONDS_BETWEEN_PAINTS = 0.25;

export const REDUCED_MOTION = matchMedia('(prefers-reduced-motion: reduce)');

export class Animation {
  #request = 0;

  /** @param {(seconds: number) => void} onPaint It is given the time since it was last called. */
  start(onPaint) {
    let before = performance.now();
    /** @param {number} now */
    const paint = (now) => {
      const seconds = Math.max(0, (now - before) / 1000);
      before = now;
      onPaint(Math.min(seconds, MAX_SECONDS_BETWEEN_PAINTS));
      this.#request = requestAnimationFrame(paint);
    };
    this.#request = requestAnimationFrame(paint);
  }

  stop() {
    cancelAnimationFrame(this.#request);
  }
}
