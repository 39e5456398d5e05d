// What the projector shows during a match.

import { fetchJson, url } from '../api.js';
import { colour, fill, h, halves, letter, scoreText, write } from '../dom.js';
import { FrameCache } from '../viewer/frame-cache.js';
import { viewOf } from '../viewer/views.js';
import { decisionText } from './bracket.js';
import { distinctMarks } from './names.js';
import { tableDecisionText } from './table-bracket.js';

/** Frames come in bursts, so the picture stays this many seconds behind them. */
const LAG = 0.35;
/** A picture that is more seconds behind than this jumps to the latest step. */
const MAX_LAG = 5 * LAG;
// How far the pace may be changed to hold the lag.
const MIN_PACE_FACTOR = 0.7;
const MAX_PACE_FACTOR = 1.5;

/** One team's part of the screen, with its name, its score, and its points in the series. */
class SidePanel {
  #score = h('div', { class: 'score' });

  /** @param {number} side */
  constructor(side) {
    this.element = h('div', {
      class: `side side-${side}`,
      '--colour': colour(side),
    });
  }

  /**
   * @param {ShowSide} team
   * @param {string} mark What its figure on the board has on it.
   * @param {boolean} isSolo
   */
  drawTeam(team, mark, isSolo) {
    const badge = h('span', { class: 'mark' }, mark);
    const name = h('h2', { '--letters': team.name.length }, badge, team.name);
    const points = h('b', {}, halves(team.points));
    const series = h('p', { class: 'series-score' }, 'Series ', points);
    fill(this.element, name, this.#score, isSolo ? null : series);
  }

  /**
   * @param {number} score
   * @param {boolean} shouldPulse Whether to call attention to a change.
   */
  drawScore(score, shouldPulse) {
    const text = scoreText(score);
    const before = this.#score.textContent;
    if (shouldPulse && before !== '' && before !== text) {
      this.#score.animate({ scale: [1.35, 1] }, 350);
    }
    this.#score.style.setProperty('--digits', String(Math.max(2, text.length)));
    write(this.#score, text);
  }
}

/**
 * The countdown or the result, if the show is at either.
 * @param {ShowScene} scene
 * @param {ShowPairing} pairing
 */
function bannerContent(scene, pairing) {
  if (scene.phase === 'countdown') {
    return h('div', { class: 'count' }, scene.count);
  }
  if (scene.phase !== 'result') {
    return null;
  }
  const className = scene.void ? 'outcome void' : 'outcome';
  const result = h('div', { class: className }, h('p', {}, scene.verdict));
  const text =
    pairing.sides.length > 2 ? tableResult(pairing) : seriesResult(pairing);
  if (text) {
    result.append(h('h2', {}, text.trim()));
  }
  return result;
}

/** @param {ShowPairing} pairing */
function seriesResult({ sides, winner: winnerId, decided_by: decidedBy }) {
  const winner = sides.find((side) => side.id === winnerId);
  const scores = sides.map(({ score }) => score);
  const how = decisionText(decidedBy, scores);
  return winner && `${winner.name} takes the series ${how ?? ''}`;
}

/** @param {ShowPairing} pairing */
function tableResult({ sides, winner, decided_by: decidedBy }) {
  const through = sides.filter((side) => side.through);
  if (through.length === 0) {
    return null;
  }
  through.sort((a, b) => b.points - a.points);
  const names = new Intl.ListFormat('en-GB').format(
    through.map(({ name }) => name),
  );
  const how = tableDecisionText(decidedBy) ?? '';
  if (winner) {
    return `${names} wins the final ${how}`;
  }
  return `${names} ${through.length > 1 ? 'go' : 'goes'} through ${how}`;
}

/**
 * The side of the screen that a team is on. It keeps its side and its colour all series.
 * @param {string} teamId
 * @param {ShowPairing | null} pairing
 */
function sideOfTeam(teamId, pairing) {
  const sides = pairing?.sides ?? [];
  const index = sides.findIndex((side) => side.id === teamId);
  return Math.max(0, index);
}

/** @param {ShowPairing | null} pairing */
function marksOf(pairing) {
  return distinctMarks((pairing?.sides ?? []).map(({ name }) => name));
}

/** One match: the board between its teams, with the countdown and the result over it. */
export class ProjectedMatch {
  #frames = new FrameCache();
  #board = h('div', { class: 'board' });
  #banner = h('div', { class: 'banner' });
  #progress = h('progress', { value: 0, 'aria-label': 'Steps played' });
  /** The panels take turns between the left of the board and the right. */
  #wings = [h('div', { class: 'wing' }), h('div', { class: 'wing' })];
  /** @type {SidePanel[]} */
  #panels = [];
  /** @type {number[]} */
  #sideOfSeat = [];
  /** Whether the game draws its own picture, which can only know a team by its seat. */
  #isPictured = false;
  #scene;
  /** @type {ReturnType<typeof viewOf> | undefined} */
  #boardView;
  /** The step that is drawn, with a fraction while pieces are between two steps. */
  #time = 0;
  /** What the panels and the banner were last drawn from. */
  #drawnKey = '';
  #isBoardRequested = false;
  #isClosed = false;

  /**
   * @param {string} id
   * @param {ShowScene} scene
   */
  constructor(id, scene) {
    this.id = id;
    this.#scene = scene;
    this.element = h(
      'div',
      { class: 'arena' },
      this.#wings[0],
      this.#board,
      this.#wings[1],
      this.#progress,
      this.#banner,
    );
    this.#addPanels(2);
  }

  /** @param {number} count How many there are to be in all. */
  #addPanels(count) {
    for (let side = this.#panels.length; side < count; side += 1) {
      const panel = new SidePanel(side);
      this.#panels.push(panel);
      this.#wings[side % 2].append(panel.element);
    }
    this.element.classList.toggle('of-table', count > 2);
    this.element.style.setProperty('--rows', String(Math.ceil(count / 2)));
  }

  close() {
    this.#isClosed = true;
    this.#boardView?.close();
  }

  /**
   * @param {ShowScene} scene
   * @param {Frame[]} frames
   */
  update(scene, frames) {
    this.#scene = scene;
    this.#frames.add(frames);
    this.#requestBoard();
    const key = JSON.stringify([
      scene.phase,
      scene.count,
      scene.verdict,
      scene.bout,
    ]);
    if (scene.bout && key !== this.#drawnKey) {
      this.#drawnKey = key;
      this.#drawTeams(scene.bout.sides);
      fill(this.#banner, bannerContent(scene, scene.bout));
    }
  }

  /** @param {ShowSide[]} teams */
  #drawTeams(teams) {
    const isSolo = teams.length === 1;
    this.element.classList.toggle('solo', isSolo);
    this.#addPanels(teams.length);
    const marks = marksOf(this.#scene.bout);
    for (const [side, team] of teams.entries()) {
      const seat = this.#sideOfSeat.indexOf(side);
      const mark = this.#isPictured && seat >= 0 ? letter(seat) : marks[side];
      this.#panels[side].drawTeam(team, mark, isSolo);
    }
  }

  async #requestBoard() {
    if (this.#isBoardRequested) {
      return;
    }
    this.#isBoardRequested = true;
    try {
      const synopsis = await fetchJson(url`/api/matches/${this.id}`);
      if (!this.#isClosed) {
        this.#drawBoard(synopsis);
      }
    } catch {
      // The next update tries again.
      this.#isBoardRequested = false;
    }
  }

  /** @param {Synopsis} synopsis */
  #drawBoard({ board, players, step_limit: stepLimit }) {
    const pairing = this.#scene.bout;
    this.#sideOfSeat = players.map(({ id }) => sideOfTeam(id, pairing));
    this.#isPictured = Boolean(board.pictured);
    if (pairing) {
      this.#drawTeams(pairing.sides);
    }
    this.#progress.max = stepLimit;
    // An outside game's limit says little of when a match will end.
    this.#progress.style.visibility = board.pictured ? 'hidden' : '';
    const seatStyles = this.#sideOfSeat.map((side) => ({
      colour: colour(side),
      mark: marksOf(pairing)[side],
    }));
    this.#boardView = viewOf(board, seatStyles, this.#frames);
    this.#boardView.animate((seconds) => this.#advance(seconds));
    fill(this.#board, this.#boardView.element);
  }

  /** @param {number} seconds Since the last picture. */
  #advance(seconds) {
    this.#time = this.#timeAfter(seconds);
    this.#progress.value = this.#time;
    this.#drawScores();
    return { time: this.#time, pace: this.#scene.pace };
  }

  /** @param {number} seconds */
  #timeAfter(seconds) {
    const { step, pace, phase } = this.#scene;
    const lag = (step - this.#time) / pace;
    const hasFrame = this.#frames.has(Math.floor(this.#time));
    if (phase === 'result' || lag > MAX_LAG || !hasFrame) {
      return step;
    }
    const factor = Math.max(
      MIN_PACE_FACTOR,
      Math.min(MAX_PACE_FACTOR, lag / LAG),
    );
    return Math.min(step, this.#time + seconds * pace * factor);
  }

  #drawScores() {
    const frame = this.#frames.at(Math.floor(this.#time));
    if (!frame) {
      return;
    }
    const shouldPulse = !this.#boardView?.isField;
    for (const [seat, score] of frame.scores.entries()) {
      this.#panels[this.#sideOfSeat[seat]].drawScore(score, shouldPulse);
    }
  }
}
