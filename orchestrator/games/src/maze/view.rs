//! The maze as JSON: the protocol's setup and view, and the course's metadata.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use super::Race;
use crate::course::{CourseView, Perspective, ViewKind};
use crate::grid::{Cell, Position};
use crate::json::{Append, tree};

/// Pieces of JSON and search results that steps share.
#[derive(Clone, Debug)]
pub(super) struct Cache {
    quoted_names: Arc<[String]>,
    board: Arc<OnceLock<Vec<u8>>>,
    /// A coin, and the cells farthest from it, farthest last.
    far_cells: RefCell<(Option<Cell>, VecDeque<Cell>)>,
}

impl Cache {
    pub fn new(names: &[String]) -> Cache {
        let quoted_names = names.iter().map(|name| tree(name).to_string()).collect();
        Cache {
            quoted_names,
            board: Arc::default(),
            far_cells: RefCell::default(),
        }
    }
}

fn write_position(out: &mut Vec<u8>, [row, column]: Position) {
    out.raw("[").int(row).raw(",").int(column).raw("]");
}

impl Race {
    pub(super) fn write_setup(&self, out: &mut Vec<u8>) {
        self.grid().write_board(out);
        out.raw(r#","collision":"#)
            .value(&self.rules.collision)
            .raw("}");
    }

    /// Writes an entry of `bots` from just after its name.
    fn write_runner(&self, out: &mut Vec<u8>, cell: Cell, live: bool, score: i64) {
        write_position(out.raw(r#","pos":"#), self.grid().position(cell));
        if live {
            out.raw(r#","status":"move","score":"#)
        } else {
            out.raw(r#","status":"eliminated","score":"#)
        };
        out.int(score).raw("}");
    }

    pub(super) fn write_view(&self, out: &mut Vec<u8>) {
        out.raw(r#"{"bots":"#).list(
            self.runners.iter().zip(&*self.cache.quoted_names),
            |out, (runner, name)| {
                self.write_runner(
                    out.raw(r#"{"name":"#).raw(name),
                    runner.cell,
                    runner.live,
                    runner.score,
                );
            },
        );
        write_position(out.raw(r#","coin":"#), self.coin());
        out.raw("}");
    }

    /// Where a made-up rival is least in the way: far from the coin, and not beside the bot.
    fn placeholder(&self, bot: Cell) -> Cell {
        // A bot and its four neighbours rule out five cells at most.
        const CANDIDATES: usize = 6;
        let (coin, far) = &mut *self.cache.far_cells.borrow_mut();
        if coin.replace(self.coin) != Some(self.coin) {
            far.clear();
            self.grid().flood(self.coin, &[], |cell, _| {
                if far.len() == CANDIDATES {
                    far.pop_front();
                }
                far.push_back(cell);
                true
            });
        }
        let is_clear =
            |cell: &&Cell| **cell != bot && self.grid().exits(bot).all(|(_, near)| near != **cell);
        far.iter()
            .rev()
            .find(is_clear)
            .or(far.back())
            .copied()
            .unwrap_or(bot)
    }
}

impl CourseView for Race {
    fn metadata(&self, perspective: &Perspective, step: u64, out: &mut Vec<u8>) {
        out.extend_from_slice(self.cache.board.get_or_init(|| {
            let mut board = Vec::new();
            self.grid().write_board(&mut board);
            board
        }));
        let own = self.runners[perspective.seat].cell;
        if perspective.kind != ViewKind::Battle {
            write_position(out.raw(r#","bot":"#), self.grid().position(own));
        }
        if perspective.kind != ViewKind::Solo {
            out.raw(r#","bots":"#)
                .list(&perspective.entries, |out, (name, seat)| {
                    out.raw(r#"{"name":"#).value(name);
                    match seat.map(|seat| &self.runners[seat]) {
                        Some(runner) => {
                            self.write_runner(out, runner.cell, runner.live, runner.score)
                        }
                        None => self.write_runner(out, self.placeholder(own), false, 0),
                    }
                });
        }
        write_position(out.raw(r#","coin":"#), self.coin());
        if perspective.kind != ViewKind::Solo {
            out.raw(r#","screen":"#).value(&perspective.screen);
        }
        if perspective.kind == ViewKind::Full {
            out.raw(r#","step":"#).int(step);
        }
        out.raw("}");
    }
}
