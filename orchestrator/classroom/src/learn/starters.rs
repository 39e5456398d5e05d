//! The starters that an event offers.

use mazearena_bots::starter::{self, LANGUAGES, TRANSPORTS};
use mazearena_league::Result;
use mazearena_league::event::Event;
use mazearena_referee::bot::{has_downloaded_crate, is_missing_tool};
use mazearena_referee::rules::Rules;
use mazearena_sandbox::HostFault;
use mazearena_text::{BadInput, unknown};

use crate::zip_writer::ZipInMemory;

/// The languages whose starters this host can build and run.
pub fn runnable_languages(rules: &Rules) -> Vec<&'static str> {
    let is_runnable = |language: &&str| {
        let needs = starter::needs(language);
        let has_tools = !needs.tools.iter().any(|tool| is_missing_tool(tool, rules));
        has_tools && needs.crates.iter().all(|name| has_downloaded_crate(name))
    };
    LANGUAGES.into_iter().filter(is_runnable).collect()
}

/// The files that `new` would write for the event's game, as a zip that can be uploaded as it is.
pub fn starter_zip(event: &Event, language: &str, opening_action: Option<&str>) -> Result<Vec<u8>> {
    let (game, rules) = event.terms.rules()?;
    let offered = runnable_languages(&rules);
    if !offered.contains(&language) {
        return Err(BadInput(unknown("language", language, offered)).into());
    }
    let files = starter::files(language, TRANSPORTS[0], game, opening_action).map_err(BadInput)?;
    let cannot = HostFault::cannot("pack a starter");
    let mut zip = ZipInMemory::default();
    for (name, text) in files {
        zip.add(&name, text.as_bytes()).map_err(&cannot)?;
    }
    Ok(zip.finish().map_err(&cannot)?)
}
