// A team's uploads, with their reports.

import { download, url } from '../api.js';
import { count, h } from '../dom.js';
import { codeBlock, note, tag } from './elements.js';
import { actionHandler } from './forms.js';
import { localTime } from './time.js';

/**
 * @typedef {object} Choice
 * @property {EventListing} event
 * @property {HandIn} handIn
 * @property {(id: number) => Promise<unknown>} [pick] Makes another upload count.
 */

/** @param {Upload} upload */
export function uploadName({ id, name }) {
  return name ? `Upload ${id} (${name})` : `Upload ${id}`;
}

/**
 * @param {Upload[]} uploads Newest first.
 * @param {string} token
 * @param {Choice} choice
 * @returns {Child}
 */
export function uploadList(uploads, token, choice) {
  if (uploads.length === 0) {
    return note('Nothing has been uploaded yet.');
  }
  return uploads.map((upload, index) =>
    h(
      'div',
      { class: 'version', 'data-key': upload.id },
      h(
        'details',
        { open: index === 0 },
        uploadSummary(upload, choice),
        acceptanceText(upload, choice.handIn),
        upload.report.findings.map(findingBox),
        inferredSection(upload),
        stderrSection(upload),
        upload.accepted && sourceButton(upload, token),
      ),
      pickButton(upload, choice),
    ),
  );
}

/**
 * @param {Upload} upload
 * @param {Choice} choice
 */
function pickButton({ id, accepted, too_late: isTooLate }, choice) {
  const { event, handIn, pick } = choice;
  const isUsed = [handIn.current, handIn.graded].some(
    (version) => version?.source === 'upload' && version.upload === id,
  );
  const isInUse = id === handIn.upload && isUsed;
  const wouldMatter = !handIn.settled || event.grading;
  const canBePicked = accepted && !isTooLate && handIn.open && wouldMatter;
  if (!pick || isInUse || !canBePicked) {
    return null;
  }
  return buttonWithOutput('Use this one', () => pick(id));
}

/**
 * @param {Upload} upload
 * @param {Choice} choice
 */
function uploadSummary(upload, { event, handIn }) {
  const isPlaying = handIn.playing?.upload === upload.id;
  const isGraded = handIn.graded?.upload === upload.id;
  const hasPlayed = handIn.settled && !event.playing;
  const tags = [
    statusTag(upload),
    isPlaying && tag(hasPlayed ? 'played' : 'plays', 'live'),
    isGraded && tag('counts for marks', 'live'),
    latenessTag(upload, event),
    upload.by_organiser && tag('from the organiser'),
  ];
  return h(
    'summary',
    {},
    uploadName(upload),
    tags.map((one) => one && [' ', one]),
    ' ',
    h('small', {}, localTime(upload.at)),
  );
}

/**
 * @param {Upload} upload
 * @param {EventListing} event
 */
function latenessTag({ too_late: isTooLate, late, late_days: days }, event) {
  if (isTooLate) {
    return tag(`too late for ${event.name}`, 'bad');
  }
  return late ? tag(`${count(days, 'day')} late`, 'bad') : null;
}

/** @param {Upload} upload */
function statusTag({ accepted, checking }) {
  if (checking) {
    return tag('being checked', 'live');
  }
  return accepted ? tag('accepted', 'good') : tag('refused', 'bad');
}

/**
 * @param {Upload} upload
 * @param {HandIn} handIn
 */
function acceptanceText({ accepted, checking, report }, { current }) {
  if (checking) {
    return h('p', {}, 'It is stored. Its report will appear here.');
  }
  if (accepted) {
    const trials = count(report.trials.length, 'trial match', 'trial matches');
    return h('p', {}, `It played ${trials}, and is accepted.`);
  }
  const outcome = current
    ? 'Your current bot stays in its place.'
    : 'You have no bot yet.';
  return h('p', {}, `It is not accepted. ${outcome}`);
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
