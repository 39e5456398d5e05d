//! Makes a match ready to play: the bots' builds and seats, the game, and the log's header.

use std::ops::Range;
use std::time::Instant;

use mazearena_games::random::derive_seed;
use mazearena_sandbox::{Cancellation, Host, LIMIT_CHECK_INTERVAL, Reactor, Work, shortage};

use super::match_loop::Match;
use super::outside_steps::void_match;
use super::pace::Pace;
use super::seat::Seat;
use super::timer::Metering;
use crate::bot::{Entrant, Launch, Ready, SnapshotStore};
use crate::failure::Failure;
use crate::host_paths::public_rules;
use crate::log::outside_play::OutsidePlay;
use crate::log::{self, Header, LoggedBot, Progress, State};
use crate::outside::pool::IdleGame;
use crate::outside::{GameProgram, GameSession};
use crate::rules::Clock;
use crate::spec::MatchSpec;
use crate::transport::{self, MissingBot, Request, Transport, TransportError};

fn header(spec: &MatchSpec, bots: Vec<LoggedBot>) -> Header {
    let game = spec.game.description();
    let outside = spec.game.outside();
    Header {
        format: log::FORMAT.into(),
        version: outside.map_or(log::BUILT_IN_VERSION, |_| log::VERSION),
        game: game.name.into(),
        game_hash: outside.map(|game| game.hash.clone()),
        rules_version: game.rules_version,
        rules: public_rules(&spec.rules),
        seed: spec.seed,
        bots,
        map: spec.map.clone(),
    }
}

fn is_house(bot: &Entrant) -> bool {
    matches!(bot.launch, Launch::House { .. })
}

/// How a bot can be metered under the `clock` rule.
fn metering(
    clock: Clock,
    bot: &Entrant,
    transport: &mut dyn Transport,
    reactor: &dyn Reactor<'_>,
) -> Metering {
    if clock == Clock::Wall {
        return Metering::None;
    }
    if is_house(bot) {
        return reactor
            .thread_meter()
            .map_or(Metering::None, Metering::Thread);
    }
    match transport.sandbox().and_then(|sandbox| sandbox.meter()) {
        Some(_) => Metering::Sandbox,
        None => Metering::None,
    }
}

/// An outside game's state before step 0.
fn outside_state(session: &GameSession<'_>, seats: usize) -> State {
    let mut play = OutsidePlay::new(seats);
    play.setup = session.setup().into();
    State::Outside(play)
}

impl<'s, 'h: 's> Match<'s, 'h> {
    /// Builds the bots in `seated`, and prepares a place for each. The others are never started.
    pub fn set_up(
        host: &'h Host,
        snapshots: &SnapshotStore,
        spec: &'s MatchSpec,
        seated: Range<usize>,
        cancellation: &'h Cancellation,
        idle_game: &mut IdleGame<'h>,
    ) -> Result<Match<'s, 'h>, Failure> {
        MatchSpec::check_seats(spec.game, spec.bots.len())?;
        // A build takes descriptors of its own, so it comes before the match's lease.
        let mut builds = Vec::new();
        for bot in &spec.bots[seated.clone()] {
            builds.push(snapshots.ready(host, bot, &spec.rules, cancellation)?);
        }
        let in_processes = spec.bots[seated.clone()]
            .iter()
            .filter(|bot| !is_house(bot))
            .count();
        let mut outside = None;
        let mut first_frame = None;
        let (state, lease) = if let Some(game) = spec.game.outside() {
            let void = |error| void_match(&game.name, error);
            let program = GameProgram::prepare(host, snapshots, game, &spec.rules, cancellation)
                .map_err(void)?;
            let lease = idle_game.lease(&program, in_processes)?;
            let process = idle_game.take(program).map_err(void)?;
            let session = outside.insert(GameSession::new(process, spec.bots.len(), spec.seed));
            first_frame = Some(session.start().map_err(void)?);
            (outside_state(session, spec.bots.len()), lease)
        } else {
            let work = Work::Match { bots: in_processes };
            let state = State::BuiltIn(spec.open()?);
            (state, host.descriptors().lease(work, cancellation)?)
        };
        shortage::forget();

        let mut reactor = host.reactor()?;
        let mut bots: Vec<LoggedBot> = spec.bots.iter().map(Entrant::logged).collect();
        let mut seats = Vec::new();
        for (index, build) in seated.zip(&builds) {
            let bot = &spec.bots[index];
            let opened = match build {
                Ready::Folder(folder) => {
                    let opener = transport::Opener {
                        host,
                        reactor: &mut *reactor,
                        spec,
                        seat: index,
                        folder,
                        cancellation,
                    };
                    opener.open(state.play())
                }
                Ready::BuildFailed { breakdown, .. } => Err(TransportError::Bot(breakdown.clone())),
            };
            let mut transport = match opened {
                Ok(transport) => transport,
                Err(TransportError::Bot(breakdown)) => Box::new(MissingBot(breakdown)),
                Err(TransportError::Host(fault)) => return Err(fault.into()),
            };
            let metering = metering(spec.rules.clock, bot, &mut *transport, &*reactor);
            if !matches!(metering, Metering::None) {
                bots[index].clock = Clock::Fair;
            }
            if let Some(sandbox) = transport.sandbox() {
                bots[index].protections = sandbox.protections();
            }
            let start = Request::Start {
                game: spec.game.description().name,
                seed: derive_seed(spec.seed, &format!("bot {index}")),
            };
            let mut seat = Seat::new(index, transport, metering, &spec.rules, start);
            seat.has_public_log = spec.has_public_log;
            seats.push(seat);
        }
        let progress = Progress::new(header(spec, bots), spec.rules.clone(), state);
        let now = Instant::now();
        // The wall clock would charge a bot for the time that its rival has the core.
        let may_gather = in_processes > 0 && !seats.iter().any(Seat::is_on_wall_clock);
        Ok(Match {
            cancellation,
            seats,
            reactor,
            outside,
            first_frame,
            progress,
            builds,
            now,
            next_limit_check: now + LIMIT_CHECK_INTERVAL,
            pace: may_gather.then(|| Pace::new(now)),
            _lease: lease,
        })
    }
}
