//! A cycle's timeline: the matches that its format asks for, given its rulings.
//!
//! A match that loses its place to a ruling is set aside, and is not thrown away. Whenever the
//! format asks for a match that the same bots have played in the same slot, that one comes back.
//! That is all that undoing a ruling takes.
//!
//! An audience sees the beginning of the timeline, as far as the show has got. It must not learn
//! from a shown match becoming void what has happened ahead of the show, so a shown match leaves
//! the audience's part only once the show has reached the cause.

use std::collections::BTreeMap;

use crate::cycle::Cycle;
use crate::error::Result;
use crate::format::{CyclePlan, Fixture, Slot};
use crate::history::HistoryAction;
use crate::match_id::MatchId;
use crate::store::{Place, RESULT_CHANGED, Store, Take, TakeFilter, View};

const RESULT_RESTORED: &str = "the results that led to it stand again";

/// A cycle whose timeline is in line with its results and its rulings.
pub(crate) struct Reconciled {
    pub cycle: Cycle,
    pub plan: CyclePlan,
    /// Whether any match has left the timeline because other teams have gone through.
    pub has_bracket_changed: bool,
}

/// Loads and plans a cycle, and stores what follows: stale matches are set aside, matches that fit
/// again come back, a new Swiss round is kept, and the cycle opens or closes. Every change to a
/// cycle ends with this.
pub(crate) fn reconcile(store: &Store, event: &str, number: u32) -> Result<Reconciled> {
    store.write(|| {
        let mut moves = Moves::default();
        loop {
            let mut cycle = store.ruled_cycle_in(View::Whole, event, number)?;
            let mut spares = spare_takes(store, &cycle)?;
            cycle.state.played_already = spares.keys().cloned().collect();
            let plan = cycle.plan();
            if !plan.stale.is_empty() {
                for take in takes_in_slots(store, &cycle, &plan.stale)? {
                    moves.note_set_aside(set_aside(store, &cycle, take)?);
                }
                continue;
            }
            let new_rounds = &plan.new_swiss_rounds;
            cycle.state.swiss_rounds.extend_from_slice(new_rounds);
            store.update_cycle(&cycle, !plan.fixtures.is_empty())?;
            let wanted = plan.fixtures.iter();
            let returning: Vec<Take> = wanted
                .filter_map(|fixture| spares.remove(fixture))
                .collect();
            if returning.is_empty() {
                moves.add_to_history(store)?;
                return Ok(Reconciled {
                    has_bracket_changed: plan.reach.is_some() && moves.has_bracket_changed(&plan),
                    cycle,
                    plan,
                });
            }
            for take in returning {
                moves.note_return(bring_back(store, take)?);
            }
        }
    })
}

/// The takes that are set aside and could come back, by the fixture that each would fill.
fn spare_takes(store: &Store, cycle: &Cycle) -> Result<BTreeMap<Fixture, Take>> {
    let mut takes = store.takes(&cycle.event, cycle.number, TakeFilter::SetAside)?;
    takes.retain(|take| has_current_bots(cycle, take) && !is_given_up(cycle, take));
    // Of two for one fixture, the one that was played last is kept.
    takes.sort_by_key(|take| take.key);
    Ok(takes
        .into_iter()
        .map(|take| (take.fixture(), take))
        .collect())
}

/// Whether a take that has left the timeline was played by the bots that would play it now.
pub(crate) fn has_current_bots(cycle: &Cycle, take: &Take) -> bool {
    let bots = cycle.bots(&take.fixture());
    take.played_by
        .as_ref()
        .is_some_and(|played_by| played_by.starts_with(&bots))
}

/// Whether one of a take's teams withdrew before it was shown, and is still out.
pub(crate) fn is_given_up(cycle: &Cycle, take: &Take) -> bool {
    let mut seats = take.teams.iter().zip(&take.withdrew);
    seats.any(|(&team, &withdrew)| withdrew && !cycle.state.is_active(team))
}

fn takes_in_slots(store: &Store, cycle: &Cycle, slots: &[Slot]) -> Result<Vec<Take>> {
    let mut takes = Vec::new();
    for &slot in slots {
        takes.extend(store.take_in_slot(&cycle.event, cycle.number, slot)?);
    }
    Ok(takes)
}

/// Takes a match out of the timeline, until the format asks for it again. `cycle` must not have any
/// substitute that came after the match was played.
///
/// If it was played ahead of the show, it also gives up its id. The match that takes its place
/// would otherwise be a second take, and so tell the audience that there had been a first.
pub(crate) fn set_aside(store: &Store, cycle: &Cycle, mut take: Take) -> Result<Take> {
    take.place = Place::SetAside;
    take.played_by = Some(cycle.bots(&take.fixture()));
    // The history names a match that was made void, so that one keeps its id.
    if !take.is_shown && take.void.is_none() && store.is_staged(&cycle.event)? {
        take.id.take = free_take_number(
            store,
            &take.id,
            take.id.take + MatchId::OUT_OF_SIGHT,
            MatchId::OUT_OF_SIGHT,
        )?;
    }
    store.save_take(&take)?;
    Ok(take)
}

/// Returns the take as it was before it came back.
fn bring_back(store: &Store, take: Take) -> Result<Take> {
    let mut returned = take.clone();
    returned.place = Place::InTimeline;
    if take.id.is_out_of_sight() {
        let own_number = take.id.take % MatchId::OUT_OF_SIGHT;
        returned.id.take = free_take_number(store, &take.id, own_number, 1)?;
    }
    store.save_take(&returned)?;
    Ok(take)
}

/// The lowest number from `first` on, in steps of `step`, that no take in the slot of `id` has.
fn free_take_number(store: &Store, id: &MatchId, first: u32, step: u32) -> Result<u32> {
    let mut number = first;
    for other in store.takes(&id.event, id.cycle, TakeFilter::InSlot(id.slot))? {
        if other.id.take == number {
            number += step;
        }
    }
    Ok(number)
}

/// The matches that one reconciling has moved, less those that it has moved back.
#[derive(Default)]
struct Moves {
    /// By key.
    set_aside: BTreeMap<i64, Take>,
    returned: Vec<Take>,
}

impl Moves {
    fn note_set_aside(&mut self, take: Take) {
        self.set_aside.insert(take.key, take);
    }

    fn note_return(&mut self, take: Take) {
        if self.set_aside.remove(&take.key).is_none() {
            self.returned.push(take);
        }
    }

    /// Whether a match that counted has been set aside because its series has other teams now.
    fn has_bracket_changed(&self, plan: &CyclePlan) -> bool {
        let mut counted = self.set_aside.values().filter(|take| take.void.is_none());
        counted.any(|take| !plan.has_in_bracket(take.id.slot, &take.teams))
    }

    /// Leaves out the matches that were void anyway, and those that nobody has seen.
    fn add_to_history(&self, store: &Store) -> Result<()> {
        let is_news = |take: &&Take| take.void.is_none() && !take.id.is_out_of_sight();
        for Take { id, .. } in self.set_aside.values().filter(is_news) {
            let r#match = id.to_string();
            store.add_to_history(&id.event, &HistoryAction::Void { r#match }, RESULT_CHANGED)?;
        }
        for Take { id, .. } in self.returned.iter().filter(is_news) {
            let r#match = id.to_string();
            store.add_to_history(
                &id.event,
                &HistoryAction::Unvoid { r#match },
                RESULT_RESTORED,
            )?;
        }
        Ok(())
    }
}

/// Brings the audience's part of the timeline into line with the whole, as far as that follows from
/// what has been shown. Every ruling, and every result that is revealed, ends with this.
pub(crate) fn reconcile_show(
    store: &Store,
    event: &str,
    number: u32,
) -> Result<(Cycle, CyclePlan)> {
    store.write(|| {
        loop {
            let cycle = store.ruled_cycle_in(View::Shown, event, number)?;
            let plan = cycle.plan();
            let mut moving = store.takes(event, number, TakeFilter::ShownAndVacated)?;
            moving.retain(|take| leaves_show(take, &plan) || returns_to_show(take, &plan));
            if moving.is_empty() {
                return Ok((cycle, plan));
            }
            for mut take in moving {
                take.is_vacated_in_show = !take.is_vacated_in_show;
                store.save_take(&take)?;
            }
        }
    })
}

/// Whether the audience can now tell that a match has left the timeline. `plan` is the audience's.
fn leaves_show(take: &Take, plan: &CyclePlan) -> bool {
    let slot = take.id.slot;
    let is_reached = plan.fixtures.first().is_none_or(|next| slot < next.slot);
    take.is_in_show() && (is_reached || plan.stale.contains(&slot))
}

fn returns_to_show(take: &Take, plan: &CyclePlan) -> bool {
    take.place == Place::InTimeline && plan.fixtures.binary_search(&take.fixture()).is_ok()
}
