// The one dialog in which the organiser picks things and is asked about them.

import { fill, h } from '../dom.js';
import { errorMessage } from '../parts/elements.js';

export class Dialog {
  element = h('dialog', { 'aria-labelledby': 'dialog-title' });
  /** @type {(() => void) | undefined} */
  #onChange;

  /**
   * Shows new content. The button that closes the dialog has the focus, so that a stray key does no
   * harm.
   * @param {object} page
   * @param {Child} page.title
   * @param {Child} page.content
   * @param {Child} [page.buttons] Go beside the one that closes it.
   * @param {string} [page.closeText]
   * @param {() => void} [page.onChange] Called when the event changes while this is shown.
   */
  show({ title, content, buttons, closeText = 'Close', onChange }) {
    const close = h('button', { onclick: () => this.close() }, closeText);
    fill(
      this.element,
      h('h2', { id: 'dialog-title' }, title),
      content,
      h('p', { class: 'row' }, close, buttons),
    );
    this.#onChange = onChange;
    if (!this.element.open) {
      this.element.showModal();
    }
    close.focus({ preventScroll: true });
  }

  close() {
    this.element.close();
  }

  refresh() {
    if (this.element.open) {
      this.#onChange?.();
    }
  }

  /**
   * A handler for a click. It runs `work`, and shows here any error that that throws.
   * @param {() => unknown} work
   */
  handler(work) {
    return async () => {
      try {
        await work();
      } catch (error) {
        this.show({ title: 'That did not work', content: errorMessage(error) });
      }
    };
  }

  /**
   * Asks before something that can't be undone.
   * @param {object} question
   * @param {string} question.title
   * @param {string} question.text
   * @param {string} question.confirmText
   * @param {() => Promise<unknown>} question.act
   */
  ask({ title, text, confirmText, act }) {
    const onclick = this.handler(() => {
      this.close();
      return act();
    });
    this.show({
      title,
      content: h('p', {}, text),
      buttons: h('button', { class: 'danger', onclick }, confirmText),
      closeText: 'Cancel',
    });
  }
}
