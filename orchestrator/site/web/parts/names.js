// Telling teams apart when their names are long or alike, and finding them.

import { h, letter } from '../dom.js';

/** A shorter beginning that two names share is not worth cutting. */
const MIN_SHARED_LENGTH = 8;
/** A name is cut in the middle of a word only if the word is longer than this. */
const MAX_WORD_LENGTH = 8;

/** @typedef {{id: string, name: string}} Named */

/**
 * Adds its id to the name of each team that shares its name with another, wherever it appears.
 * @param {Standings} standings
 * @param {Match[]} [matches]
 */
export function separateNamesakes(standings, matches = []) {
  const seen = new Set();
  const shared = new Set();
  for (const { name } of standings.standings) {
    (seen.has(name) ? shared : seen).add(name);
  }
  const mentions = [
    ...standings.standings,
    ...standings.groups.flatMap((group) => group.standings),
    ...matches.flatMap((match) => match.players),
  ];
  for (const team of mentions) {
    if (shared.has(team.name)) {
      team.name = `${team.name} (${team.id})`;
    }
  }
}

/**
 * How much of its beginning `name` shares with `other`, back to the start of a word.
 * @param {string} name
 * @param {string} other
 */
function sharedLength(name, other) {
  const otherCharacters = [...other];
  const characters = [...name];
  const different = characters.findIndex(
    (character, index) => character !== otherCharacters[index],
  );
  const shared = different < 0 ? name : characters.slice(0, different).join('');
  const lastWord = /[^\s_-]*$/.exec(shared)?.[0] ?? '';
  return (
    shared.length - (lastWord.length > MAX_WORD_LENGTH ? 0 : lastWord.length)
  );
}

/**
 * Leaves a short ending its last shared word, since `Team 2` reads better than `2`.
 * @param {string} name
 * @param {number} shared The length of the beginning that it shares with others.
 */
function readableCut(name, shared) {
  const lastWord = /[^\s_-]+[\s_-]$/.exec(name.slice(0, shared))?.[0] ?? '';
  const endingLength = name.length - shared + lastWord.length;
  return endingLength <= MAX_WORD_LENGTH ? shared - lastWord.length : shared;
}

/**
 * Gives a function that draws a name on one line. If there is no room for all of it, what it shares
 * with other names is cut before what tells it from them.
 * @param {Named[]} teams
 * @returns {(name: string) => HTMLElement}
 */
export function shortNames(teams) {
  const names = teams.map(({ name }) => name);
  return (name) => {
    const beginning = name.slice(0, MIN_SHARED_LENGTH);
    const lengths = names
      .filter((other) => other !== name && other.startsWith(beginning))
      .map((other) => sharedLength(name, other))
      .filter((length) => length >= MIN_SHARED_LENGTH);
    const cut =
      lengths.length > 0 ? readableCut(name, Math.min(...lengths)) : 0;
    return h(
      'span',
      { class: 'short-name', title: name },
      cut > 0 && h('span', { class: 'shared' }, name.slice(0, cut)),
      h('span', {}, name.slice(cut)),
    );
  };
}

/**
 * A mark of one or two characters for each of a match's teams, from where their names differ.
 * @param {string[]} names
 */
export function distinctMarks(names) {
  const lengths = names.slice(1).map((other) => sharedLength(names[0], other));
  const shared = lengths.length > 0 ? Math.min(...lengths) : 0;
  const endings = names.map((name) => [...name.slice(shared).toUpperCase()]);
  for (const length of [1, 2]) {
    const marks = endings.map((ending) => ending.slice(0, length).join(''));
    if (marks.every(Boolean) && new Set(marks).size === names.length) {
      return marks;
    }
  }
  return names.map((_name, index) => letter(index));
}

/** @param {string} text */
function withoutAccents(text) {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

/**
 * The teams whose name or id has every word of `query`.
 * @template {Named} Team
 * @param {Team[]} teams
 * @param {string} query
 */
export function findTeams(teams, query) {
  const words = withoutAccents(query).split(/\s+/);
  return teams.filter(({ id, name }) => {
    const text = withoutAccents(`${name} ${id}`);
    return words.every((word) => text.includes(word));
  });
}

/**
 * @param {string} query What it starts with.
 * @param {(query: string) => void} search
 */
export function teamSearchBox(query, search) {
  return h('input', {
    type: 'search',
    class: 'search',
    value: query,
    placeholder: 'Find a team',
    'aria-label': 'Find a team',
    oninput: (event) => search(event.target.value),
  });
}
