// A team's uploads, with their reports.

import { download, url } from '../api.js';
import { h } from '../dom.js';
import { attempt, note, tag, when } from './common.js';

/** @type {(upload: Upload, token: string) => Child} */
function report(
  { id, team, accepted, report: { findings, trials, stderr } },
  token,
) {
  const output = h('div');
  const source = attempt(output, () =>
    download(url`/api/uploads/${id}/source`, `${team}-${id}.tar.gz`, token),
  );
  return [
    h(
      'p',
      {},
      accepted
        ? `It played ${trials.length} trial matches, and is accepted.`
        : 'It is not accepted. The last good bot stays in its place.',
    ),
    findings.map(({ severity, problem, advice, detail }) =>
      h(
        'div',
        { class: `finding ${severity}-finding` },
        h(
          'p',
          {},
          h(
            'b',
            {},
            `${severity === 'error' ? 'Error' : 'Warning'}: `,
            problem,
          ),
        ),
        h('p', {}, advice),
        detail && h('pre', { tabindex: 0 }, detail),
      ),
    ),
    stderr &&
      !findings.some(({ detail }) => detail?.includes(stderr)) && [
        note('The end of its stderr:'),
        h('pre', { tabindex: 0 }, stderr),
      ],
    accepted && [
      h('button', { class: 'small', onclick: source }, 'Download its source'),
      output,
    ],
  ];
}

/** @type {(uploads: Upload[], token: string) => Child} */
export function uploadList(uploads, token) {
  const current = uploads.find(({ accepted }) => accepted);
  return uploads.length === 0
    ? note('Nothing has been uploaded yet.')
    : uploads.map((upload, index) =>
        h(
          'details',
          { open: index === 0 },
          h(
            'summary',
            {},
            `Upload ${upload.id} `,
            tag(
              upload.accepted ? 'accepted' : 'refused',
              upload.accepted ? 'good' : 'bad',
            ),
            ' ',
            upload === current && [tag('latest good', 'live'), ' '],
            h('small', {}, when(upload.at)),
          ),
          report(upload, token),
        ),
      );
}
