//! Checks that a log in a bundle is of the match that the commitment calls for, and is sound.

use std::path::Path;

use mazearena_games::Game;
use mazearena_league::commitment::GradingTerms;
use mazearena_league::event::Goal;
use mazearena_referee::log::{Header, MatchResult, Reader, Verification};
use mazearena_text::{BadInput, printable};

use super::manifest::{ListedMatch, plain_log, sha256};
use crate::grading::findings::TeamFacts;
use crate::grading::seeds::MatchPlace;

/// Re-simulates a log.
pub type VerifyLog<'a> = &'a mut dyn FnMut(Reader<'_>) -> Result<Verification, BadInput>;

/// What every log of one tier must agree with.
pub struct Expected<'a> {
    pub terms: &'a GradingTerms,
    /// Unless it is an outside one.
    pub built_in_game: Option<&'a dyn Game>,
    pub goal: &'a Goal,
    pub team: &'a TeamFacts,
}

impl Expected<'_> {
    /// Re-simulates the log of the match at `place`. The error names the log, and says what
    /// differs.
    pub fn check(
        &self,
        place: MatchPlace,
        listed: &ListedMatch,
        content: Vec<u8>,
        verify: VerifyLog<'_>,
    ) -> Result<MatchResult, String> {
        let name = printable(&listed.file, 200);
        let in_log = |cause: String| format!("{name}: {cause}");
        let log = plain_log(&listed.file, content)
            .map_err(|error| in_log(format!("the log is damaged: {error}")))?;
        let reader = || Reader::new(Path::new(&name), &log[..]);
        let progress = reader().and_then(|mut reader| reader.begin());
        let progress = progress.map_err(|error| error.0)?;
        self.check_header(place, listed, progress.header())
            .map_err(in_log)?;
        match reader().and_then(verify).map_err(|error| error.0)? {
            Verification::Departs(place) => Err(in_log(format!("the log was changed: {place}"))),
            Verification::Sound(result) if result.ending == MatchResult::UNFINISHED => {
                Err(in_log("the log is cut short".into()))
            }
            Verification::Sound(_) if sha256(&log) != listed.sha256 => Err(in_log(
                "the log was changed: its hash is not the one that is listed".into(),
            )),
            Verification::Sound(result) => Ok(result),
        }
    }

    fn check_header(
        &self,
        place: MatchPlace,
        listed: &ListedMatch,
        header: &Header,
    ) -> Result<(), String> {
        let terms = self.terms;
        let seed = place.seed(terms);
        for found in [header.seed, listed.seed] {
            if found != seed {
                return Err(format!(
                    "its seed is {found}, but the commitment gives the seed {seed}"
                ));
            }
        }
        let has_same_game = header.game == terms.game
            && header.game_hash == terms.game_hash
            && header.rules_version == terms.rules_version;
        if !has_same_game || header.rules != terms.rules {
            return Err("its rules are not those of the commitment".into());
        }
        let seats = self.goal.seats();
        let has_same_map = match place.map_index(terms) {
            Some(index) => sha256(header.map.to_string()) == terms.maps[index],
            None => match self.built_in_game {
                Some(game) => *header.map == game.generate_map(seed, seats),
                None => header.map.is_null(),
            },
        };
        if !has_same_map {
            return Err("its map is not the one that the commitment gives".into());
        }
        if header.bots.len() != seats {
            return Err(format!("it has {} bots, not {seats}", header.bots.len()));
        }
        let own = &header.bots[place.seat];
        let version = self
            .team
            .work
            .as_ref()
            .and_then(|work| work.version.as_ref());
        if own.id != self.team.team || own.hash.as_ref() != version {
            return Err(format!("seat {} does not have the team's bot", place.seat));
        }
        if let Goal::Share {
            against, version, ..
        } = self.goal
        {
            let mut staff = header.bots.clone();
            staff.remove(place.seat);
            if staff
                .iter()
                .any(|bot| bot.id != *against || bot.hash != *version)
            {
                return Err("its opponent is not the staff bot of the commitment".into());
            }
        }
        Ok(())
    }
}
