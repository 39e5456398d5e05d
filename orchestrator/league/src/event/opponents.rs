//! The staff bots that an event offers for practice.

use mazearena_referee::bot::Source;
use mazearena_text::BadInput;

use super::checked::StaffOpponent;
use super::file::EventFile;

const MAX_OPPONENTS: usize = 50;

/// Checks `opponents` in the `[uploads]` table.
pub(super) fn read(file: &EventFile<'_>, seats: usize) -> Result<Vec<StaffOpponent>, BadInput> {
    let mut opponents: Vec<StaffOpponent> = Vec::new();
    let uploads = file.keys.uploads.iter();
    for given in uploads.flat_map(|table| &table.get_ref().opponents) {
        let at_bot = |cause: &str| file.toml.error(given.span(), cause);
        let bot = given.get_ref();
        if seats == 1 {
            return Err(at_bot(
                "this event is played alone, so practice has no opponent",
            ));
        }
        if opponents.len() == MAX_OPPONENTS {
            return Err(at_bot(&format!("offer at most {MAX_OPPONENTS} opponents")));
        }
        if bot.trim().is_empty() || Source::is_pathless(bot) {
            return Err(at_bot(
                "name a staff bot's folder or file here; the house bots are always offered",
            ));
        }
        let source = Source::find(bot, &file.base, file.game)
            .map_err(|failure| at_bot(&failure.to_string()))?;
        let name = source.entrant.id;
        if opponents.iter().any(|other| other.name == name) {
            return Err(at_bot(&format!(
                "two opponents are called `{name}`; rename one"
            )));
        }
        opponents.push(StaffOpponent {
            name,
            path: file.base.join(bot),
        });
    }
    Ok(opponents)
}
