//! A match's place in its cycle, and who takes which seat in it.

use smallvec::SmallVec;

/// A team's place in the cycle's list of entrants, which is in seeding order.
pub type TeamIndex = usize;

/// One value for each seat of a match.
pub(crate) type BySeat<T> = SmallVec<[T; 2]>;

/// A match's place in its cycle. Each part counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub round: u32,
    pub pairing: u32,
    /// With two seats, matches 1 and 2 are the first pair: one seed, played from each seat.
    pub number: u32,
}

impl Slot {
    pub(crate) fn new(round: u32, pairing: u32, number: u32) -> Slot {
        Slot {
            round,
            pairing,
            number,
        }
    }

    /// Which of its pairing's pairs the match is in, counting from 0.
    pub(crate) fn pair(self, seats: usize) -> u32 {
        (self.number - 1) / seats as u32
    }

    pub fn is_in_pairing_with(self, other: Slot) -> bool {
        self.round == other.round && self.pairing == other.pairing
    }

    /// Whether the two matches are one seed, played from different seats.
    pub(crate) fn is_in_pair_with(self, other: Slot, seats: usize) -> bool {
        self.is_in_pairing_with(other) && self.pair(seats) == other.pair(seats)
    }

    /// Which of its pairing's teams has `seat`. They move on by one seat for each match. On every
    /// second seed they sit the other way round, so that none always follows the same team.
    fn side_in(self, seat: usize, seats: usize) -> usize {
        let side = (seat + self.number as usize - 1) % seats;
        if self.pair(seats).is_multiple_of(2) {
            side
        } else {
            (seats - side) % seats
        }
    }

    /// Turns a pairing's teams into this match's seat order.
    pub(crate) fn seat_order(self, teams: &[TeamIndex]) -> BySeat<TeamIndex> {
        let seats = teams.len();
        let sides = (0..seats).map(|seat| self.side_in(seat, seats));
        sides.map(|side| teams[side]).collect()
    }

    /// Turns this match's seat order back into its pairing's.
    pub(crate) fn pairing_order(self, seated: &[TeamIndex]) -> BySeat<TeamIndex> {
        let mut teams = BySeat::from(seated);
        for (seat, &team) in seated.iter().enumerate() {
            teams[self.side_in(seat, seated.len())] = team;
        }
        teams
    }
}

/// A match to play, with its teams in seat order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fixture {
    pub slot: Slot,
    pub teams: BySeat<TeamIndex>,
    /// Those of a table's teams that have left the event. Their seats are forfeited from the start.
    pub absent: Vec<TeamIndex>,
}

impl Fixture {
    /// The match that the pairing of `teams` plays in `slot`, with nobody absent.
    pub fn new(slot: Slot, teams: &[TeamIndex]) -> Fixture {
        Fixture {
            slot,
            teams: slot.seat_order(teams),
            absent: Vec::new(),
        }
    }
}
