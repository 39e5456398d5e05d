// What a bot printed, beside its replay. It follows the step on the board.

import { saveFile } from '../api.js';
import { count, fill, h } from '../dom.js';
import { note, tag } from '../parts/elements.js';

/** How many prints are on the page at once. */
const PAGE_SIZE = 1000;
const STRAY_HELP =
  'The first line on stdout in a step is taken as the answer. It is stray if it is no action, and so is every line after it. Print only the answer there, and the rest to stderr.';

/** @param {Print} print */
function cutText({ cut_bytes: bytes }) {
  return `${count(bytes, 'byte')} cut here`;
}

/** @param {Print} print */
function stepName({ step }) {
  return step === 0 ? 'Start' : `Step ${step}`;
}

/** @param {Print} print */
function printItem(print) {
  // Several lines may be a drawing, so they are not wrapped.
  const text = print.text.trimEnd();
  return h(
    'li',
    {},
    print.cut_bytes > 0 && h('p', { class: 'cut' }, cutText(print)),
    h('a', { href: `#step=${print.step}` }, stepName(print)),
    h(
      'pre',
      { class: text.includes('\n') ? 'several-lines' : null },
      print.stray && [tag('stray', 'bad'), ' '],
      text,
    ),
  );
}

/** @param {Print[]} prints */
function asText(prints) {
  const pieces = prints.map((print) => {
    const cut = print.cut_bytes > 0 ? `[${cutText(print)}]\n` : '';
    return `${cut}[${stepName(print)}]\n${print.text.trimEnd()}\n`;
  });
  return new Blob(pieces);
}

export class PrintsPanel {
  #prints;
  #list;
  /** The index of the first print on the page. */
  #first = -1;

  /**
   * @param {string} name The bot's.
   * @param {Print[]} prints In the order of their steps.
   */
  constructor(name, prints) {
    const title = `What ${name} printed`;
    this.#prints = prints;
    this.#list = h('ol', { tabindex: 0, 'aria-label': title });
    const onclick = () => saveFile('prints.txt', asText(prints));
    const isCut = prints.some((print) => print.cut_bytes > 0);
    const content = [
      isCut && note('It printed too much to keep, so some of it is cut.'),
      prints.some((print) => print.stray) && note(STRAY_HELP),
      this.#list,
      h('button', { class: 'small', onclick }, 'Download the prints'),
    ];
    this.element = h(
      'section',
      { class: 'prints' },
      h('h2', {}, title),
      prints.length > 0 ? content : note('It printed nothing.'),
    );
  }

  /**
   * Marks the prints of `step`, and scrolls to them or to the last ones before.
   * @param {number} step
   */
  showStep(step) {
    const prints = this.#prints;
    const found = prints.findIndex((print) => print.step >= step);
    const next = found === -1 ? prints.length : found;
    const index = prints[next]?.step === step ? next : Math.max(0, next - 1);
    const first = index - (index % PAGE_SIZE);
    if (first !== this.#first) {
      this.#first = first;
      fill(this.#list, prints.slice(first, first + PAGE_SIZE).map(printItem));
    }
    const items = /** @type {HTMLElement[]} */ ([...this.#list.children]);
    for (const [place, item] of items.entries()) {
      item.ariaCurrent = prints[first + place].step === step ? 'step' : null;
    }
    // A print that has just been clicked stays under the pointer.
    const item = items[index - first];
    if (item && !item.contains(document.activeElement)) {
      this.#list.scrollTop = item.offsetTop - this.#list.clientHeight / 3;
    }
  }
}
