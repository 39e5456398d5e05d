//! Plays and records a team's practice.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use mazearena_league::event::Event;
use mazearena_league::store::{Practice, PracticeSeries, PracticeSetting, SeriesScore};
use mazearena_league::{Arena, Error, Result};
use mazearena_referee::bot::Entrant;
use mazearena_referee::log::{MatchResult, MemorySink};
use mazearena_referee::rules::Rules;
use mazearena_referee::{Failure, MatchSpec, PlayedMatch};
use mazearena_sandbox::HostFault;

use super::plan::{Plan, PlannedMatch, PracticeRequest};
use super::players::Players;
use crate::grading::{Sample, SeedResult, by_seed, value_of};
use crate::stage::{OnStage, Stage};

/// The longest that a practice match plays.
const MAX_DURATION: Duration = Duration::from_secs(60);
/// A series begins no new pair once it has played for this long.
const MAX_SERIES_TIME: Duration = Duration::from_secs(120);
/// Far more is kept than of an event's match, since a team has only a few of these.
const PRINT_BYTES: usize = 1 << 20;

/// Plays what `team` has asked for, and records each match as it ends. Returns the last.
pub fn practise(
    arena: &Arena,
    event: &Event,
    team: &str,
    request: &PracticeRequest,
    on_stage: OnStage<'_>,
) -> Result<Practice> {
    let players = Players { arena, event, team };
    let (bot, upload) = players.own(request.upload)?;
    let plan = Plan::of(request, &players)?;
    let session = Session {
        arena,
        event,
        rules: within_duration(event, MAX_DURATION)?,
        bot,
        plan,
    };
    on_stage(Stage::Building);
    session.build()?;

    let series_id = Timestamp::now().as_microsecond();
    let mut values = Vec::new();
    let mut time_played = Duration::ZERO;
    loop {
        let planned = &session.plan.matches[values.len()];
        on_stage(Stage::Waiting);
        let turn = arena.host.trials.wait(&arena.cancellation)?;
        on_stage(Stage::Playing);
        let began = Instant::now();
        let (played, log) = session.play(planned)?;
        time_played += began.elapsed();
        drop(turn);

        let points = event.terms.format.points;
        values.push(value_of(points, &played.result, planned.seat));
        let length = session.length(values.len(), time_played);
        let setting = PracticeSetting {
            seat: planned.seat,
            upload,
            rematch: request.rematch.clone(),
            series: request.pairs.map(|_| PracticeSeries {
                id: series_id,
                played: values.len(),
                planned: length,
                score: score_of(&values, session.plan.seats),
            }),
        };
        let practice = arena
            .with_store(|store| store.add_practice(&event.id, team, &setting, &played, &log))?;
        if values.len() == length {
            return Ok(practice);
        }
    }
}

/// The event's rules, with a `duration` of at most `most`.
pub(crate) fn within_duration(event: &Event, most: Duration) -> Result<Rules> {
    let (game, rules) = event.terms.rules()?;
    let duration = rules.duration.unwrap_or(most).min(most);
    Ok(rules.with(game, "duration", format!("{}ms", duration.as_millis()))?)
}

/// One request's bots and matches.
struct Session<'a> {
    arena: &'a Arena,
    event: &'a Event,
    rules: Rules,
    bot: Entrant,
    plan: Plan,
}

impl Session<'_> {
    /// A slow build must not keep other teams' turns waiting, so it comes before any turn.
    fn build(&self) -> Result<()> {
        let arena = self.arena;
        for bot in self.plan.opponent.iter().chain([&self.bot]) {
            arena
                .snapshots
                .build(&arena.host, bot, &self.rules, &arena.cancellation)?;
        }
        Ok(())
    }

    /// How many matches there are to be in all.
    fn length(&self, played: usize, time_played: Duration) -> usize {
        let planned = self.plan.matches.len();
        if time_played < MAX_SERIES_TIME {
            return planned;
        }
        played.next_multiple_of(self.plan.seats).min(planned)
    }

    /// Gives the match with its log.
    fn play(&self, planned: &PlannedMatch) -> Result<(PlayedMatch, Vec<u8>)> {
        let game = self.event.terms.game()?;
        let seats = self.plan.seats;
        let opponents = self.plan.opponent.iter().cycle().take(seats - 1);
        let mut bots = Vec::from_iter(opponents.cloned());
        bots.insert(planned.seat, self.bot.clone());
        let generate = || Arc::new(game.generate_map(planned.seed, seats));
        let spec = MatchSpec {
            game,
            rules: self.rules.clone(),
            map: planned.map.clone().unwrap_or_else(generate),
            seed: planned.seed,
            bots,
            // The team reads the log, and a staff bot's words are not for it.
            has_public_log: true,
        };
        let mut referee = self.arena.referee();
        referee.print_bytes = PRINT_BYTES;
        let mut log = MemorySink::default();
        let played = referee.play(&spec, &mut log).map_err(not_for_the_team)?;
        if played.result.ending == MatchResult::UNFINISHED {
            return Err(Error::Host(HostFault("the daemon is stopping".into())));
        }
        Ok((played, log.bytes))
    }
}

/// A game's traceback is for its organiser, who reads the daemon's log, and a team is shown nothing
/// of the host's failures.
fn not_for_the_team(failure: Failure) -> Failure {
    match failure {
        Failure::Organiser(error) => HostFault(error.0).into(),
        other => other,
    }
}

/// The mean over the whole pairs so far, worked out as for marks. One pair gives no interval.
fn score_of(values: &[SeedResult], seats: usize) -> Option<SeriesScore> {
    let mut sample = Sample::default();
    for pair in by_seed(values, seats) {
        sample.add(pair.value);
    }
    if sample.seeds < 2 {
        return None;
    }
    let is_share = seats > 1;
    // Student's interval would have no width for a puzzle that was solved every time.
    let is_solved_or_not = values.iter().all(|one| [0.0, 1.0].contains(&one.value));
    let [low, high] = if is_share || is_solved_or_not {
        sample.interval_of_share()
    } else {
        sample.interval_of_score()
    };
    Some(SeriesScore {
        is_share,
        mean: sample.mean(),
        low,
        high,
    })
}
