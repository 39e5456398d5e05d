//! What a class's teams do for themselves: get on the roster, hand in a bot, and practise.

pub mod archive;
pub mod roster;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use mazearena_games::random::MAX_SEED;
use mazearena_league::event::Event;
use mazearena_league::store::{Practice, Store, Upload};
use mazearena_league::{Arena, Error, Result};
use mazearena_referee::bot::{Entrant, SnapshotStore, Source};
use mazearena_referee::log::{MatchResult, MemorySink};
use mazearena_referee::{BadBot, Failure, MatchSpec};
use mazearena_sandbox::HostFault;
use serde_json::Value;

/// The longest that a practice match plays.
const PRACTICE_TIME: Duration = Duration::from_secs(60);

/// A file that a team has sent.
pub struct Parcel<'a> {
    pub team: &'a str,
    /// When it arrived.
    pub at: Timestamp,
    /// The name that it had on the team's machine, if that is known.
    pub name: Option<&'a str>,
    pub file: &'a Path,
}

/// What became of trying an upload: whether it may play, and the report for its team.
pub type Trial = (bool, Value);

/// Unpacks an upload, has `try_out` judge it, and keeps it if it passes. The team's last good bot stays if not.
pub fn take_upload(
    arena: &Arena,
    event: &Event,
    parcel: &Parcel<'_>,
    try_out: impl FnOnce(&SnapshotStore, std::result::Result<Entrant, BadBot>) -> Result<Trial>,
) -> Result<Upload> {
    let store = arena.store()?;
    let game = event.terms.rules()?.0;
    let member = store.team(parcel.team)?;
    let room = arena.host.temporary_folder()?;
    // A bot that is refused leaves nothing in the data folder.
    let passing = SnapshotStore::new(&room.path().join("snapshots"), &room.path().join("builds"));
    let source = archive::unpack(parcel.file, parcel.name, &room.path().join("sent"))?
        .map_err(BadBot::in_own_file)
        .and_then(|folder| {
            let own_part = |error: BadBot| {
                let folder = folder.display();
                BadBot(
                    error
                        .0
                        .replace(&format!("{folder}/./"), "")
                        .replace(&format!("{folder}/.: "), "")
                        .replace(&format!("{folder}/"), ""),
                )
            };
            let mut source = Source::of_upload(&folder, game).map_err(own_part)?;
            source.entrant.id = member.id;
            source.entrant.name = member.name;
            Ok(source)
        });
    let bot = match source
        .clone()
        .map_err(Failure::Team)
        .and_then(|source| passing.add(&source))
    {
        Ok(bot) => Ok(bot),
        Err(Failure::Team(error)) => Err(error),
        Err(other) => return Err(other.into()),
    };
    let (has_passed, report) = try_out(
        &passing,
        bot.map(|bot| event.roster.dress(bot, &event.terms)),
    )?;
    let kept = source
        .ok()
        .filter(|_| has_passed)
        .map(|source| arena.snapshots.add(&source))
        .transpose()?;
    kept.iter().try_for_each(|bot| arena.snapshots.sync(bot))?;
    store.add_upload(event, parcel.team, parcel.at, kept.as_ref(), &report)
}

/// The bot that would play for `team` if a cycle began now, rulings aside.
fn bot_of(arena: &Arena, store: &Store, event: &Event, team: &str) -> Result<Entrant> {
    let upload = store
        .sent(event)?
        .into_iter()
        .find(|sent| sent.bot.id == team);
    let bot = match event.roster.entries().iter().find(|entry| entry.id == team) {
        Some(entry) => {
            event
                .roster
                .take(entry, upload, event.terms.rules()?.0, &arena.snapshots)?
        }
        None => {
            upload
                .ok_or_else(|| Error::input("the team has no bot yet; upload one first"))?
                .bot
        }
    };
    Ok(event.roster.dress(bot, &event.terms))
}

/// Plays a team's bot against a house bot, or alone in a solo game. The seed and the map are new ones, so that
/// practice tells nothing of the event's own.
pub fn practise(arena: &Arena, event: &Event, team: &str, opponent: &str) -> Result<Practice> {
    let store = arena.store()?;
    let (game, rules) = event.terms.rules()?;
    let mut bots = vec![bot_of(arena, &store, event, team)?];
    if event.terms.format.kind.seats() > 1 {
        let name = opponent.trim_start_matches("house:");
        bots.push(Source::find(&format!("house:{name}"), Path::new(""), game)?.entrant);
    }
    let time = rules
        .duration
        .map_or(PRACTICE_TIME, |time| time.min(PRACTICE_TIME));
    let rules = rules.with(game, "duration", format!("{}ms", time.as_millis()))?;
    let seed = getrandom::u64()
        .map_err(|error| HostFault(format!("can't draw a seed: {error}")))?
        & MAX_SEED;
    let spec = MatchSpec {
        game,
        rules,
        map: Arc::new(game.generate_map(seed, bots.len())),
        seed,
        bots,
    };
    let mut log = MemorySink::default();
    let played = mazearena_referee::play(
        &arena.host,
        &arena.snapshots,
        &spec,
        &mut log,
        &arena.cancellation,
    )?;
    if played.result.ending == MatchResult::UNFINISHED {
        return Err(HostFault("the daemon is stopping".into()).into());
    }
    store.add_practice(&event.id, team, &played, &log.bytes)
}
