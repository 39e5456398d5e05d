//! The bots of a practice match. None of them is ever another team's.

use std::path::Path;

use mazearena_league::event::Event;
use mazearena_league::lineup::BotVersion;
use mazearena_league::{Arena, Error, Result};
use mazearena_referee::BadBot;
use mazearena_referee::bot::{Entrant, Source};
use mazearena_sandbox::{HostFault, Work};
use mazearena_text::unknown;

pub(super) fn refuse(cause: impl Into<String>) -> Error {
    Error::Team(BadBot(cause.into()))
}

/// Finds bots for one team.
pub(super) struct Players<'a> {
    pub arena: &'a Arena,
    pub event: &'a Event,
    pub team: &'a str,
}

impl Players<'_> {
    /// The team's bot: the `upload` that it names, or else the one that plays for it. It comes with
    /// its number if it is an upload.
    pub fn own(&self, upload: Option<i64>) -> Result<(Entrant, Option<i64>)> {
        if let Some(id) = upload {
            return Ok((self.uploaded(id)?, upload));
        }
        match self.arena.current_bot(self.event, self.team)? {
            Some((bot, BotVersion::Upload { upload })) => Ok((bot, Some(upload))),
            Some((bot, _)) => Ok((bot, None)),
            None => Err(refuse("the team has no bot yet; upload one first")),
        }
    }

    /// `name` is `staff:NAME`, `upload:NUMBER`, or a house bot with or without its `house:`.
    pub fn opponent(&self, name: &str) -> Result<Entrant> {
        if let Some(staff_name) = name.strip_prefix("staff:") {
            return self.staff(staff_name);
        }
        if let Some(number) = name.strip_prefix("upload:") {
            let id = number.parse().map_err(|_| no_such_upload())?;
            return Ok(Entrant {
                id: format!("upload:{id}"),
                name: format!("Upload {id}"),
                ..self.uploaded(id)?
            });
        }
        let house_bot = format!("house:{}", name.trim_start_matches("house:"));
        // The team chose its opponent, so an unknown one is the team's mistake.
        let source = Source::find(&house_bot, Path::new(""), self.event.terms.game()?)?;
        Ok(source.entrant)
    }

    fn uploaded(&self, id: i64) -> Result<Entrant> {
        let game = &self.event.terms.game;
        let uploads = self
            .arena
            .with_store(|store| store.accepted_uploads(game, Some(self.team)))?;
        let upload = uploads.into_iter().find(|upload| upload.id == id);
        let bot = upload.ok_or_else(no_such_upload)?.bot;
        Ok(self.event.configure_bot(bot))
    }

    fn staff(&self, name: &str) -> Result<Entrant> {
        let offered = &self.event.opponents;
        let Some(staff) = offered.iter().find(|staff| staff.name == name) else {
            let names = offered.iter().map(|staff| &*staff.name);
            return Err(refuse(unknown("staff bot", name, names)));
        };
        let game = self.event.terms.game()?;
        let descriptors = self.arena.host.descriptors();
        let lease = descriptors.lease(Work::Files, &self.arena.cancellation)?;
        // What is wrong with its files is for the organiser alone, who reads the daemon's log.
        let bot = Source::at(&staff.path, game, &Default::default())
            .and_then(|source| self.arena.snapshots.add(&source))
            .map_err(HostFault::cannot("read a staff bot"))?;
        drop(lease);
        let configured = self.event.configure_bot(bot);
        let prepared = self.arena.prepare(self.event, &[configured])?.remove(0);
        Ok(Entrant {
            id: format!("staff:{name}"),
            ..prepared
        })
    }
}

fn no_such_upload() -> Error {
    refuse("the team has no accepted upload with that number")
}
