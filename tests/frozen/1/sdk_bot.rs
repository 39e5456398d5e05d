//! A bot that uses all that the Rust SDK had at its first release.

use mazearena_protocol::maze::{Action, Collision, Position, Runner, Setup, Status, View};
use mazearena_protocol::{Bot, End, Last, PROTOCOL_VERSION, Start, Step};

pub struct Frozen {
    seat: usize,
}

impl Bot for Frozen {
    type Setup = Setup;
    type View = View;
    type Action = Action;

    fn start(Start { protocol, game, you, seed, setup, .. }: Start<Setup>) -> Frozen {
        let Setup { width, height, obstacles, collision, .. } = setup;
        assert_eq!((protocol, game.as_str(), seed), (PROTOCOL_VERSION, "maze", 91u64));
        assert_eq!((width, height, obstacles, collision), (3u32, 2u32, vec![[0u32, 1]], Collision::Block));
        Frozen { seat: you }
    }

    fn step(&mut self, Step { step, time_ms, view, last, .. }: Step<View>) -> Action {
        let (Runner { name, pos, status, score, .. }, coin): (&Runner, Position) = (&view.bots[self.seat], view.coin);
        assert_eq!((name.as_str(), *status, *score, time_ms), ("a", Status::Move, 0i64, 1000u64));
        match last {
            Some(Last { charged_ms, late: false, .. }) if charged_ms < 1.0f64 && step == 2u64 => Action::Wait,
            _ => Action::from_word(Action::MOVES[usize::from(coin[1] < pos[1])].word()).unwrap(),
        }
    }

    fn end(&mut self, End { rank, score, .. }: End) {
        assert_eq!((rank, score), (1usize, 0i64));
    }
}

mazearena_protocol::export!(Frozen);
