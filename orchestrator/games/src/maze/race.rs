//! The maze's state, and what a step does to it.

use std::sync::Arc;

use mazearena_protocol::maze::Collision;

use super::Rules;
use super::arena::Arena;
use super::map::Map;
use super::view::Cache;
use crate::course::CourseView;
use crate::grid::{Cell, Grid, Move, Position};
use crate::random::Random;
use crate::scene::{Board, Kind, Scene, Sprite};
use crate::{Action, Digest, Effect, MapError, Play, SeatResult};

#[derive(Clone, Debug)]
pub(super) struct Runner {
    pub cell: Cell,
    pub score: i64,
    pub live: bool,
    /// Where it ran into a rival.
    collided: Option<Cell>,
}

/// One play of the maze.
#[derive(Clone, Debug)]
pub struct Race {
    pub(super) arena: Arc<Arena>,
    pub(super) rules: Rules,
    pub(super) runners: Vec<Runner>,
    pub(super) coin: Cell,
    pub(super) cache: Cache,
    coin_stream: Random,
    coins_drawn: u64,
    /// In solo play: where the way to this coin began, and the shortest ways to the coins so far.
    leg_start: Cell,
    fewest_actions: u64,
}

impl Race {
    /// Places the bots and the coin.
    ///
    /// # Errors
    /// A bot or the coin is cut off, or the map has no room for them.
    pub fn new(map: Map, rules: Rules, seed: u64, names: &[String]) -> Result<Race, MapError> {
        let arena = Arena::new(&map, names.len())?;
        let mut starts: Vec<Cell> = map
            .starts
            .iter()
            .take(names.len())
            .map(|start| start.cell)
            .collect();
        let mut coin_stream = Random::new(seed, "maze coins");
        let coin = map.coin.filter(|coin| !starts.contains(coin));
        let coin =
            coin.unwrap_or_else(|| arena.draw(&mut coin_stream, |cell| starts.contains(&cell)));
        arena.fill_starts(
            &mut starts,
            names.len(),
            coin,
            &mut Random::new(seed, "maze starts"),
        );
        Ok(Race {
            arena: Arc::new(arena),
            rules,
            runners: starts
                .iter()
                .map(|&cell| Runner {
                    cell,
                    score: 0,
                    live: true,
                    collided: None,
                })
                .collect(),
            coin,
            cache: Cache::new(names),
            coin_stream,
            coins_drawn: 0,
            leg_start: starts.first().copied().unwrap_or(coin),
            fewest_actions: 0,
        })
    }

    /// Continues the coin stream as if `coins` had already been taken.
    pub fn skip_coins(&mut self, coins: u64) {
        self.coins_drawn = coins;
    }

    /// The board.
    pub fn grid(&self) -> &Grid {
        &self.arena.grid
    }

    /// Where the bot in `seat` stands, or last stood.
    pub fn position(&self, seat: usize) -> Position {
        self.grid().position(self.runners[seat].cell)
    }

    /// Where the coin is.
    pub fn coin(&self) -> Position {
        self.grid().position(self.coin)
    }

    fn is_occupied(runners: &[Runner], cell: Cell) -> bool {
        runners
            .iter()
            .any(|runner| runner.live && runner.cell == cell)
    }

    fn advance(&mut self, seat: usize, way: Move) -> Effect {
        let target = self.grid().toward(self.runners[seat].cell, way);
        if !self.grid().is_free(target) {
            return Effect::Blocked;
        }
        let meets_rival = Race::is_occupied(&self.runners, target);
        let runner = &mut self.runners[seat];
        match self.rules.collision {
            Collision::Block if meets_rival => return Effect::BlockedByRival,
            Collision::Eliminate if meets_rival => {
                (runner.live, runner.collided) = (false, Some(target))
            }
            _ => runner.cell = target,
        }
        Effect::Done
    }

    /// Each coin has its own sub-stream, so a cell passed over for one coin does not shift the later ones.
    fn respawn_coin(&mut self) {
        if self.runners.len() == 1 {
            self.fewest_actions +=
                u64::from(self.grid().distance(self.leg_start, self.coin).unwrap_or(0));
            self.leg_start = self.coin;
        }
        self.coins_drawn += 1;
        self.coin_stream.restart(self.coins_drawn);
        self.coin = self.arena.draw(&mut self.coin_stream, |cell| {
            Race::is_occupied(&self.runners, cell)
        });
    }
}

impl Play for Race {
    fn setup(&self, out: &mut Vec<u8>) {
        self.write_setup(out);
    }

    fn view(&self, _seat: usize, out: &mut Vec<u8>) {
        self.write_view(out);
    }

    fn action(&self, reply: &str) -> Option<Action> {
        Move::from_word(reply).map(|way| way.word().into())
    }

    fn step(&mut self, order: &[usize], actions: &[Option<Action>], effects: &mut [Effect]) {
        let mut taken = false;
        for &seat in order {
            let way = actions[seat]
                .as_deref()
                .and_then(Move::from_word)
                .unwrap_or(Move::Wait);
            if way == Move::Wait || !self.runners[seat].live {
                continue;
            }
            effects[seat] = self.advance(seat, way);
            if !taken && self.runners[seat].cell == self.coin {
                self.runners[seat].score += 1;
                taken = true;
            }
        }
        if taken {
            self.respawn_coin();
        }
    }

    fn remove(&mut self, seat: usize) {
        self.runners[seat].live = false;
    }

    fn is_live(&self, seat: usize) -> bool {
        self.runners[seat].live
    }

    fn result(&self, seat: usize) -> SeatResult {
        let runner = &self.runners[seat];
        let collision = runner.collided.map(|cell| self.grid().position(cell));
        SeatResult {
            score: runner.score,
            tie_break: None,
            merit: [i64::from(runner.live), runner.score],
            elimination: collision.map(|position| format!("walked into a rival at {position:?}")),
        }
    }

    fn ending(&self) -> Option<&'static str> {
        let live = self.runners.iter().filter(|runner| runner.live).count();
        if self.rules.coins > 0
            && self
                .runners
                .iter()
                .any(|runner| runner.score as u64 >= self.rules.coins)
        {
            Some("coins")
        } else {
            (live == 1 && self.runners.len() > 1).then_some("one-left")
        }
    }

    fn fewest_actions(&self) -> Option<u64> {
        (self.runners.len() == 1).then_some(self.fewest_actions)
    }

    fn digest(&self, digest: &mut Digest) {
        digest.add(u64::from(self.coin.0));
        for runner in &self.runners {
            digest.add(
                u64::from(runner.cell.0)
                    | u64::from(runner.live) << 31
                    | (runner.score as u64) << 32,
            );
        }
    }

    fn scene(&self) -> Scene {
        let live = (0..self.runners.len())
            .rev()
            .filter(|&seat| self.runners[seat].live);
        let bots = live.map(|seat| Sprite::at(Kind::Bot(seat), self.position(seat)));
        let coin = Sprite::at(Kind::Coin, self.coin());
        Scene {
            board: Board::Grid(self.arena.grid.clone()),
            sprites: [coin].into_iter().chain(bots).collect(),
        }
    }

    fn duplicate(&self) -> Box<dyn Play> {
        Box::new(self.clone())
    }

    fn course_view(&self) -> Option<&dyn CourseView> {
        Some(self)
    }
}
