// A team's uploads, with their reports.

import { download, url } from '../api.js';
import { count, h } from '../dom.js';
import { codeBlock, note, tag } from './elements.js';
import { actionHandler } from './forms.js';
import { localTime } from './time.js';

/**
 * @typedef {object} Choice
 * @property {number | null} chosenId The upload that counts for the team.
 * @property {(id: number) => Promise<unknown>} [pick] Makes another count, if that can be done now.
 */

/**
 * @param {Upload[]} uploads Newest first.
 * @param {string} token
 * @param {Choice} choice
 * @returns {Child}
 */
export function uploadList(uploads, token, { chosenId, pick }) {
  if (uploads.length === 0) {
    return note('Nothing has been uploaded yet.');
  }
  const latestGood = uploads.find((upload) => upload.accepted);
  return uploads.map((upload, index) =>
    h(
      'details',
      { open: index === 0, 'data-key': upload.id },
      uploadSummary(upload, upload === latestGood, upload.id === chosenId),
      acceptanceText(upload),
      upload.report.findings.map(findingBox),
      inferredSection(upload),
      stderrSection(upload),
      upload.accepted && [
        sourceButton(upload, token),
        pick &&
          upload.id !== chosenId &&
          buttonWithOutput('Use this one', () => pick(upload.id)),
      ],
    ),
  );
}

/**
 * @param {Upload} upload
 * @param {boolean} isLatestGood
 * @param {boolean} isChosen
 */
function uploadSummary(upload, isLatestGood, isChosen) {
  const status = statusTag(upload);
  const summary = h('summary', {}, `Upload ${upload.id} `, status, ' ');
  if (isChosen) {
    summary.append(tag(isLatestGood ? 'latest good' : 'picked', 'live'), ' ');
  }
  if (upload.late) {
    summary.append(tag(`${count(upload.late_days, 'day')} late`, 'bad'), ' ');
  }
  if (upload.by_organiser) {
    summary.append(tag('from the organiser'), ' ');
  }
  summary.append(h('small', {}, localTime(upload.at)));
  return summary;
}

/** @param {Upload} upload */
function statusTag({ accepted, checking }) {
  if (checking) {
    return tag('being checked', 'live');
  }
  return accepted ? tag('accepted', 'good') : tag('refused', 'bad');
}

/** @param {Upload} upload */
function acceptanceText({ accepted, checking, report }) {
  if (checking) {
    return h('p', {}, 'It is stored. Its report will appear here.');
  }
  const text = accepted
    ? `It played ${report.trials.length} trial matches, and is accepted.`
    : 'It is not accepted. The last good bot stays in its place.';
  return h('p', {}, text);
}

/** @param {Finding} finding */
function findingBox({ severity, problem, advice, detail }) {
  const label = severity === 'error' ? 'Error: ' : 'Warning: ';
  return h(
    'div',
    { class: `finding ${severity}-finding` },
    h('p', {}, h('b', {}, label, problem)),
    h('p', {}, advice),
    detail ? codeBlock(detail) : null,
  );
}

/** @param {Upload} upload */
function inferredSection({ accepted, report: { inferred } }) {
  if (!inferred) {
    return null;
  }
  if (!accepted) {
    const tried = inferred.tried.map((sentence) => h('li', {}, sentence));
    return [note('It has no bot.toml, so this was tried:'), h('ul', {}, tried)];
  }
  return [
    note('It had no bot.toml, so it was given this one:'),
    codeBlock(inferred.manifest),
  ];
}

/** @param {Upload} upload */
function stderrSection({ report }) {
  const { findings, stderr } = report;
  if (!stderr) {
    return null;
  }
  const isInFinding = findings.some(({ detail }) => detail?.includes(stderr));
  if (isInFinding) {
    return null;
  }
  return [note('The end of its stderr:'), codeBlock(stderr)];
}

/**
 * @param {Upload} upload
 * @param {string} token
 */
function sourceButton({ id, team }, token) {
  const path = url`/api/uploads/${id}/source`;
  const save = () => download(path, `${team}-${id}.tar.gz`, token);
  return buttonWithOutput('Download its source', save);
}

/**
 * @param {string} text
 * @param {() => Promise<unknown>} work
 */
function buttonWithOutput(text, work) {
  // The list may be patched, so the place for an error is looked up on the page.
  /** @param {Event & {target: Element}} click */
  function onclick(click) {
    const output = /** @type {Element} */ (click.target.nextElementSibling);
    return actionHandler(output, async () => {
      await work();
    })(click);
  }
  const button = h('button', { class: 'small', onclick }, text);
  return h('p', { 'data-key': text }, button, h('span'));
}
