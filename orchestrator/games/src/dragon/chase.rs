//! The dragon's steps, worked out quickly enough for the solver.

use super::ties::Ties;
use crate::grid::{Cell, Grid, UNREACHABLE};

/// A cell's number in a [`ChaseGraph`].
pub(super) type Node = u32;

/// Fills the rest of a list of neighbours.
pub(super) const NO_NODE: Node = u32::MAX;

/// What each cell that is in the graph costs, over all its tables.
const NODE_BYTES: usize = 53;

/// A distance from the hero, as its remainder modulo 3, plus 1. Neighbours' distances differ by
/// one, so these two bits are enough to tell which neighbour is nearer.
type Mark = u8;

/// The mark of a cell that no search has reached.
const UNMARKED: Mark = 0;

fn one_farther(mark: Mark) -> Mark {
    mark % 3 + 1
}

fn one_nearer(mark: Mark) -> Mark {
    (mark + 1) % 3 + 1
}

/// A mark for every node, four to a byte. It takes no memory until it is first searched for.
#[derive(Clone, Default)]
struct PackedMarks(Vec<u8>);

impl PackedMarks {
    fn get(&self, node: Node) -> Mark {
        match self.0.get(node as usize / 4) {
            Some(byte) => byte >> (node % 4 * 2) & 3,
            None => UNMARKED,
        }
    }

    fn set(&mut self, node: Node, mark: Mark) {
        self.0[node as usize / 4] |= mark << (node % 4 * 2);
    }
}

/// The cells that the exit can be reached from, numbered densely, and the dragon's steps among
/// them.
pub(super) struct ChaseGraph {
    /// By [`Cell::index`].
    nodes: Vec<Node>,
    cells: Vec<Cell>,
    /// Each node's neighbours in the order of the ties, then [`NO_NODE`].
    neighbours: Vec<[Node; 4]>,
    to_exit: Vec<u32>,
    /// For each node that the hero may be on, the marks of the nodes around it.
    marks_by_hero: Vec<PackedMarks>,
    bytes: usize,
    /// Scratch space for [`ChaseGraph::search`], which leaves every mark cleared.
    queue: Vec<Node>,
    marks: Vec<Mark>,
}

impl ChaseGraph {
    /// Builds the graph from each cell's distance to the exit, unless it would take more than
    /// `max_bytes`.
    pub fn new(
        grid: &Grid,
        distances: Vec<u32>,
        ties: Ties,
        max_bytes: usize,
    ) -> Option<ChaseGraph> {
        let cells: Vec<Cell> = grid
            .cells()
            .filter(|cell| distances[cell.index()] != UNREACHABLE)
            .collect();
        let bytes = size_of::<Node>() * distances.len() + NODE_BYTES * cells.len();
        if bytes > max_bytes {
            return None;
        }
        let to_exit = cells.iter().map(|cell| distances[cell.index()]).collect();

        // The table is large, so it is used again. Its other cells already say `NO_NODE`.
        const { assert!(UNREACHABLE == NO_NODE) };
        let mut nodes = distances;
        for (node, cell) in (0..).zip(&cells) {
            nodes[cell.index()] = node;
        }
        let neighbours = cells
            .iter()
            .map(|&cell| find_neighbours(grid, &nodes, cell, ties))
            .collect();
        Some(ChaseGraph {
            nodes,
            neighbours,
            to_exit,
            marks_by_hero: vec![PackedMarks::default(); cells.len()],
            bytes,
            queue: Vec::new(),
            marks: vec![UNMARKED; cells.len()],
            cells,
        })
    }

    pub fn node(&self, cell: Cell) -> Node {
        self.nodes[cell.index()]
    }

    pub fn cell(&self, node: Node) -> Cell {
        self.cells[node as usize]
    }

    /// The neighbours in the order of the ties, then [`NO_NODE`].
    pub fn neighbours(&self, node: Node) -> [Node; 4] {
        self.neighbours[node as usize]
    }

    pub fn is_nearer_exit(&self, node: Node, other: Node) -> bool {
        self.to_exit[node as usize] < self.to_exit[other as usize]
    }

    /// The memory in use, which grows as [`ChaseGraph::dragon_step`] is asked about more cells.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Where the dragon steps when the hero is at least two cells off.
    pub fn dragon_step(&mut self, dragon: Node, hero: Node) -> Node {
        if self.marks_by_hero[hero as usize].get(dragon) == UNMARKED {
            self.search(hero, dragon);
            self.store_marks(hero);
        }
        let marks = &self.marks_by_hero[hero as usize];
        let nearer = one_nearer(marks.get(dragon));
        self.neighbours(dragon)
            .into_iter()
            .find(|&near| near != NO_NODE && marks.get(near) == nearer)
            .unwrap_or(dragon)
    }

    /// Searches out from the hero to the dragon and half as many cells again, since a near dragon
    /// needs little.
    fn search(&mut self, hero: Node, dragon: Node) {
        self.queue.clear();
        self.queue.push(hero);
        self.marks[hero as usize] = 1;
        let mut visited = 0;
        let mut enough = usize::MAX;
        while visited < self.queue.len() && visited < enough {
            let node = self.queue[visited];
            visited += 1;
            if node == dragon {
                enough = visited + visited / 2 + 64;
            }
            let mark = one_farther(self.marks[node as usize]);
            for near in self.neighbours(node) {
                if near == NO_NODE {
                    break;
                }
                if self.marks[near as usize] == UNMARKED {
                    self.marks[near as usize] = mark;
                    self.queue.push(near);
                }
            }
        }
    }

    /// Moves the marks of the last search into the table for `hero`.
    fn store_marks(&mut self, hero: Node) {
        let stored = &mut self.marks_by_hero[hero as usize];
        if stored.0.is_empty() {
            stored.0 = vec![0; self.cells.len().div_ceil(4)];
            self.bytes += stored.0.len();
        }
        for &node in &self.queue {
            stored.set(node, self.marks[node as usize]);
            self.marks[node as usize] = UNMARKED;
        }
    }
}

fn find_neighbours(grid: &Grid, nodes: &[Node], cell: Cell, ties: Ties) -> [Node; 4] {
    let mut neighbours = [NO_NODE; 4];
    let mut count = 0;
    for way in ties.0 {
        let near = nodes[grid.toward(cell, way).index()];
        if near != NO_NODE {
            neighbours[count] = near;
            count += 1;
        }
    }
    neighbours
}
