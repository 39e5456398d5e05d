//! An organiser who does anything, at any moment.

use std::collections::BTreeSet;

use mazearena_games::json::tree;
use mazearena_games::random::Random;
use mazearena_league::Error;
use mazearena_league::format::{BracketSection, Slot, TeamStatus};
use mazearena_league::ruling::Ruling;
use mazearena_league::show::{NextInShow, ShowProgress};
use mazearena_league::store::{IdentifiedRequest, MatchId, MatchSummary};

use super::made_up_matches::random_scores;
use super::rig::{OWN_BOT, Rig};
use crate::show::{ShowCommand, ShowPhase};

/// For each of the seven formats, which makes over 2,000 staged events.
const EVENTS_PER_FORMAT: u64 = 286;
const UNSTAGED_EVENTS: u64 = 30;
/// Tables play more matches, so only one seed in this many is tried. It is odd, so that the seats
/// still take turns.
const TABLE_STRIDE: usize = 3;
const ACTIONS_PER_EVENT: usize = 12;
/// How many more teams than seats an event may have.
const MAX_SPARE_TEAMS: usize = 5;

const COMMANDS: [ShowCommand; 9] = [
    ShowCommand::Start,
    ShowCommand::Pause,
    ShowCommand::Skip,
    ShowCommand::Skip,
    ShowCommand::SkipSeries,
    ShowCommand::SkipSeries,
    ShowCommand::SkipRound,
    ShowCommand::SkipRound,
    ShowCommand::Rewind,
];

struct Model {
    rig: Rig,
    random: Random,
    teams: usize,
    is_staged: bool,
    /// The hashes of the matches that the room has been told of since the last rewind.
    announced: BTreeSet<String>,
    /// The ids that have ever been public.
    known_ids: BTreeSet<String>,
    /// The slots in which the organiser has ruled on a match.
    ruled_slots: BTreeSet<Slot>,
    substituted: BTreeSet<String>,
    request_count: u32,
}

/// Says which event it was, if a check fails.
struct Case(String);

impl Drop for Case {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("in {}", self.0);
        }
    }
}

fn try_format(format: &str, own_keys: &str) {
    try_with_seats(format, own_keys, 1, |_| 2);
}

/// With three seats and with four in turn.
fn try_tables(format: &str, own_keys: &str) {
    try_with_seats(format, own_keys, TABLE_STRIDE, |seed| 3 + seed as usize % 2);
}

fn try_with_seats(format: &str, own_keys: &str, stride: usize, seats_for_seed: fn(u64) -> usize) {
    for seed in (0..EVENTS_PER_FORMAT + UNSTAGED_EVENTS).step_by(stride) {
        let _case = Case(format!("the {format} of seed {seed}"));
        let mut random = Random::new(seed, format);
        let seats = seats_for_seed(seed);
        let teams = seats + random.below(MAX_SPARE_TEAMS + 1);
        let is_staged = seed < EVENTS_PER_FORMAT;
        let hold = random.below(6) == 0;
        let mut settings =
            format!("format = '{format}'\n{own_keys}\nstaged = {is_staged}\nhold = {hold}");
        if seats > 2 {
            settings += &format!("\nseats = {seats}");
        }
        let mut model = Model {
            rig: Rig::new(&settings, teams, random_scores(seed)),
            random,
            teams,
            is_staged,
            announced: BTreeSet::new(),
            known_ids: BTreeSet::new(),
            ruled_slots: BTreeSet::new(),
            substituted: BTreeSet::new(),
            request_count: 0,
        };
        for _ in 0..ACTIONS_PER_EVENT {
            model.play_ahead();
            model.act();
        }
        model.check_ending();
    }
}

impl Model {
    fn act(&mut self) {
        match self.random.below(20) {
            0..=7 => self.direct_show(),
            8..=9 => {
                self.rig.let_time_pass(10);
                self.observe(|_, _| false);
            }
            10..=14 => self.make_ruling(),
            15..=17 => self.rule_and_undo(),
            18 => {
                self.rig.restart();
                self.observe(|_, _| false);
            }
            _ => self.start_again(),
        }
    }

    /// Whatever is played out of sight, nothing public changes.
    fn play_ahead(&mut self) {
        let matches = [0, 1, 3, usize::MAX, usize::MAX][self.random.below(5)];
        if self.rig.organiser.open_cycle("cup").unwrap().is_none() {
            return;
        }
        let before = self.rig.everything(&self.rig.public);
        self.rig.play(matches);
        if self.is_staged {
            assert_eq!(self.rig.everything(&self.rig.public), before);
        }
    }

    fn new_request(&mut self) -> IdentifiedRequest {
        self.request_count += 1;
        IdentifiedRequest {
            id: self.request_count.to_string(),
            content: String::new(),
        }
    }

    /// Whether to send a request again. The daemon may have been restarted in between.
    fn wants_repeat(&mut self) -> bool {
        let choice = self.random.below(8);
        if choice == 0 {
            self.rig.restart();
        }
        choice <= 1
    }

    fn direct_show(&mut self) {
        let command = COMMANDS[self.random.below(COMMANDS.len())];
        let request = self.new_request();
        self.rig.request(command, Some(&request));
        if matches!(command, ShowCommand::Rewind) {
            self.announced.clear();
        }
        self.observe(|on_screen, other| match command {
            ShowCommand::SkipSeries => on_screen.slot.is_in_pairing_with(other.slot),
            ShowCommand::SkipRound => on_screen.slot.round == other.slot.round,
            _ => false,
        });
        if self.wants_repeat() {
            let scene = self.rig.scene();
            self.rig.request(command, Some(&request));
            assert_eq!(self.rig.scene(), scene);
            self.observe(|_, _| false);
        }
    }

    fn any_team(&mut self) -> String {
        format!("t{}", 1 + self.random.below(self.teams))
    }

    /// Often the one on the screen.
    fn any_match(&mut self, among: &[MatchSummary]) -> Option<MatchId> {
        if let Some(id) = self.rig.scene().match_id
            && among.iter().any(|listed| listed.id == id)
            && self.random.below(3) == 0
        {
            return id.parse().ok();
        }
        let listed = among.get(self.random.below(among.len().max(1)))?;
        listed.id.parse().ok()
    }

    fn any_ruling(&mut self) -> Option<Ruling> {
        let team = self.any_team();
        let mut matches = self.rig.matches(&self.rig.organiser);
        Some(match self.random.below(9) {
            0 => Ruling::Void(self.any_match(&matches)?),
            1 | 2 => Ruling::Replay(self.any_match(&matches)?),
            3 => {
                matches.retain(|listed| listed.void.is_some());
                Ruling::Unvoid(self.any_match(&matches)?)
            }
            4 => Ruling::SetStatus(team, TeamStatus::Withdrawn),
            5 => Ruling::SetStatus(team, TeamStatus::Disqualified),
            6 => {
                let rows = self.rig.standings(&self.rig.organiser).standings;
                let out = rows.iter().find(|row| row.status != TeamStatus::Active)?;
                Ruling::SetStatus(out.id.clone(), TeamStatus::Active)
            }
            7 => {
                self.substituted.insert(team.clone());
                substitute(&team, ["house:shortest", OWN_BOT][self.random.below(2)])
            }
            _ => Ruling::Release,
        })
    }

    /// Returns the outcome, unless the ruling is refused.
    fn attempt(&mut self, ruling: &Ruling, request: Option<&IdentifiedRequest>) -> Option<String> {
        let outcome = match self.rig.try_rule(ruling, request) {
            Ok(outcome) => outcome,
            Err(Error::Organiser(_)) => return None,
            Err(error) => panic!("{error}"),
        };
        self.ruled_slots.extend(ruling.match_id().map(|id| id.slot));
        self.observe(|_, _| false);
        Some(outcome)
    }

    fn make_ruling(&mut self) {
        let Some(ruling) = self.any_ruling() else {
            return;
        };
        let history = self.rig.history();
        let preview = self.rig.preview(&ruling).ok();
        assert_eq!(self.rig.history(), history);

        let request = self.new_request();
        let outcome = self.attempt(&ruling, Some(&request));
        assert_eq!(
            preview.as_deref().map(effect_in),
            outcome.as_deref().map(effect_in)
        );
        if outcome.is_some() && self.wants_repeat() {
            let history = self.rig.history();
            assert_eq!(self.attempt(&ruling, Some(&request)), outcome);
            assert_eq!(self.rig.history(), history);
        }
    }

    /// A ruling that is in order, with the one that undoes it.
    fn undoable_ruling(&mut self) -> Option<[Ruling; 2]> {
        let team = self.any_team();
        let rows = self.rig.standings(&self.rig.organiser).standings;
        rows.iter()
            .find(|row| row.id == team && row.status == TeamStatus::Active)?;
        // Such a team can't play a match again, for a replay or against a substitute.
        let has_any_withdrawn = rows.iter().any(|row| row.status == TeamStatus::Withdrawn);
        let reinstate = Ruling::SetStatus(team.clone(), TeamStatus::Active);
        let counted = self.rig.counted_matches(&self.rig.organiser);
        let id = self.any_match(&counted)?;
        Some(match self.random.below(5) {
            0 => [Ruling::Void(id.clone()), Ruling::Unvoid(id)],
            1 if !has_any_withdrawn => [Ruling::Replay(id.clone()), Ruling::Unvoid(id)],
            2 => [Ruling::SetStatus(team, TeamStatus::Withdrawn), reinstate],
            3 if !self.substituted.contains(&team) && !has_any_withdrawn => [
                substitute(&team, "house:sloppy"),
                substitute(&team, OWN_BOT),
            ],
            _ => [Ruling::SetStatus(team, TeamStatus::Disqualified), reinstate],
        })
    }

    fn rule_and_undo(&mut self) {
        self.rig.play_all();
        // While a round is held, a ruling can let matches be played that would have waited.
        if self.rig.organiser.open_cycle("cup").unwrap().is_some() {
            return;
        }
        let Some([ruling, undo]) = self.undoable_ruling() else {
            return;
        };
        let results = self.rig.results(&self.rig.organiser);
        let public_results = self.rig.results(&self.rig.public);
        let announced = self.announced.len();
        self.attempt(&ruling, None).unwrap();
        self.play_ahead();
        self.attempt(&undo, None).unwrap();
        assert_eq!(self.rig.results(&self.rig.organiser), results, "{ruling:?}");
        // A match that is made void on the screen is thereby announced.
        if self.announced.len() == announced {
            assert_eq!(
                self.rig.results(&self.rig.public),
                public_results,
                "{ruling:?}"
            );
        }
    }

    fn start_again(&mut self) {
        self.rig.rule(&Ruling::Start);
        self.rig.start_if_requested();
        self.observe(|_, _| false);
    }

    /// Checks the screen and what is public. `is_skipped` says whether a match goes with the one on
    /// the screen, and may have been revealed together with it.
    fn observe(&mut self, is_skipped: impl Fn(&MatchId, &MatchId) -> bool) {
        let scene = self.rig.scene();
        let whole = self.rig.matches(&self.rig.organiser);
        let on_screen = whole
            .iter()
            .find(|listed| Some(&listed.id) == scene.match_id.as_ref());
        if let Some(bout) = &scene.bout
            && !scene.void
        {
            let on_screen = on_screen.unwrap();
            let sides = BTreeSet::from_iter(bout.sides.iter().map(|side| &side.id));
            let players = on_screen.result.players.iter().map(|player| &player.id);
            assert_eq!(sides, players.collect());
            assert!(scene.phase == ShowPhase::Result || on_screen.void.is_none());
        }
        let progress = ShowProgress::of(&self.rig.organiser, "cup")
            .unwrap()
            .unwrap();
        let is_over = progress.next().unwrap() == NextInShow::End;
        assert_eq!(self.rig.organiser.has_more_to_show("cup"), Ok(!is_over));
        assert!(is_over || scene.phase != ShowPhase::Winner);
        if !self.is_staged {
            return;
        }
        let result_on_screen = scene.match_id.filter(|_| scene.phase == ShowPhase::Result);
        let result_on_screen: Option<MatchId> = result_on_screen.map(|id| id.parse().unwrap());
        for listed in self.rig.matches(&self.rig.public) {
            let id: MatchId = listed.id.parse().unwrap();
            if self.announced.insert(listed.result.hash) {
                let on_screen = result_on_screen.as_ref().expect("a result has got out");
                assert!(
                    id == *on_screen || is_skipped(on_screen, &id),
                    "{id} has got out"
                );
            }
            self.check_id_hides_other_takes(&id);
            self.known_ids.insert(listed.id);
        }
    }

    /// A second take would tell the audience that there had been a first.
    fn check_id_hides_other_takes(&self, id: &MatchId) {
        if self.ruled_slots.contains(&id.slot) {
            return;
        }
        for take in 1..id.take {
            let earlier = MatchId { take, ..id.clone() }.to_string();
            assert!(
                self.known_ids.contains(&earlier),
                "{id} gives away {earlier}"
            );
        }
    }

    fn check_ending(&mut self) {
        self.rig.finish();
        let rig = &self.rig;
        let standings = rig.standings(&rig.organiser);
        assert!(standings.finished);
        assert_eq!(tree(rig.projected_standings()), tree(&standings));
        assert_eq!(rig.results(&rig.public), rig.results(&rig.organiser));

        let mut bracket = standings.bracket.iter();
        let last = bracket.rfind(|series| series.section == BracketSection::Main);
        let is_anyone_left = standings.standings[0].status != TeamStatus::Disqualified;
        if let Some(last) = last
            && is_anyone_left
        {
            assert_eq!(standings.winners, Vec::from_iter(last.winner.clone()));
        }
        if let Some(last) = standings.table_rounds.last()
            && let [first, ..] = &last.tables[0].teams[..]
            && standings
                .standings
                .iter()
                .any(|row| row.id == first.id && row.status != TeamStatus::Disqualified)
        {
            assert_eq!(standings.winners, [first.id.as_str()]);
        }
    }
}

fn substitute(team: &str, bot: &str) -> Ruling {
    Ruling::Substitute {
        team: team.into(),
        bot: bot.into(),
    }
}

/// The part of a ruling's description that says what it does to the matches.
fn effect_in(text: &str) -> Option<&str> {
    let start = ["That changes", "The ruling", "It restores"]
        .into_iter()
        .find_map(|words| text.find(words))?;
    Some(&text[start..])
}

#[test]
fn a_round_robin_survives_any_organiser() {
    try_format("round-robin", "");
}

#[test]
fn a_swiss_survives_any_organiser() {
    try_format("swiss", "");
}

#[test]
fn a_knockout_survives_any_organiser() {
    try_format("knockout", "third_place = true\nextra_pairs = 1");
}

#[test]
fn a_double_knockout_survives_any_organiser() {
    try_format("double-knockout", "extra_pairs = 1");
}

#[test]
fn groups_survive_any_organiser() {
    try_format("groups-knockout", "groups = 2\nextra_pairs = 1");
}

#[test]
fn a_gauntlet_survives_any_organiser() {
    try_format("gauntlet", "");
}

#[test]
fn a_time_trial_survives_any_organiser() {
    try_format("time-trial", "");
}

#[test]
fn a_round_robin_of_tables_survives_any_organiser() {
    try_tables("round-robin", "");
}

#[test]
fn a_swiss_of_tables_survives_any_organiser() {
    try_tables("swiss", "rounds = 3");
}

#[test]
fn a_knockout_of_tables_survives_any_organiser() {
    try_tables("knockout", "extra_pairs = 1");
}
