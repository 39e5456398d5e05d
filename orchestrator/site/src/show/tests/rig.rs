//! One event with its show, which a test moves on by hand.

use std::fs;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use mazearena_games::json::tree;
use mazearena_league::event::Event;
use mazearena_league::ruling::{Ruling, is_start_requested, preview, rule};
use mazearena_league::standings::Standings;
use mazearena_league::store::{
    Audience, IdentifiedRequest, MatchFilter, MatchSummary, Store, StoredEvent,
};
use mazearena_league::{Arena, CycleStop, Error, Result};
use mazearena_sandbox::{Cancellation, Host};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::made_up_matches::{Ledger, MadeUpMatches, Scorer};
use crate::lock::lock;
use crate::show::{Show, ShowCommand, ShowPhase, ShowState};

const EVENT: &str = "cup";
const MAP: &str = "*****\n*A B*\n* o *\n*****\n";
/// The bot that every team enters with.
pub const OWN_BOT: &str = "house:random";

static HOST: LazyLock<Arc<Host>> = LazyLock::new(|| Arc::new(Host::new("unused".into())));

pub struct Rig {
    pub ledger: Arc<Mutex<Ledger>>,
    pub organiser: Store,
    pub public: Store,
    show: Show,
    arena: Arena,
    file: Event,
    event: StoredEvent,
    _folder: TempDir,
}

/// In memory if the machine allows, since every transaction waits for the disk.
fn scratch_folder() -> TempDir {
    let in_memory = tempfile::tempdir_in("/dev/shm");
    in_memory.or_else(|_| tempfile::tempdir()).unwrap()
}

impl Rig {
    /// An event that has started, and has played nothing. Its teams are t1, t2 and so on.
    pub fn new(settings: &str, teams: usize, scorer: Scorer) -> Rig {
        let folder = scratch_folder();
        let mut text = format!("maps = ['map.txt']\npairs = 1\n{settings}\n[teams]\n");
        for team in 1..=teams {
            text += &format!("t{team} = {{ bot = '{OWN_BOT}', name = 'Team {team}' }}\n");
        }
        let path = folder.path().join("cup.toml");
        fs::write(&path, text).unwrap();
        fs::write(folder.path().join("map.txt"), MAP).unwrap();
        let file = Event::load(&path, &|name, _, _| panic!("{name} is not built in")).unwrap();

        let ledger = Arc::new(Mutex::new(Ledger::new(scorer)));
        let data = folder.path().join("data");
        let arena = Arena::own(&data, HOST.clone(), Cancellation::default()).unwrap();
        let dispatcher = Box::new(MadeUpMatches(ledger.clone()));
        let arena = arena.dispatching(dispatcher).unwrap();
        let organiser = arena.store().unwrap();
        organiser.register(&file).unwrap();
        arena.begin_cycle(&organiser, &file, None).unwrap();
        Rig {
            ledger,
            public: arena.store().unwrap().seen_by(Audience::Public),
            event: organiser.event(None).unwrap(),
            organiser,
            show: Show::new(EVENT),
            arena,
            file,
            _folder: folder,
        }
    }

    /// Plays so many matches out of sight, or fewer if no more can be played.
    pub fn play(&mut self, matches: usize) {
        self.arena.cancellation = Cancellation::default();
        {
            let mut ledger = lock(&self.ledger);
            ledger.allowance = matches;
            ledger.cancellation = self.arena.cancellation.clone();
        }
        while let Some(cycle) = self.organiser.open_cycle(EVENT).unwrap() {
            let stop = self
                .arena
                .play_cycle(&self.organiser, &self.file, cycle, &mut |_| {});
            if stop.unwrap() != CycleStop::Finished {
                return;
            }
        }
    }

    pub fn play_all(&mut self) {
        self.play(usize::MAX);
    }

    /// Starts a further cycle if a ruling has asked for one and none is under way.
    pub fn start_if_requested(&mut self) {
        let store = &self.organiser;
        let is_idle = store.open_cycle(EVENT).unwrap().is_none();
        if is_idle && is_start_requested(store, EVENT).unwrap() {
            self.arena.cancellation = Cancellation::default();
            self.arena.begin_cycle(store, &self.file, None).unwrap();
        }
    }

    /// All that a daemon keeps in memory of a show is lost.
    pub fn restart(&mut self) {
        self.show = Show::new(EVENT);
    }

    pub fn try_rule(&self, ruling: &Ruling, request: Option<&IdentifiedRequest>) -> Result<String> {
        let outcome = rule(&self.organiser, &self.event, ruling, "a test", request)?;
        if let Ruling::Replay(id) = ruling {
            lock(&self.ledger).allow_replay(id);
        }
        Ok(outcome)
    }

    pub fn rule(&self, ruling: &Ruling) -> String {
        self.try_rule(ruling, None).unwrap()
    }

    pub fn preview(&self, ruling: &Ruling) -> Result<String> {
        preview(&self.organiser, &self.event, ruling)
    }

    pub fn request(&mut self, command: ShowCommand, request: Option<&IdentifiedRequest>) {
        self.show.apply(&self.organiser, command, request).unwrap();
    }

    pub fn direct(&mut self, command: ShowCommand) -> ShowState {
        self.request(command, None);
        self.show.state()
    }

    pub fn let_time_pass(&mut self, seconds: u64) {
        let elapsed = Duration::from_secs(seconds);
        self.show.advance(&self.organiser, elapsed).unwrap();
    }

    /// What a screen would be sent now.
    pub fn scene(&mut self) -> ShowState {
        self.show.follow_rulings(&self.public).unwrap();
        self.show.state()
    }

    /// Plays, releases and skips until the podium is up.
    pub fn finish(&mut self) {
        for _ in 0..100 {
            self.play_all();
            match self.direct(ShowCommand::SkipRound).phase {
                ShowPhase::Winner => return,
                ShowPhase::Held => _ = self.rule(&Ruling::Release),
                _ => {}
            }
        }
        panic!("the show does not end: {:?}", self.scene());
    }

    pub fn standings(&self, store: &Store) -> Standings {
        Standings::of(store, &self.event).unwrap()
    }

    /// The standings that the projector draws its bracket and its podium from.
    pub fn projected_standings(&self) -> Standings {
        self.standings(&self.arena.store().unwrap().seen_by(Audience::Projector))
    }

    /// Void ones too.
    pub fn matches(&self, store: &Store) -> Vec<MatchSummary> {
        let filter = MatchFilter {
            with_void: true,
            ..MatchFilter::default()
        };
        let mut matches = Vec::new();
        let listed = store.each_match::<Error>(EVENT, &filter, |summary| {
            matches.push(summary);
            Ok(true)
        });
        listed.unwrap();
        matches
    }

    /// The matches of the latest cycle that count.
    pub fn counted_matches(&self, store: &Store) -> Vec<MatchSummary> {
        let latest = store.last_cycle(EVENT).unwrap();
        let mut matches = self.matches(store);
        matches.retain(|listed| listed.void.is_none() && listed.cycle == latest);
        matches
    }

    /// The standings and the matches that count.
    pub fn results(&self, store: &Store) -> Value {
        json!([self.standings(store), self.counted_matches(store)])
    }

    /// The standings and every match.
    pub fn everything(&self, store: &Store) -> Value {
        json!([self.standings(store), self.matches(store)])
    }

    pub fn history(&self) -> Value {
        tree(self.organiser.history(EVENT).unwrap())
    }
}
