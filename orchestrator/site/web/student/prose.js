// Draws text from the manual, or from a game's docstring, as the API gives it.

import { h } from '../dom.js';

/**
 * @param {Prose} node
 * @returns {Child}
 */
function drawNode(node) {
  if (typeof node === 'string') {
    return node;
  }
  const { tag, href, children } = node;
  const element = h(tag, { href }, children.map(drawNode));
  // What can scroll must be in reach of the keyboard.
  if (tag === 'table') {
    return h('div', { class: 'scroll', tabindex: 0 }, element);
  }
  if (tag === 'pre') {
    element.tabIndex = 0;
  }
  return element;
}

/** @param {Prose[]} nodes */
export function prose(nodes) {
  return h('div', { class: 'prose' }, nodes.map(drawNode));
}
