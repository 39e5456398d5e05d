// Brings a part of a page up to date by changing only what differs. Elements that stay keep their
// focus, their selected text, their scrolling and what has been typed in them.

import { h } from './dom.js';

const HANDLERS = /** @type {const} */ ([
  'onclick',
  'oninput',
  'onchange',
  'onsubmit',
]);
/** A pattern gives only their first values, since the reader can change them. */
const READERS_ATTRIBUTES = ['open'];

/**
 * Makes an element's content like `children`. They are only a pattern, and most never reach the
 * page, so nothing may keep a reference to one. An element with a `data-key` is matched by that,
 * and any other by its tag and its order.
 * @param {Element} parent
 * @param {...Child} children
 */
export function patch(parent, ...children) {
  patchChildren(parent, h('div', {}, children));
}

/** @param {Node} node */
function identity(node) {
  const key = node instanceof Element ? node.getAttribute('data-key') : null;
  return `${node.nodeName} ${key}`;
}

/**
 * @param {Element} parent
 * @param {Element} pattern
 */
function patchChildren(parent, pattern) {
  /** @type {Map<string, ChildNode[]>} */
  const unmatched = new Map();
  for (const node of parent.childNodes) {
    const alike = unmatched.get(identity(node)) ?? [];
    alike.push(node);
    unmatched.set(identity(node), alike);
  }
  const wanted = [...pattern.childNodes].map((model) => {
    const existing = unmatched.get(identity(model))?.shift();
    if (existing) {
      patchNode(existing, model);
    }
    return existing ?? model;
  });
  for (const node of [...unmatched.values()].flat()) {
    node.remove();
  }
  arrange(parent, wanted);
}

/**
 * @param {Node} node
 * @param {Node} model
 */
function patchNode(node, model) {
  if (node instanceof Element) {
    const element = /** @type {HTMLElement} */ (node);
    patchAttributes(element, /** @type {HTMLElement} */ (model));
    patchChildren(element, /** @type {Element} */ (model));
  } else if (node.nodeValue !== model.nodeValue) {
    node.nodeValue = model.nodeValue;
  }
}

/**
 * @param {HTMLElement} element
 * @param {HTMLElement} model
 */
function patchAttributes(element, model) {
  for (const name of element.getAttributeNames()) {
    if (!model.hasAttribute(name) && !READERS_ATTRIBUTES.includes(name)) {
      element.removeAttribute(name);
    }
  }
  for (const { name, value } of model.attributes) {
    if (
      element.getAttribute(name) === value ||
      READERS_ATTRIBUTES.includes(name)
    ) {
      continue;
    }
    // The site's security policy allows styles to be set only in this way.
    if (name === 'style') {
      element.style.cssText = value;
    } else {
      element.setAttribute(name, value);
    }
  }
  for (const name of HANDLERS) {
    element[name] = /** @type {any} */ (model[name]);
  }
}

/**
 * Whether moving a node would take the focus or the selection from the reader.
 * @param {Node} node
 */
function isInUse(node) {
  const selected = getSelection()?.anchorNode ?? null;
  return node.contains(document.activeElement) || node.contains(selected);
}

/**
 * Puts `nodes` in order. One that is in use stays where it is, and the others go around it.
 * @param {Element} parent It has no other children.
 * @param {ChildNode[]} nodes
 */
function arrange(parent, nodes) {
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) {
      next = node.nextSibling;
    } else if (node.parentNode === parent && isInUse(node)) {
      // Those that it passes over come later in `nodes`, and are moved then.
      next = node.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}
