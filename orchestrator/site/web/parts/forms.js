// Forms, their controls, and what they show when they are used.

import { fill, h } from '../dom.js';
import { errorMessage } from './elements.js';

/**
 * A handler for a click or a submission. It runs `work`, and shows in `output` what that returns,
 * or the error that it throws. Until `work` is done, it ignores further events.
 * @param {Element} output
 * @param {(event: Event) => Promise<Child | void>} work
 * @param {string} [progressText] Shown until `work` is done.
 * @returns {(event: Event) => Promise<void>}
 */
export function actionHandler(output, work, progressText) {
  let isBusy = false;
  return async (event) => {
    event.preventDefault();
    if (isBusy) {
      return;
    }
    isBusy = true;
    if (progressText) {
      fill(output, h('p', { class: 'working' }, progressText));
    }
    try {
      const content = await work(event);
      fill(output, content ?? null);
    } catch (error) {
      fill(output, errorMessage(error));
    }
    isBusy = false;
  };
}

/** An output whose changes a screen reader reads out. */
export function announcedOutput() {
  return h('div', { 'aria-live': 'polite' });
}

/**
 * @param {(event: Event) => unknown} onsubmit
 * @param {...Child} controls
 */
export function form(onsubmit, ...controls) {
  return h('form', { class: 'row', onsubmit }, controls);
}

/**
 * The values of a submitted form's named controls, none of which may be a file.
 * @param {Event} submission
 */
export function submittedValues(submission) {
  const data = new FormData(/** @type {HTMLFormElement} */ (submission.target));
  return /** @type {Record<string, string>} */ (Object.fromEntries(data));
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return h('label', { class: 'field' }, h('span', {}, label), control);
}

/**
 * @param {{value: string, text: string}[]} choices
 * @param {string} [chosenValue]
 */
export function select(choices, chosenValue) {
  const options = choices.map(({ value, text }) =>
    h(
      'option',
      { value, 'data-key': value, selected: value === chosenValue },
      text,
    ),
  );
  return h('select', {}, options);
}
