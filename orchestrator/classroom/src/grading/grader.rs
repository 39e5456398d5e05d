//! Grades an event: finds what each team handed in, has it played, and stores the findings.

use mazearena_games::json::tree;
use mazearena_league::commitment::{GradingTerms, SeedUse};
use mazearena_league::event::{Event, Goal, Grading, Rubric};
use mazearena_league::store::{GradedUpload, HistoryAction, Store, StoredGrading};
use mazearena_league::{Arena, Result, Submission};
use mazearena_text::BadInput;

use super::bots::{DistinctBot, distinct};
use super::findings::{Findings, TeamFacts, TeamFindings};
use super::player::{GradingProgress, Player};
use super::ranks::Ranks;
use super::sequential::{SeedResult, TierState, Verdict, judge};
use super::sheet::Graded;
use super::works::{latest_adopted_deadline, works_of};

/// Plays whatever the event's rubric still needs, and returns the result. It returns `None` if the
/// arena is cancelled first, and goes on from there the next time.
pub fn grade(
    arena: &Arena,
    event: &Event,
    report: &mut dyn FnMut(GradingProgress),
) -> Result<Option<Graded>> {
    let grading = grading_of(event)?;
    arena.register(std::slice::from_ref(event))?;
    let store = arena.store()?;
    let (terms, staff_bots) = GradingTerms::of(event, grading, SeedUse::Marks, &arena.snapshots)?;
    let commitment = store.commit(&terms)?;
    let history_mark = store.history_mark(&event.id)?;

    let handed_in = arena.submissions(event)?;
    let submissions = &handed_in.teams;
    if submissions.is_empty() && store.teams()?.is_empty() {
        let cause = "there is nobody to grade: `bots` enters no team, and the roster is empty";
        return Err(BadInput::at(&event.path, cause).into());
    }
    let works = works_of(&event.id, submissions)?;
    let adopted_deadline = latest_adopted_deadline(&works);
    let mut ranks = None;
    if terms.rubric.rank.is_some() {
        ranks = Some(Ranks::of(&store, event, &handed_in, &arena.snapshots)?);
    }
    let mut bots = distinct(submissions.iter().map(|one| &one.bot), &arena.snapshots)?;
    count_regrades(&store, event, &mut bots)?;
    warn_of_low_cap(&terms.rubric);

    let player = Player {
        arena,
        store: &store,
        event,
        grading,
        terms: &terms,
        staff_bots: &staff_bots,
    };
    let Some(tiers_by_bot) = player.settle(&bots, report)? else {
        return Ok(None);
    };

    let mut teams = Vec::new();
    for (submission, work) in submissions.iter().zip(works) {
        let id = &submission.bot.id;
        let mut played = bots.iter().zip(&tiers_by_bot);
        if let Some((_, tiers)) = played.find(|(bot, _)| bot.teams.contains(id)) {
            teams.push(TeamFindings {
                facts: TeamFacts {
                    team: id.clone(),
                    name: submission.bot.name.clone(),
                    work: Some(work),
                    rank: ranks.as_ref().map(|ranks| ranks.facts_of(id)),
                },
                tiers: tiers.clone(),
            });
        }
    }
    let stored = StoredGrading {
        commitment: commitment.digest(),
        history_mark,
        adopted_deadline,
        teams: submissions.iter().map(graded_upload).collect(),
        findings: tree(Findings::new(teams)),
    };
    store.save_grading(&event.id, &stored)?;
    let event = store.event(Some(&event.id))?;
    Ok(Some(Graded::from_stored(&store, &event, stored)?))
}

/// Refuses an event that has no rubric.
pub fn grading_of(event: &Event) -> std::result::Result<&Grading, BadInput> {
    event.grading.as_ref().ok_or_else(|| {
        let cause = "this event has no rubric; add a [[grading.tier]] or [grading.rank]";
        BadInput::at(&event.path, cause)
    })
}

fn graded_upload(submission: &Submission) -> GradedUpload {
    GradedUpload {
        team: submission.bot.id.clone(),
        upload: submission.upload.as_ref().map(|chosen| chosen.upload.id),
    }
}

fn count_regrades(store: &Store, event: &Event, bots: &mut [DistinctBot]) -> Result<()> {
    for entry in store.history(&event.id)? {
        if let HistoryAction::Regrade { team } = &entry.act
            && let Some(bot) = bots.iter_mut().find(|bot| bot.teams.contains(team))
        {
            bot.regrades += 1;
        }
    }
    Ok(())
}

fn warn_of_low_cap(rubric: &Rubric) {
    let nothing = SeedResult {
        value: 0.0,
        forfeits: 0,
    };
    let is_toothless = |goal: &Goal| {
        let state = judge(goal, rubric.max_pairs, std::iter::repeat(nothing));
        matches!(state, TierState::Finished(outcome) if outcome.verdict == Verdict::Unsettled)
    };
    for (number, tier) in (1..).zip(&rubric.tiers) {
        if is_toothless(&tier.goal) {
            tracing::warn!(
                "`max_pairs = {}` is too few to settle tier {number} even for a team that gets nothing",
                rubric.max_pairs
            );
        }
    }
}
