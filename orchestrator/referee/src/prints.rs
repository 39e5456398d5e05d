//! What a bot printed, step by step. It is private to the bot's team, so no log has it.

use std::collections::VecDeque;
use std::io::{self, Read};

use mazearena_sandbox::Excerpt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How much is kept of one bot's prints in a match, unless the referee is told otherwise.
pub(crate) const USUAL_BYTES: usize = 64 << 10;
/// What a print costs beside its text, so that a flood of short ones is bounded too.
const BYTES_PER_PRINT: usize = 16;
/// The most JSON that packed prints may hold.
const MAX_UNPACKED_BYTES: u64 = 64 << 20;
/// How many stray lines are listed above a bot's stderr.
const LISTED_STRAYS: usize = 10;

/// What a bot printed in one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Print {
    /// The last step that the bot had been asked about. Step 0 is start-up.
    pub step: u64,
    pub text: String,
    /// Whether it is a line that came where an answer belongs, and was a fault.
    pub stray: bool,
    /// How much was printed between the print before and this one, and is not kept.
    pub cut_bytes: u64,
}

impl Print {
    fn cost(&self) -> usize {
        self.text.len() + BYTES_PER_PRINT
    }
}

/// Gathers one bot's prints. If there are too many, it keeps the first and the last.
pub(crate) struct PrintKeeper {
    first: Vec<Print>,
    last: VecDeque<Print>,
    /// What `first` and `last` may each cost.
    half_budget: usize,
    cost_of_first: usize,
    cost_of_last: usize,
}

impl PrintKeeper {
    pub fn new(budget: usize) -> PrintKeeper {
        PrintKeeper {
            first: Vec::new(),
            last: VecDeque::new(),
            half_budget: budget / 2,
            cost_of_first: 0,
            cost_of_last: 0,
        }
    }

    pub fn add(&mut self, step: u64, Excerpt { text, cut_bytes }: Excerpt) {
        self.push(Print {
            step,
            text,
            stray: false,
            cut_bytes,
        });
    }

    pub fn add_stray(&mut self, step: u64, text: String) {
        self.push(Print {
            step,
            text,
            stray: true,
            cut_bytes: 0,
        });
    }

    fn push(&mut self, print: Print) {
        if self.last.is_empty() && self.cost_of_first + print.cost() <= self.half_budget {
            self.cost_of_first += print.cost();
            self.first.push(print);
            return;
        }
        self.cost_of_last += print.cost();
        self.last.push_back(print);
        while self.cost_of_last > self.half_budget
            && self.last.len() > 1
            && let Some(dropped) = self.last.pop_front()
        {
            self.cost_of_last -= dropped.cost();
            self.last[0].cut_bytes += dropped.cut_bytes + dropped.text.len() as u64;
        }
    }

    /// All that is kept, in order.
    pub fn take(&mut self) -> Vec<Print> {
        self.first.drain(..).chain(self.last.drain(..)).collect()
    }
}

/// `text` as all that a bot printed, in one step.
pub fn at_step(step: u64, text: &str) -> Vec<Print> {
    let print = Print {
        step,
        text: text.into(),
        stray: false,
        cut_bytes: 0,
    };
    Vec::from_iter((!text.is_empty()).then_some(print))
}

/// A line for each of the first stray lines among `prints`, to go above the bot's stderr.
pub(crate) fn list_strays(prints: &[Print]) -> String {
    let strays = prints.iter().filter(|print| print.stray);
    strays
        .take(LISTED_STRAYS)
        .map(|print| format!("[step {}, stray line] {}\n", print.step, print.text))
        .collect()
}

/// Each seat's prints, compressed to be stored or sent. It is empty if no bot printed.
pub fn pack(by_seat: &[Vec<Print>]) -> io::Result<Vec<u8>> {
    if by_seat.iter().all(Vec::is_empty) {
        return Ok(Vec::new());
    }
    zstd::bulk::compress(&serde_json::to_vec(by_seat)?, 1)
}

/// The inverse of [`pack`]. It gives no seats if no bot printed.
pub fn unpack(packed: &[u8]) -> io::Result<Vec<Vec<Print>>> {
    if packed.is_empty() {
        return Ok(Vec::new());
    }
    let mut json = Vec::new();
    let decoder = zstd::Decoder::with_buffer(packed)?;
    decoder.take(MAX_UNPACKED_BYTES).read_to_end(&mut json)?;
    Ok(serde_json::from_slice(&json)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_middle_of_too_many_prints_is_cut_and_counted() {
        let mut keeper = PrintKeeper::new(1000);
        let line = "a line of 19 bytes\n";
        for step in 1..=500 {
            keeper.add(step, Excerpt::end_of(line.as_bytes()));
        }
        let prints = keeper.take();
        let steps: Vec<u64> = prints.iter().map(|print| print.step).collect();
        assert_eq!(steps, Vec::from_iter((1..=14).chain(487..=500)));
        assert_eq!(prints[14].cut_bytes, (500 - 28) * line.len() as u64);

        let by_seat = vec![Vec::new(), prints];
        assert_eq!(unpack(&pack(&by_seat).unwrap()).unwrap(), by_seat);
    }
}
