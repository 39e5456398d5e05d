//! What the referee does for games unlike the built-in ones: a game with turns, whose rules have
//! changed since an old log was written.

use std::path::Path;
use std::sync::Arc;

use mazearena_games::rules::{RuleError, Table};
use mazearena_games::scene::Scene;
use mazearena_games::{
    Action, Description, Digest, Effect, Game, MapError, Opening, Play, Registry, SeatResult,
};
use mazearena_referee::bot::{SnapshotStore, Source};
use mazearena_referee::log::{MemorySink, Reader, Verification, verify};
use mazearena_referee::rules::Rules;
use mazearena_referee::{MatchSpec, play};
use mazearena_sandbox::{Cancellation, Host};
use mazearena_text::BadInput;
use serde_json::Value;

/// The maze with its seats taking turns, and `points` for each turn taken. It keeps the maze's name
/// and messages, so that the maze's house bots can play it.
struct TurnMaze {
    description: Description,
    points: i64,
}

const fn turn_maze(rules_version: u32, points: i64) -> TurnMaze {
    let description = Description {
        name: "maze",
        rules_version,
        seats: 2..=2,
        default_steps: 6,
        protocols: &[],
        map_forms: &[],
        ranks_by_time: false,
        tie_break: None,
    };
    TurnMaze {
        description,
        points,
    }
}

static VERSION_1: TurnMaze = turn_maze(1, 1);
static VERSION_2: TurnMaze = turn_maze(2, 10);
static WITH_RETIRED: Registry = Registry {
    current: &[&VERSION_2],
    retired: &[&VERSION_1],
};

fn maze() -> &'static dyn Game {
    mazearena_games::find("maze").unwrap()
}

impl Game for TurnMaze {
    fn description(&self) -> &Description {
        &self.description
    }

    fn rules(&self, given: &Table) -> Result<Table, RuleError> {
        maze().rules(given)
    }

    fn read_map(&self, text: &str) -> Result<Value, MapError> {
        maze().read_map(text)
    }

    fn generate_map(&self, seed: u64, seats: usize) -> Value {
        maze().generate_map(seed, seats)
    }

    fn start(&self, opening: Opening<'_>) -> Result<Box<dyn Play>, MapError> {
        Ok(Box::new(Turns {
            maze: maze().start(opening)?,
            points: self.points,
            turn: 0,
            scores: [0, 0],
        }))
    }
}

struct Turns {
    maze: Box<dyn Play>,
    points: i64,
    turn: usize,
    scores: [i64; 2],
}

impl Play for Turns {
    fn setup(&self, out: &mut Vec<u8>) {
        self.maze.setup(out);
    }

    fn is_live(&self, seat: usize) -> bool {
        self.maze.is_live(seat)
    }

    fn is_to_move(&self, seat: usize) -> bool {
        seat == self.turn && self.is_live(seat)
    }

    fn view(&self, seat: usize, out: &mut Vec<u8>) {
        assert_eq!(seat, self.turn, "a seat was asked out of turn");
        self.maze.view(seat, out);
    }

    fn action(&self, reply: &str) -> Option<Action> {
        self.maze.action(reply)
    }

    fn step(&mut self, order: &[usize], actions: &[Option<Action>], effects: &mut [Effect]) {
        assert_eq!(order, [self.turn]);
        self.maze.step(order, actions, effects);
        self.scores[self.turn] += self.points;
        self.turn = 1 - self.turn;
    }

    fn remove(&mut self, seat: usize) {
        self.maze.remove(seat);
    }

    fn result(&self, seat: usize) -> SeatResult {
        SeatResult {
            score: self.scores[seat].into(),
            ..SeatResult::default()
        }
    }

    fn ending(&self) -> Option<&'static str> {
        None
    }

    fn digest(&self, digest: &mut Digest) {
        self.maze.digest(digest);
        digest.add(self.scores[0] as u64);
    }

    fn scene(&self) -> Scene {
        self.maze.scene()
    }

    fn duplicate(&self) -> Box<dyn Play> {
        Box::new(Turns {
            maze: self.maze.duplicate(),
            ..*self
        })
    }
}

fn spec(game: &'static dyn Game) -> MatchSpec {
    let bot = Source::find("house:shortest", Path::new(""), game)
        .unwrap()
        .entrant;
    MatchSpec {
        game,
        rules: Rules::read(game, &Table::new()).unwrap(),
        map: Arc::new(game.generate_map(1, 2)),
        seed: 1,
        bots: vec![bot; 2],
        has_public_log: false,
    }
}

fn log_of(spec: &MatchSpec) -> String {
    let unused = Path::new("unused");
    let host = Host::new(unused.into());
    let snapshots = SnapshotStore::new(unused, unused);
    let mut log = MemorySink::default();
    play(&host, &snapshots, spec, &mut log, &Cancellation::default()).unwrap();
    String::from_utf8(zstd::decode_all(&log.bytes[..]).unwrap()).unwrap()
}

fn verify_with(games: Registry, log: &str) -> Result<Verification, BadInput> {
    verify(Reader::new(Path::new("the log"), log.as_bytes())?.with_games(games))
}

#[track_caller]
fn sound(verdict: Result<Verification, BadInput>) -> Vec<(u64, i64)> {
    let Ok(Verification::Sound(result)) = verdict else {
        panic!("{verdict:?}")
    };
    result
        .players
        .iter()
        .map(|player| (player.actions, player.score.rounded()))
        .collect()
}

#[test]
fn a_log_plays_out_by_the_rules_that_it_was_played_by() {
    let old = log_of(&spec(&VERSION_1));
    let new = log_of(&spec(WITH_RETIRED.find("maze").unwrap()));
    assert_eq!(sound(verify_with(WITH_RETIRED, &old)), [(3, 3), (3, 3)]);
    assert_eq!(sound(verify_with(WITH_RETIRED, &new)), [(3, 30), (3, 30)]);

    let relabelled = old.replace(r#""rules_version":1"#, r#""rules_version":2"#);
    assert!(matches!(
        verify_with(WITH_RETIRED, &relabelled),
        Ok(Verification::Departs(_))
    ));

    let without_retired = Registry {
        retired: &[],
        ..WITH_RETIRED
    };
    let refusal = verify_with(without_retired, &old).unwrap_err().0;
    assert!(
        refusal.ends_with("version 1 of the maze rules, and this build has 2"),
        "{refusal}"
    );
}

#[test]
fn a_log_in_which_a_seat_acts_out_of_turn_departs() {
    let log =
        log_of(&spec(&VERSION_2)).replacen(r#""actions":[null,""#, r#""actions":["wait",""#, 1);
    let verdict = verify_with(WITH_RETIRED, &log);
    let Ok(Verification::Departs(place)) = &verdict else {
        panic!("{verdict:?}")
    };
    assert!(
        place.contains("step 2") && place.ends_with("no part in"),
        "{place}"
    );
}

#[test]
fn a_spec_survives_serialisation_unless_its_rules_are_unknown() {
    let original = spec(maze());
    let json = serde_json::to_string(&original).unwrap();
    let copy: MatchSpec = serde_json::from_str(&json).unwrap();
    let header = |spec| log_of(spec).lines().next().unwrap().to_owned();
    assert_eq!(header(&copy), header(&original));

    let later = serde_json::to_string(&spec(&VERSION_2)).unwrap();
    let refusal = serde_json::from_str::<MatchSpec>(&later)
        .err()
        .unwrap()
        .to_string();
    assert!(refusal.contains("version 2 of the maze rules"), "{refusal}");
}
