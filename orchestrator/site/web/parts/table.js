// Tables that are described by a list of columns.

import { h } from '../dom.js';

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} heading
 * @property {(row: Row, index: number) => Child} cell
 * @property {boolean} [alignRight] For numbers and buttons.
 * @property {boolean} [hideOnPhone]
 * @property {string} [className] For the style sheet.
 */

/** @param {Column<any>} column */
function columnClass(column) {
  const classes = [];
  if (column.alignRight) {
    classes.push('number');
  }
  if (column.hideOnPhone) {
    classes.push('optional');
  }
  if (column.className) {
    classes.push(column.className);
  }
  return classes.join(' ');
}

/** @param {Column<any>[]} columns */
function headingRow(columns) {
  const cells = columns.map((column) =>
    h('th', { scope: 'col', class: columnClass(column) }, column.heading),
  );
  return h('tr', {}, cells);
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row} row
 * @param {number} index
 */
function bodyRow(columns, row, index) {
  const cells = columns.map((column) =>
    h('td', { class: columnClass(column) }, column.cell(row, index)),
  );
  const { id } = /** @type {{id?: string}} */ (row);
  return h('tr', { 'data-key': id }, cells);
}

/**
 * A table that scrolls sideways if it is too wide. A row that has an `id` is known by it when the
 * table is patched.
 * @template Row
 * @param {string} label Its name for a screen reader.
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {string} [className]
 */
export function table(label, columns, rows, className = '') {
  const head = h('thead', {}, headingRow(columns));
  const bodyRows = rows.map((row, index) => bodyRow(columns, row, index));
  const body = h('tbody', {}, bodyRows);
  return h(
    'div',
    { class: 'scroll', role: 'region', 'aria-label': label, tabindex: 0 },
    h('table', { class: className }, head, body),
  );
}
