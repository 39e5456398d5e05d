// The workers, and what is waiting for them.

import { count, h } from '../dom.js';
import { card, nameLabel, note } from './elements.js';
import { table } from './table.js';

/** @import {Column} from './table.js' */

/** @type {Column<FleetWorker>[]} */
const WORKER_COLUMNS = [
  { heading: 'Worker', cell: (worker) => nameLabel(worker.name) },
  {
    heading: 'Playing',
    cell: (worker) => `${worker.busy} of ${worker.slots}`,
    alignRight: true,
  },
  {
    heading: 'Played',
    cell: (worker) => worker.played.toLocaleString('en'),
    alignRight: true,
  },
];

/** @param {Fleet} fleet */
function workerTable({ queued, workers }) {
  if (workers.length === 0) {
    const className = queued > 0 ? 'error' : 'quiet';
    return h('p', { class: className }, 'No worker is there.');
  }
  return table('Workers', WORKER_COLUMNS, workers);
}

/** @param {Fleet | null} fleet Null if the daemon plays its matches itself. */
export function workersCard(fleet) {
  if (!fleet) {
    return null;
  }
  const queued = count(fleet.queued, 'match is', 'matches are');
  return card('Workers', note(`${queued} in the queue.`), workerTable(fleet));
}
