export { BoardView as Stage } from './board-view.js';
