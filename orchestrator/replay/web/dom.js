// Builds elements. Text only ever becomes text nodes, so nothing that a team or a bot wrote can become markup.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes `on…` adds a listener, and `--…` sets a CSS variable.
 * @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function')
      element.addEventListener(name.slice(2), value);
    else if (value === false || value === null || value === undefined) continue;
    else if (name.startsWith('--'))
      /** @type {any} */ (element).style.setProperty(name, value);
    else element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @type {(child: Child) => (Node | string)[]} */
const nodes = (child) => {
  if (Array.isArray(child)) return child.flatMap(nodes);
  return child === null || child === undefined || child === false
    ? []
    : [child instanceof Node ? child : String(child)];
};

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export const h = (tag, attributes = {}, ...children) =>
  dress(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  dress(
    document.createElementNS('http://www.w3.org/2000/svg', tag),
    attributes,
    children,
  );

const FOCUSABLE = 'a, button, input, select, summary, [tabindex]';

/**
 * Replaces an element's content, and keeps the keyboard's place and any sideways scrolling in it.
 * @param {Element} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const place = [...parent.querySelectorAll(FOCUSABLE)].findIndex(
    (element) => element === document.activeElement,
  );
  const offsets = [...parent.querySelectorAll('.scroll')].map((element) => [
    element.scrollLeft,
    element.scrollTop,
  ]);
  parent.replaceChildren(...nodes(children));
  parent
    .querySelectorAll('.scroll')
    .forEach(
      (element, index) =>
        offsets[index] &&
        element.scrollTo(offsets[index][0], offsets[index][1]),
    );
  /** @type {HTMLElement | undefined} */ (
    parent.querySelectorAll(FOCUSABLE)[place]
  )?.focus({ preventScroll: true });
}

/** @type {(element: Element, text: string | number) => void} */
export function write(element, text) {
  if (element.textContent !== String(text)) element.textContent = String(text);
}

/** @type {(label: string, headings: string[], rows: Child[][], kind?: string) => HTMLElement} */
export function table(label, headings, rows, kind = '') {
  // A heading that starts with `>` is of numbers, and one that ends with `?` is left out on a phone.
  const classes = headings.map(
    (heading) =>
      `${heading.startsWith('>') ? 'number' : ''} ${heading.endsWith('?') ? 'optional' : ''}`,
  );
  const head = headings.map((heading, index) =>
    h(
      'th',
      { scope: 'col', class: classes[index] },
      heading.replace(/^>|\?$/g, ''),
    ),
  );
  const body = rows.map((cells) =>
    h(
      'tr',
      {},
      cells.map((cell, index) => h('td', { class: classes[index] }, cell)),
    ),
  );
  const content = h(
    'table',
    { class: kind },
    h('thead', {}, h('tr', {}, head)),
    h('tbody', {}, body),
  );
  return h(
    'div',
    { class: 'scroll', role: 'region', 'aria-label': label, tabindex: 0 },
    content,
  );
}

/** Okabe and Ito's colours, lightened for a dark ground. A letter or a name always goes with one. */
const COLOURS = [
  '#56b4e9',
  '#ff7a45',
  '#2fd3a0',
  '#e88fc4',
  '#f0f0f0',
  '#5c86ff',
  '#f5a623',
  '#b59cff',
];

/** @type {(index: number) => string} */
export const colour = (index) => COLOURS[index % COLOURS.length];

/** @type {(seat: number) => string} */
export const letter = (seat) => String.fromCharCode(65 + seat);

/** @type {(number: number, noun: string, nouns?: string) => string} */
export const count = (number, noun, nouns = `${noun}s`) =>
  `${number.toLocaleString('en')} ${number === 1 ? noun : nouns}`;

/** @type {(points: number) => string} */
export const halves = (points) =>
  points % 1 === 0.5
    ? `${Math.floor(points) || ''}½`
    : String(Math.round(points * 100) / 100);

/** @type {(ms: number) => string} */
export const milliseconds = (ms) =>
  `${ms.toFixed(ms < 0.1 ? 3 : ms < 10 ? 2 : 0)} ms`;
