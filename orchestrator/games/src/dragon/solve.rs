//! The exact shortest escape: A* over the hero's and the dragon's positions, so that lures are found too.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::{Map, Ties};
use crate::grid::{Cell, Move, UNREACHABLE};

/// The most memory that a search may use, in bytes.
pub const MAX_MEMORY: usize = 400 << 20;
/// What one state costs, with the slack of growing tables.
const STATE_BYTES: usize = 72;
const NONE: u32 = u32::MAX;

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Solved(Vec<Move>),
    /// Walls alone keep the hero from the exit.
    NoPath,
    /// There are paths, but none is safe.
    Dragon,
    OutOfMemory,
    OutOfTime,
}

/// The cells that the exit can be reached from, numbered densely, and the dragon's steps among them.
struct Lair {
    cells: Vec<Cell>,
    /// Each cell's neighbours in the order of the ties, then `NONE`.
    neighbours: Vec<[u32; 4]>,
    to_exit: Vec<u32>,
    /// For each hero's cell, two bits a cell: its distance from there modulo 3, plus 1, or 0 if not searched yet.
    scents: Vec<Vec<u8>>,
    bytes: usize,
    queue: Vec<u32>,
    marks: Vec<u8>,
}

impl Lair {
    /// The dragon's step towards a hero that is at least two cells off.
    fn chase(&mut self, dragon: u32, hero: u32) -> u32 {
        let mark = |scent: &[u8], cell: u32| {
            scent
                .get(cell as usize / 4)
                .map_or(0, |byte| byte >> (cell % 4 * 2) & 3)
        };
        if mark(&self.scents[hero as usize], dragon) == 0 {
            self.spread(hero, dragon);
        }
        let scent = &self.scents[hero as usize];
        let nearer = (mark(scent, dragon) + 1) % 3 + 1;
        self.neighbours[dragon as usize]
            .into_iter()
            .find(|&near| near != NONE && mark(scent, near) == nearer)
            .unwrap_or(dragon)
    }

    /// Searches out from the hero to the dragon and half as many cells again, since a near dragon needs little.
    fn spread(&mut self, hero: u32, dragon: u32) {
        self.queue.clear();
        self.queue.push(hero);
        self.marks[hero as usize] = 1;
        let mut head = 0;
        let mut enough = usize::MAX;
        while let Some(&cell) = self.queue.get(head).filter(|_| head < enough) {
            head += 1;
            if cell == dragon {
                enough = head + head / 2 + 64;
            }
            let mark = self.marks[cell as usize] % 3 + 1;
            for near in self.neighbours[cell as usize]
                .into_iter()
                .take_while(|&near| near != NONE)
            {
                if self.marks[near as usize] == 0 {
                    self.marks[near as usize] = mark;
                    self.queue.push(near);
                }
            }
        }
        let scent = &mut self.scents[hero as usize];
        if scent.is_empty() {
            *scent = vec![0; self.cells.len().div_ceil(4)];
            self.bytes += scent.len();
        }
        for &cell in &self.queue {
            scent[cell as usize / 4] |=
                std::mem::take(&mut self.marks[cell as usize]) << (cell % 4 * 2);
        }
    }
}

struct State {
    hero: u32,
    dragon: u32,
    steps: u32,
    parent: u32,
}

/// Solves a map. `is_out_of_time` is asked now and then.
pub fn solve(map: &Map, ties: Ties, is_out_of_time: &dyn Fn() -> bool) -> Outcome {
    let grid = &*map.grid;
    let mut numbers = grid.distances(map.exit, &[]);
    let straight_out = |from: Cell| grid.route(from, map.exit, &[]).unwrap_or_default();
    match (numbers[map.hero.index()], numbers[map.dragon.index()]) {
        (UNREACHABLE, _) => return Outcome::NoPath,
        // A dragon that is farther from the exit, or walled off, can never get beside a hero that makes straight for it.
        (hero, dragon) if hero < dragon => return Outcome::Solved(straight_out(map.hero)),
        _ => {}
    }
    let cells: Vec<Cell> = grid
        .cells()
        .filter(|cell| numbers[cell.index()] != UNREACHABLE)
        .collect();
    let bytes = 4 * numbers.len() + 53 * cells.len();
    if bytes > MAX_MEMORY {
        return Outcome::OutOfMemory;
    }
    let to_exit = (0..)
        .zip(&cells)
        .map(|(number, cell)| std::mem::replace(&mut numbers[cell.index()], number))
        .collect();
    let around = |&cell: &Cell| {
        let mut open = ties
            .0
            .into_iter()
            .map(|way| numbers[grid.toward(cell, way).index()])
            .filter(|&near| near != NONE);
        [(); 4].map(|()| open.next().unwrap_or(NONE))
    };
    let neighbours = cells.iter().map(around).collect();
    let scents = vec![Vec::new(); cells.len()];
    let marks = vec![0; cells.len()];
    let mut lair = Lair {
        cells,
        neighbours,
        to_exit,
        scents,
        bytes,
        queue: Vec::new(),
        marks,
    };

    let hero = numbers[map.hero.index()];
    let dragon = numbers[map.dragon.index()];
    let mut states = vec![State {
        hero,
        dragon,
        steps: 0,
        parent: NONE,
    }];
    let mut fewest = HashMap::from([((hero, dragon), 0)]);
    // A step towards the exit keeps the estimate and a step away adds 2, so two stacks are all the queue needed.
    let mut now = vec![0u32];
    let mut later = Vec::new();
    for turn in 0u64.. {
        if now.is_empty() {
            std::mem::swap(&mut now, &mut later);
        }
        let Some(index) = now.pop() else { break };
        let State {
            hero,
            dragon,
            steps,
            ..
        } = states[index as usize];
        if fewest[&(hero, dragon)] < steps {
            continue;
        }
        if lair.to_exit[hero as usize] < lair.to_exit[dragon as usize] {
            let ancestry = std::iter::successors(Some(&states[index as usize]), |state| {
                states.get(state.parent as usize)
            });
            let trail: Vec<Cell> = ancestry
                .map(|state| lair.cells[state.hero as usize])
                .collect();
            let way = |pair: &[Cell]| {
                grid.exits(pair[1])
                    .find(|&(_, near)| near == pair[0])
                    .map(|(way, _)| way)
            };
            return Outcome::Solved(
                trail
                    .windows(2)
                    .rev()
                    .filter_map(way)
                    .chain(straight_out(trail[0]))
                    .collect(),
            );
        }
        if lair.bytes + states.len() * STATE_BYTES > MAX_MEMORY {
            return Outcome::OutOfMemory;
        }
        if turn % 64 == 0 && is_out_of_time() {
            return Outcome::OutOfTime;
        }
        for next in lair.neighbours[hero as usize] {
            if next == NONE || next == dragon || lair.neighbours[dragon as usize].contains(&next) {
                continue;
            }
            let dragon = lair.chase(dragon, next);
            match fewest.entry((next, dragon)) {
                Entry::Occupied(known) if *known.get() <= steps + 1 => continue,
                entry => entry.insert_entry(steps + 1),
            };
            let stack = if lair.to_exit[next as usize] < lair.to_exit[hero as usize] {
                &mut now
            } else {
                &mut later
            };
            stack.push(states.len() as u32);
            states.push(State {
                hero: next,
                dragon,
                steps: steps + 1,
                parent: index,
            });
        }
    }
    Outcome::Dragon
}
