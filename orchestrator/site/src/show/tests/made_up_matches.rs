//! A dispatcher that makes results up. Like a random bot's, they differ if a match is played again.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex};

use mazearena_games::random::Random;
use mazearena_league::dispatch::{Batch, Dispatcher, FleetStatus, MatchRequest};
use mazearena_league::store::MatchId;
use mazearena_referee::bot::{SnapshotStore, Source};
use mazearena_referee::log::MemorySink;
use mazearena_referee::rules::{Rules, parse_setting};
use mazearena_referee::{MatchSpec, PlayedMatch};
use mazearena_sandbox::{Cancellation, Host};

use crate::lock::lock;

/// One real match, which the others are copies of.
static SAMPLE: LazyLock<(PlayedMatch, Vec<u8>)> = LazyLock::new(|| {
    let game = mazearena_games::find("maze").unwrap();
    let unused = Path::new("unused");
    let bot = Source::find("house:random", unused, game).unwrap().entrant;
    let rules = [parse_setting("steps=2").unwrap()].into_iter().collect();
    let spec = MatchSpec {
        game,
        rules: Rules::read(game, &rules).unwrap(),
        map: Arc::new(game.generate_map(1, 2)),
        seed: 1,
        bots: vec![bot; 2],
        has_public_log: false,
    };
    let mut log = MemorySink::default();
    let played = mazearena_referee::play(
        &Host::new(unused.into()),
        &SnapshotStore::new(unused, unused),
        &spec,
        &mut log,
        &Cancellation::default(),
    );
    (played.unwrap(), log.bytes)
});

/// Gives the scores of a match, by seat.
pub type Scorer = Box<dyn FnMut(&MatchRequest) -> Vec<i64> + Send>;

pub fn random_scores(seed: u64) -> Scorer {
    let mut random = Random::new(seed, "scores");
    Box::new(move |request| {
        let seats = 0..request.spec.bots.len().max(2);
        seats.map(|_| random.below(3) as i64).collect()
    })
}

/// What has been played, and how much more may be.
pub struct Ledger {
    pub scorer: Scorer,
    /// Once this many more have been played, `cancellation` is cancelled.
    pub allowance: usize,
    pub cancellation: Cancellation,
    pub match_count: u64,
    /// Each slot that has been played, with the bots that played it.
    played: BTreeSet<(String, String)>,
}

impl Ledger {
    pub fn new(scorer: Scorer) -> Ledger {
        Ledger {
            scorer,
            allowance: 0,
            cancellation: Cancellation::default(),
            match_count: 0,
            played: BTreeSet::new(),
        }
    }

    /// Lets the bots that have played a slot play it again.
    pub fn allow_replay(&mut self, id: &MatchId) {
        self.played.retain(|(slot, _)| *slot != slot_of(id));
    }

    fn play(&mut self, request: &MatchRequest) -> PlayedMatch {
        let bots = &request.spec.bots;
        let is_new = self
            .played
            .insert((slot_of(&request.id), format!("{bots:?}")));
        assert!(is_new, "the same bots play {} again", request.id);
        self.match_count += 1;

        let scores = (self.scorer)(request);
        let mut played = SAMPLE.0.clone();
        // The tests know a match by this, whatever becomes of its id.
        played.result.hash = self.match_count.to_string();
        played.result.players = vec![played.result.players[0].clone(); bots.len()];
        for (seat, player) in played.result.players.iter_mut().enumerate() {
            player.id = bots[seat].id.clone();
            player.name = bots[seat].name.clone();
            player.score = scores[seat].into();
            player.rank = 1 + scores.iter().filter(|&&other| other > scores[seat]).count();
        }
        played
    }
}

fn slot_of(id: &MatchId) -> String {
    format!("{} {:?}", id.cycle, id.slot)
}

pub struct MadeUpMatches(pub Arc<Mutex<Ledger>>);

impl Dispatcher for MadeUpMatches {
    fn play(&self, _: &str, batch: &dyn Batch) {
        let mut ledger = lock(&self.0);
        // Matches do not finish in the order of their ids.
        let mut order = Vec::from_iter(0..batch.size());
        Random::new(ledger.match_count, "order").shuffle(&mut order);
        for index in order {
            if ledger.allowance == 0 {
                ledger.cancellation.cancel();
                return;
            }
            ledger.allowance -= 1;
            let played = ledger.play(&batch.request(index));
            batch.deliver(index, played, SAMPLE.1.clone(), "nobody".into());
        }
    }

    fn close(&self, _: &str) {}

    fn fleet(&self) -> FleetStatus {
        FleetStatus::default()
    }
}
