//! The id of a match of an event.

use std::fmt;
use std::str::FromStr;

use mazearena_text::printable;

use crate::error::{Error, Result};
use crate::format::Slot;

/// A match's place in its event, written `cup-c1-r2-p3-m4`, with `-t2` for a second take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchId {
    pub event: String,
    pub cycle: u32,
    pub slot: Slot,
    /// 1, or more for a match that is played again after a ruling.
    pub take: u32,
}

impl MatchId {
    /// A multiple of this is added to the number of a take that is set aside before it is shown.
    pub(crate) const OUT_OF_SIGHT: u32 = 1000;

    pub(crate) fn is_out_of_sight(&self) -> bool {
        self.take > MatchId::OUT_OF_SIGHT
    }

    /// The error for an id that no match has.
    pub(crate) fn not_found(&self) -> Error {
        let id = printable(&self.to_string(), 300);
        Error::organiser(format!("there is no match {id}"))
    }
}

impl fmt::Display for MatchId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Slot {
            round,
            pairing,
            number,
        } = self.slot;
        write!(
            out,
            "{}-c{}-r{round}-p{pairing}-m{number}",
            self.event, self.cycle
        )?;
        if self.take > 1 {
            write!(out, "-t{}", self.take)?;
        }
        Ok(())
    }
}

impl FromStr for MatchId {
    type Err = Error;

    fn from_str(text: &str) -> Result<MatchId> {
        parse(text).ok_or_else(|| {
            let text = printable(text, 100);
            Error::organiser(format!(
                "`{text}` is not a match's id, which is like cup-c1-r2-p3-m4"
            ))
        })
    }
}

/// Reads from the end, since an event's id can itself look like any of the parts.
fn parse(text: &str) -> Option<MatchId> {
    let (rest, take) = split_last_number(text, "-t").unwrap_or((text, 1));
    let (rest, number) = split_last_number(rest, "-m")?;
    let (rest, pairing) = split_last_number(rest, "-p")?;
    let (rest, round) = split_last_number(rest, "-r")?;
    let (event, cycle) = split_last_number(rest, "-c")?;
    Some(MatchId {
        event: event.into(),
        cycle,
        slot: Slot::new(round, pairing, number),
        take,
    })
}

/// What comes before the last `label`, and the number that follows it.
fn split_last_number<'a>(text: &'a str, label: &str) -> Option<(&'a str, u32)> {
    let (before, number) = text.rsplit_once(label)?;
    Some((before, number.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_read_back_whatever_the_event_is_called() {
        for (event, take) in [
            ("cup", 1),
            ("spring-t2", 1),
            ("a-c1-r1-p1-m1", 3),
            ("giải đấu", 2),
        ] {
            let id = MatchId {
                event: event.into(),
                cycle: 12,
                slot: Slot {
                    round: 3,
                    pairing: 40,
                    number: 5,
                },
                take,
            };
            assert_eq!(id.to_string().parse(), Ok(id));
        }
        assert!("cup-c1-r1".parse::<MatchId>().is_err());
    }
}
