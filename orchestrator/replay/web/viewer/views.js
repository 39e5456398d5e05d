// Chooses what draws a match's board.

import { BoardView } from './board-view.js';
import { PictureView } from './picture-view.js';

/** @import {FrameCache} from './frame-cache.js' */

/**
 * @param {BoardLayout} board
 * @param {SeatStyle[]} seatStyles
 * @param {FrameCache} frames
 */
export function viewOf(board, seatStyles, frames) {
  const View = board.pictured ? PictureView : BoardView;
  return new View(board, seatStyles, frames);
}
