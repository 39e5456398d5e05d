//! Reads an event file, and checks all of it before anything plays.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mazearena_games::json::tree;
use mazearena_games::random::MAX_SEED;
use mazearena_games::rules::{RuleError, Table};
use mazearena_games::{DEFAULT_GAME, Game, Opening};
use mazearena_referee::bot::{FileOptions, Source};
use mazearena_referee::read_map;
use mazearena_referee::rules::Rules;
use mazearena_text::{BadInput, Toml, count, printable, unknown};
use serde_json::Value;
use sha2::{Digest, Sha256};
use toml::Spanned;

use super::keys::{Given, Raw, RawTeam, span};
use super::roster::{expand, is_pattern};
use super::{Event, MAX_TEAMS, Roster, TeamTerms, Terms, dates};
use crate::format::{Format, Kind};

/// The most matches in one cycle.
const MAX_MATCHES: u64 = 5_000_000;

struct Checker<'a> {
    file: &'a Toml<'a>,
    raw: &'a Raw,
    base: PathBuf,
    game: &'static dyn Game,
}

pub(super) fn parse(file: &Toml<'_>) -> Result<Event, BadInput> {
    let raw: Raw = file.parse()?;
    let game = mazearena_games::find(
        raw.game
            .as_ref()
            .map_or(DEFAULT_GAME, |game| game.get_ref()),
    );
    let game = game.map_err(|cause| file.error(span(&raw.game), cause))?;
    let path = std::path::absolute(file.path).map_err(|error| BadInput::at(file.path, error))?;
    let checker = Checker {
        file,
        raw: &raw,
        base: path.parent().unwrap_or(&path).into(),
        game,
    };

    let format = checker.format()?;
    let rules = checker.rules()?;
    let maps = checker.maps(&rules, format.kind)?;
    let schedule = raw
        .schedule
        .as_ref()
        .map(|schedule| dates::schedule(file, schedule))
        .transpose()?;
    let uploads = raw
        .uploads
        .as_ref()
        .map(|uploads| dates::uploads(file, uploads.get_ref(), schedule.as_ref()));
    let uploads = uploads.transpose()?;
    if uploads.is_some() && raw.secret.is_none() {
        let cause = "[uploads] needs a `secret`, or a team could work out the seeds; `openssl rand -hex 16` makes one";
        return Err(file.error(span(&raw.uploads), cause));
    }
    let is_staged = raw.staged.as_ref().is_some_and(|staged| *staged.get_ref());
    if is_staged && schedule.is_some() {
        return Err(file.error(
            span(&raw.staged),
            "only a cup can be `staged`, and this event has a [schedule]",
        ));
    }
    let roster = checker.roster(&format)?;
    if let Some(secret) = raw
        .secret
        .as_ref()
        .filter(|secret| secret.get_ref().len() < 16)
    {
        return Err(file.error(
            secret.span(),
            "`secret` is too short to stay unguessed; `openssl rand -hex 16` makes a good one",
        ));
    }
    if let Some(files) = &raw.files {
        files
            .get_ref()
            .check()
            .map_err(|cause| file.error_under(files.span(), &cause))?;
    }
    let team_terms = |team: &RawTeam| TeamTerms {
        trust: team.trust,
        files: team.files.clone().unwrap_or_default(),
    };
    let teams = raw
        .teams
        .iter()
        .map(|(id, team)| (id.get_ref().clone(), team_terms(team)));
    let hash = |map: &Value| hex::encode(Sha256::digest(map.to_string()));
    let terms = Terms {
        game: game.description().name.into(),
        format,
        seed: checker
            .number("seed", &raw.seed, 0..=MAX_SEED)?
            .unwrap_or(0),
        secret: raw.secret.clone().map(Spanned::into_inner),
        rules: rules.table,
        maps: maps.iter().map(|(_, map)| hash(map)).collect(),
        hold: raw.hold,
        files: raw
            .files
            .clone()
            .map(Spanned::into_inner)
            .unwrap_or_default(),
        teams: teams
            .filter(|(_, terms)| *terms != TeamTerms::default())
            .collect(),
    };
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let id = printable(&path.file_stem().unwrap_or_default().to_string_lossy(), 255);
    Ok(Event {
        name: printable(
            raw.name
                .as_ref()
                .filter(|name| !name.trim().is_empty())
                .unwrap_or(&id),
            200,
        ),
        id,
        path,
        terms,
        concurrency: checker
            .number("concurrency", &raw.concurrency, 1..=1024)?
            .map_or_else(cores, |number| number as usize),
        schedule,
        uploads,
        is_staged,
        seeding: raw.seeding.clone().map(Spanned::into_inner),
        maps,
        roster,
    })
}

impl Checker<'_> {
    fn number(
        &self,
        key: &str,
        given: &Given<i64>,
        range: RangeInclusive<u64>,
    ) -> Result<Option<u64>, BadInput> {
        let check = |given: &Spanned<i64>| {
            let number = u64::try_from(*given.get_ref())
                .ok()
                .filter(|number| range.contains(number));
            number.ok_or_else(|| {
                self.file.error(
                    given.span(),
                    format!("`{key}` must be from {} to {}", range.start(), range.end()),
                )
            })
        };
        given.as_ref().map(check).transpose()
    }

    fn format(&self) -> Result<Format, BadInput> {
        let raw = self.raw;
        let natural = if self.game.description().seats.contains(&2) {
            Kind::RoundRobin
        } else {
            Kind::TimeTrial
        };
        let default = Format::of(raw.format.as_ref().map_or(natural, |kind| *kind.get_ref()));
        if !self
            .game
            .description()
            .seats
            .contains(&default.kind.seats())
        {
            let cause = format!(
                "{} is played alone, so its format must be \"time-trial\"",
                self.game.description().name
            );
            return Err(self.file.error(span(&raw.format), cause));
        }
        let points = raw
            .points
            .as_ref()
            .map_or(default.points, |points| *points.get_ref());
        if !(points[0] <= 1000.0
            && points[0] > points[2]
            && (points[2]..=points[0]).contains(&points[1])
            && points[2] >= -1000.0)
        {
            return Err(self.file.error(
                span(&raw.points),
                "`points` is for a win, a draw and a loss, in falling order, such as [3, 1, 0]",
            ));
        }
        let small = |key, given, range| {
            Ok::<_, BadInput>(self.number(key, given, range)?.map(|number| number as u32))
        };
        Ok(Format {
            pairs: small("pairs", &raw.pairs, 1..=100_000)?.unwrap_or(default.pairs),
            rounds: small("rounds", &raw.rounds, 1..=1000)?,
            extra_pairs: small("extra_pairs", &raw.extra_pairs, 0..=1000)?
                .unwrap_or(default.extra_pairs),
            third_place: raw.third_place,
            groups: small("groups", &raw.groups, 1..=500)?,
            advance: small("advance", &raw.advance, 1..=500)?.unwrap_or(default.advance),
            challengers: small("challengers", &raw.challengers, 1..=999)?
                .unwrap_or(default.challengers),
            points,
            ..default
        })
    }

    fn rules(&self) -> Result<Rules, BadInput> {
        let mut given: Table = self
            .raw
            .rules
            .iter()
            .map(|(key, value)| (key.get_ref().clone(), tree(value)))
            .collect();
        // Paths are relative to the file. A bare `python` that is no folder here is a program on the PATH.
        let anchor = |value: &mut Value| {
            if let Some(path) = value.as_str().map(|path| self.base.join(path)) {
                *value = path.to_string_lossy().into();
            }
        };
        let is_path =
            |name: &str| name.contains('/') || self.base.join(name).join("pyvenv.cfg").exists();
        given
            .get_mut("python")
            .filter(|python| python.as_str().is_some_and(is_path))
            .into_iter()
            .for_each(anchor);
        match given.get_mut("readable") {
            Some(Value::Array(paths)) => paths.iter_mut().for_each(anchor),
            other => other.into_iter().for_each(anchor),
        }
        let place = |error: RuleError| {
            let key = self
                .raw
                .rules
                .keys()
                .find(|key| *key.get_ref() == error.key);
            self.file
                .error(key.map_or(0..0, Spanned::span), error.message)
        };
        Rules::read(self.game, &given)
            .and_then(|rules| rules.check_host().map(|()| rules))
            .map_err(place)
    }

    fn maps(&self, rules: &Rules, kind: Kind) -> Result<Vec<(PathBuf, Arc<Value>)>, BadInput> {
        let mut maps = Vec::new();
        for pattern in &self.raw.maps {
            let place = |cause: BadInput| self.file.error(pattern.span(), cause);
            let paths = expand(&self.base, pattern.get_ref());
            if paths.is_empty() {
                return Err(place(BadInput::at(
                    Path::new(pattern.get_ref()),
                    "no map matches this",
                )));
            }
            for path in paths {
                let map = read_map(self.game, &path).map_err(place)?;
                let opening = Opening {
                    map: &map,
                    rules: &rules.table,
                    seed: 0,
                    names: &vec![String::new(); kind.seats()],
                };
                self.game
                    .start(opening)
                    .map_err(|error| place(BadInput::at(&path, error)))?;
                maps.push((path, Arc::new(map)));
            }
        }
        Ok(maps)
    }

    fn roster(&self, format: &Format) -> Result<Roster, BadInput> {
        let raw = self.raw;
        let file = self.file;
        let patterns = || raw.bots.iter().flat_map(|bots| bots.get_ref());
        let id = |id: &Spanned<String>| printable(id.get_ref(), 255);
        let roster = Roster {
            base: self.base.clone(),
            patterns: patterns()
                .map(|pattern| pattern.get_ref().clone())
                .collect(),
            named: {
                let mut named: Vec<_> = raw
                    .teams
                    .iter()
                    .filter_map(|(team, terms)| Some((team, terms.bot.as_ref()?)))
                    .collect();
                named.sort_by_key(|(team, _)| team.span().start);
                named
                    .into_iter()
                    .map(|(team, bot)| (id(team), bot.get_ref().clone()))
                    .collect()
            },
            names: raw
                .teams
                .iter()
                .filter_map(|(team, terms)| Some((id(team), terms.name.clone()?)))
                .collect(),
        };
        // A league, or an event that takes uploads, may be served before its teams have handed anything in.
        let is_complete = raw.schedule.is_none() && raw.uploads.is_none();
        for pattern in patterns().chain(raw.teams.values().filter_map(|team| team.bot.as_ref())) {
            let text = pattern.get_ref();
            let entries = roster.expand(pattern.get_ref());
            let trouble = if Source::is_pathless(text) {
                Source::find(text, &self.base, self.game)
                    .err()
                    .map(|error| error.0)
            } else {
                let is_missing = !entries
                    .iter()
                    .any(|entry| entry.path.as_ref().is_some_and(|path| path.exists()));
                (is_missing && (is_complete || !is_pattern(text)))
                    .then(|| format!("there is no bot at `{}`", printable(text, 200)))
            };
            trouble.map_or(Ok(()), |cause| Err(file.error(pattern.span(), cause)))?;
        }

        let entries = roster.entries();
        let ids: Vec<&str> = entries.iter().map(|entry| entry.id.as_str()).collect();
        let least = format.kind.seats();
        let teams = entries.len();
        if teams > MAX_TEAMS
            || (teams < least && (is_complete || (raw.bots.is_none() && raw.uploads.is_none())))
        {
            return Err(file.error(
                span(&raw.bots),
                format!(
                    "`bots` gives {}, but the event takes {least} to {MAX_TEAMS}",
                    count(teams, "team")
                ),
            ));
        }
        if let Some(index) = (0..teams).find(|&index| ids[..index].contains(&ids[index])) {
            return Err(file.error(
                span(&raw.bots),
                format!(
                    "two teams have the id `{}`; rename one's folder",
                    ids[index]
                ),
            ));
        }
        if format.kind == Kind::RoundRobin
            && (teams * teams.saturating_sub(1)) as u64 * u64::from(format.pairs) > MAX_MATCHES
        {
            return Err(file.error(
                span(&raw.pairs),
                format!("a cycle may have at most {MAX_MATCHES} matches"),
            ));
        }
        for (team, terms) in &raw.teams {
            if is_complete && !ids.contains(&id(team).as_str()) {
                return Err(file.error(team.span(), unknown("team", team.get_ref(), ids)));
            }
            terms
                .files
                .as_ref()
                .map_or(Ok(()), FileOptions::check)
                .map_err(|cause| file.error_under(team.span(), &cause))?;
        }
        Ok(roster)
    }
}
