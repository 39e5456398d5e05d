// Builds elements, and words numbers for them. Text only ever becomes text nodes, so nothing that a
// team or a bot wrote can become markup.

/**
 * A function under `on…` is a handler, and `--…` sets a CSS variable. `false`, `null` and
 * `undefined` set nothing.
 * @typedef {Record<string, AttributeValue | ((event: any) => unknown)>} Attributes
 * @typedef {string | number | boolean | null | undefined} AttributeValue
 */

/** Okabe and Ito's colours, lightened for a dark page. A letter or a name goes with each. */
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

/** @param {unknown} value */
function isAbsent(value) {
  return value === false || value === null || value === undefined;
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {Attributes} attributes
 */
function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (isAbsent(value)) continue;
    if (typeof value === 'function') {
      Object.assign(element, { [name]: value });
    } else if (name.startsWith('--')) {
      element.style.setProperty(name, String(value));
    } else {
      element.setAttribute(name, value === true ? '' : String(value));
    }
  }
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function toNodes(child) {
  if (Array.isArray(child)) return child.flatMap(toNodes);
  if (isAbsent(child)) return [];
  return [child instanceof Node ? child : String(child)];
}

/**
 * Makes an HTML element.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  setAttributes(element, attributes);
  element.append(...toNodes(children));
  return element;
}

/**
 * Makes an SVG element.
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  setAttributes(element, attributes);
  element.append(...toNodes(children));
  return element;
}

/**
 * Replaces an element's content.
 * @param {Element} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...toNodes(children));
}

/**
 * Sets an element's text, unless it has that text already.
 * @param {Element} element
 * @param {string | number} text
 */
export function write(element, text) {
  if (element.textContent !== String(text)) element.textContent = String(text);
}

/**
 * The colour of a seat, or of a line on a chart.
 * @param {number} index
 */
export function colour(index) {
  return COLOURS[index % COLOURS.length];
}

/**
 * `A` for the first seat, `B` for the second, and so on.
 * @param {number} seat
 */
export function letter(seat) {
  return String.fromCharCode('A'.charCodeAt(0) + seat);
}

/**
 * Such as `1 step` or `2,000 steps`.
 * @param {number} number
 * @param {string} noun
 * @param {string} plural
 */
export function count(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString('en')} ${number === 1 ? noun : plural}`;
}

/**
 * Points such as `½`, `2½` or `0.33`.
 * @param {number} points
 */
export function halves(points) {
  if (points === 0.5) return '½';
  if (points % 1 === 0.5) return `${Math.floor(points)}½`;
  return String(Math.round(points * 100) / 100);
}

/**
 * A time, with more decimals the shorter it is.
 * @param {number} ms
 */
export function milliseconds(ms) {
  if (ms < 0.1) return `${ms.toFixed(3)} ms`;
  if (ms < 10) return `${ms.toFixed(2)} ms`;
  return `${ms.toFixed(0)} ms`;
}

/**
 * A score, with at most three decimals.
 * @param {number} score
 */
export function scoreText(score) {
  return String(Number(score.toFixed(3)));
}
