//! A play of the maze, and what a step does to it.

use std::sync::Arc;

use mazearena_protocol::maze::Collision;

use super::map::Map;
use super::region::Region;
use super::rules::Rules;
use super::state::{BotState, MazeState};
use super::view::{ViewWriter, write_setup};
use crate::course::{CourseView, Perspective};
use crate::digest::Digest;
use crate::grid::{Cell, Grid, Move, Position};
use crate::map_error::MapError;
use crate::play::{Action, Effect, Play, SeatResult};
use crate::random::Random;
use crate::scene::{Board, Kind, Scene, Sprite};

/// One play of the maze.
#[derive(Clone, Debug)]
pub struct MazePlay {
    pub(super) state: MazeState,
    rules: Rules,
    views: ViewWriter,
    coin_stream: Random,
    coins_taken: u64,
    /// In solo play, where the bot stood when this coin appeared.
    route_start: Cell,
    /// In solo play, the total length of the shortest routes to the coins that have been taken.
    fewest_actions: u64,
}

impl MazePlay {
    /// Places the bots and the coin.
    ///
    /// # Errors
    /// A bot or the coin is cut off, or the map has no room for them.
    pub fn new(map: Map, rules: Rules, seed: u64, names: &[String]) -> Result<MazePlay, MapError> {
        let seats = names.len();
        let mut starts = map.start_cells();
        starts.truncate(seats);
        let region = Region::new(&map.grid, &starts, map.coin, seats)?;

        let mut coin_stream = Random::new(seed, "maze coins");
        let coin = match map.coin {
            Some(coin) if !starts.contains(&coin) => coin,
            _ => region.random_cell(&mut coin_stream, |cell| starts.contains(&cell)),
        };
        let mut start_stream = Random::new(seed, "maze starts");
        region.fill_starts(&mut starts, seats, coin, &mut start_stream);

        Ok(MazePlay {
            state: MazeState {
                region: Arc::new(region),
                bots: starts.iter().copied().map(BotState::new).collect(),
                coin,
            },
            rules,
            views: ViewWriter::new(names),
            coin_stream,
            coins_taken: 0,
            route_start: starts.first().copied().unwrap_or(coin),
            fewest_actions: 0,
        })
    }

    /// Continues the coin stream as if `coins` had already been taken.
    pub fn skip_coins(&mut self, coins: u64) {
        self.coins_taken = coins;
    }

    /// The board.
    pub fn grid(&self) -> &Grid {
        self.state.grid()
    }

    /// Where the bot in `seat` stands, or last stood.
    pub fn position(&self, seat: usize) -> Position {
        self.grid().position(self.state.bots[seat].cell)
    }

    /// Where the coin is.
    pub fn coin(&self) -> Position {
        self.grid().position(self.state.coin)
    }

    fn is_solo(&self) -> bool {
        self.state.bots.len() == 1
    }

    fn move_bot(&mut self, seat: usize, way: Move) -> Effect {
        let target = self.grid().toward(self.state.bots[seat].cell, way);
        if !self.grid().is_free(target) {
            return Effect::Blocked;
        }
        let meets_rival = self.state.is_occupied(target);
        let bot = &mut self.state.bots[seat];
        match self.rules.collision {
            Collision::Block if meets_rival => return Effect::BlockedByRival,
            Collision::Eliminate if meets_rival => {
                bot.is_live = false;
                bot.collided_at = Some(target);
            }
            _ => bot.cell = target,
        }
        Effect::Done
    }

    fn respawn_coin(&mut self) {
        if self.is_solo() {
            let shortest = self.grid().distance(self.route_start, self.state.coin);
            self.fewest_actions += u64::from(shortest.unwrap_or(0));
            self.route_start = self.state.coin;
        }
        // Each coin has its own sub-stream, so a cell that is passed over for one coin does not
        // shift the later ones.
        self.coins_taken += 1;
        self.coin_stream.restart(self.coins_taken);
        let is_taken = |cell| self.state.is_occupied(cell);
        self.state.coin = self
            .state
            .region
            .random_cell(&mut self.coin_stream, is_taken);
    }
}

impl Play for MazePlay {
    fn setup(&self, out: &mut Vec<u8>) {
        write_setup(self.grid(), self.rules.collision, out);
    }

    fn is_live(&self, seat: usize) -> bool {
        self.state.bots[seat].is_live
    }

    fn view(&self, _seat: usize, out: &mut Vec<u8>) {
        self.views.write_view(&self.state, out);
    }

    fn action(&self, reply: &str) -> Option<Action> {
        Move::from_word(reply).map(|way| way.word().into())
    }

    fn step(&mut self, order: &[usize], actions: &[Option<Action>], effects: &mut [Effect]) {
        let mut is_coin_taken = false;
        for &seat in order {
            let way = actions[seat]
                .as_deref()
                .and_then(Move::from_word)
                .unwrap_or(Move::Wait);
            if way == Move::Wait || !self.is_live(seat) {
                continue;
            }
            effects[seat] = self.move_bot(seat, way);
            let bot = &mut self.state.bots[seat];
            if !is_coin_taken && bot.cell == self.state.coin {
                bot.score += 1;
                is_coin_taken = true;
            }
        }
        if is_coin_taken {
            self.respawn_coin();
        }
    }

    fn remove(&mut self, seat: usize) {
        self.state.bots[seat].is_live = false;
    }

    fn result(&self, seat: usize) -> SeatResult {
        let bot = &self.state.bots[seat];
        // A survivor outranks any score.
        let survival = if bot.is_live { 1 } else { 0 };
        let elimination = bot.collided_at.map(|cell| {
            let position = self.grid().position(cell);
            format!("walked into a rival at {position:?}")
        });
        SeatResult {
            score: bot.score.into(),
            tie_break: None,
            merit: [survival, bot.score],
            elimination,
        }
    }

    fn fewest_actions(&self) -> Option<u64> {
        self.is_solo().then_some(self.fewest_actions)
    }

    fn ending(&self) -> Option<&'static str> {
        let bots = &self.state.bots;
        let target = self.rules.coins;
        if target > 0 && bots.iter().any(|bot| bot.score as u64 >= target) {
            return Some("coins");
        }
        let live_count = bots.iter().filter(|bot| bot.is_live).count();
        if live_count == 1 && !self.is_solo() {
            return Some("one-left");
        }
        None
    }

    fn digest(&self, digest: &mut Digest) {
        digest.add(u64::from(self.state.coin.0));
        for bot in &self.state.bots {
            let live_bit = if bot.is_live { 1 << 31 } else { 0 };
            let score_bits = (bot.score as u64) << 32;
            digest.add(score_bits | live_bit | u64::from(bot.cell.0));
        }
    }

    fn scene(&self) -> Scene {
        let seats = self.state.bots.len();
        let mut sprites = Vec::with_capacity(1 + seats);
        sprites.push(Sprite::at(Kind::Coin, self.coin()));
        // Where bots share a cell, the lowest seat is on top.
        for seat in (0..seats).rev() {
            if self.is_live(seat) {
                sprites.push(Sprite::at(Kind::Bot(seat), self.position(seat)));
            }
        }
        Scene {
            board: Board::Grid(self.state.region.grid.clone()),
            sprites,
        }
    }

    fn duplicate(&self) -> Box<dyn Play> {
        Box::new(self.clone())
    }

    fn course_view(&self) -> Option<&dyn CourseView> {
        Some(self)
    }
}

impl CourseView for MazePlay {
    fn metadata(&self, perspective: &Perspective, step: u64, out: &mut Vec<u8>) {
        self.views
            .write_metadata(&self.state, perspective, step, out);
    }
}
