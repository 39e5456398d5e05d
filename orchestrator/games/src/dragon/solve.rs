//! The exact shortest escape: A* over the hero's and the dragon's positions, so that lures are
//! found too.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::chase::{ChaseGraph, NO_NODE, Node};
use super::map::Map;
use super::ties::Ties;
use crate::grid::{Cell, Move, UNREACHABLE};

/// The most memory that a search may use, in bytes.
pub const MAX_MEMORY: usize = 400 << 20;
/// What one state costs, with the slack of growing tables.
const STATE_BYTES: usize = 72;
/// How many states are taken from the queue between two questions about the time.
const STATES_PER_TIME_CHECK: u64 = 64;
/// The parent of the first state.
const NO_PARENT: u32 = u32::MAX;

/// What the search for an escape found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EscapeResult {
    /// A shortest safe route.
    Solved(Vec<Move>),
    /// Walls alone keep the hero from the exit.
    NoPath,
    /// There are paths, but none is safe.
    NoSafePath,
    /// The search stopped at [`MAX_MEMORY`].
    OutOfMemory,
    /// The search stopped when it was told to.
    OutOfTime,
}

/// Solves a map. `is_out_of_time` is asked now and then.
pub fn solve(map: &Map, ties: Ties, is_out_of_time: &dyn Fn() -> bool) -> EscapeResult {
    let to_exit = map.grid.distances(map.exit, &[]);
    let hero_distance = to_exit[map.hero.index()];
    let dragon_distance = to_exit[map.dragon.index()];
    if hero_distance == UNREACHABLE {
        return EscapeResult::NoPath;
    }
    if hero_distance < dragon_distance {
        return EscapeResult::Solved(direct_route(map, map.hero));
    }
    match ChaseGraph::new(&map.grid, to_exit, ties, MAX_MEMORY) {
        Some(graph) => EscapeSearch::new(map, graph).run(is_out_of_time),
        None => EscapeResult::OutOfMemory,
    }
}

/// A shortest route to the exit. It is safe from a dragon that is farther from the exit, or walled
/// off, since that can never get beside the hero.
fn direct_route(map: &Map, from: Cell) -> Vec<Move> {
    map.grid.route(from, map.exit, &[]).unwrap_or_default()
}

/// Where the hero and the dragon are, with the hero to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Positions {
    hero: Node,
    dragon: Node,
}

/// A pair of positions, and how the search came to it.
#[derive(Clone, Copy)]
struct SearchState {
    positions: Positions,
    steps: u32,
    /// An index into [`EscapeSearch::states`].
    parent: u32,
}

/// An A* search, whose estimate is the steps so far and the hero's distance from the exit.
struct EscapeSearch<'a> {
    map: &'a Map,
    graph: ChaseGraph,
    states: Vec<SearchState>,
    fewest_steps: HashMap<Positions, u32>,
    /// The states with the lowest estimate. A step towards the exit keeps the estimate and a step
    /// away adds 2, so two stacks are all the queue that is needed.
    now: Vec<u32>,
    /// The states whose estimate is 2 higher.
    later: Vec<u32>,
}

impl<'a> EscapeSearch<'a> {
    fn new(map: &'a Map, graph: ChaseGraph) -> Self {
        let positions = Positions {
            hero: graph.node(map.hero),
            dragon: graph.node(map.dragon),
        };
        let first = SearchState {
            positions,
            steps: 0,
            parent: NO_PARENT,
        };
        EscapeSearch {
            map,
            graph,
            states: vec![first],
            fewest_steps: HashMap::from([(positions, 0)]),
            now: vec![0],
            later: Vec::new(),
        }
    }

    fn run(mut self, is_out_of_time: &dyn Fn() -> bool) -> EscapeResult {
        for turn in 0u64.. {
            if self.now.is_empty() {
                std::mem::swap(&mut self.now, &mut self.later);
            }
            let Some(index) = self.now.pop() else {
                break;
            };
            let SearchState {
                positions, steps, ..
            } = self.states[index as usize];
            if self.fewest_steps[&positions] < steps {
                continue;
            }
            if self.graph.is_nearer_exit(positions.hero, positions.dragon) {
                return EscapeResult::Solved(self.route_through(index));
            }
            if self.graph.bytes() + self.states.len() * STATE_BYTES > MAX_MEMORY {
                return EscapeResult::OutOfMemory;
            }
            if turn.is_multiple_of(STATES_PER_TIME_CHECK) && is_out_of_time() {
                return EscapeResult::OutOfTime;
            }
            self.expand(index);
        }
        EscapeResult::NoSafePath
    }

    /// Queues what each safe move leads to, unless it has been reached as quickly before.
    fn expand(&mut self, index: u32) {
        let state = self.states[index as usize];
        let Positions { hero, dragon } = state.positions;
        let steps = state.steps + 1;
        for next in self.graph.neighbours(hero) {
            if next == NO_NODE || next == dragon || self.graph.neighbours(dragon).contains(&next) {
                continue;
            }
            let positions = Positions {
                hero: next,
                dragon: self.graph.dragon_step(dragon, next),
            };
            match self.fewest_steps.entry(positions) {
                Entry::Occupied(known) if *known.get() <= steps => continue,
                entry => entry.insert_entry(steps),
            };
            let next_index = self.states.len() as u32;
            if self.graph.is_nearer_exit(next, hero) {
                self.now.push(next_index);
            } else {
                self.later.push(next_index);
            }
            self.states.push(SearchState {
                positions,
                steps,
                parent: index,
            });
        }
    }

    /// The moves that led to a state, and then straight on to the exit.
    fn route_through(&self, index: u32) -> Vec<Move> {
        let last = self.states[index as usize];
        let mut route = Vec::new();
        let mut state = last;
        while state.parent != NO_PARENT {
            let parent = self.states[state.parent as usize];
            route.push(self.move_between(parent, state));
            state = parent;
        }
        route.reverse();
        route.extend(direct_route(self.map, self.hero_cell(last)));
        route
    }

    fn move_between(&self, parent: SearchState, child: SearchState) -> Move {
        let from = self.hero_cell(parent);
        let to = self.hero_cell(child);
        Move::MOVES
            .into_iter()
            .find(|&way| self.map.grid.toward(from, way) == to)
            .expect("a state is one move from its parent")
    }

    fn hero_cell(&self, state: SearchState) -> Cell {
        self.graph.cell(state.positions.hero)
    }
}
