//! Grades one submission for Gradescope's autograder.

use std::path::Path;

use mazearena_league::commitment::{GradingTerms, SeedUse};
use mazearena_league::event::{Event, Rubric};
use mazearena_league::store::Store;
use mazearena_league::{Arena, Result};
use mazearena_referee::Failure;
use mazearena_referee::bot::{Entrant, Source};
use mazearena_referee::log::Status;
use mazearena_replay::summary;
use serde::Serialize;

use super::bots::distinct;
use super::findings::{Origin, TeamFacts, TierFindings, Work};
use super::grader::grading_of;
use super::marks::Evidence;
use super::player::{GradingProgress, Player};
use super::reasons;
use super::seeds::MatchPlace;

/// What `results.json` holds.
#[derive(Debug, Serialize)]
pub struct Results {
    pub score: f64,
    pub output: String,
    /// Gradescope would otherwise be free to read a bot's words as HTML.
    pub output_format: &'static str,
    pub test_output_format: &'static str,
    pub test_name_format: &'static str,
    pub tests: Vec<TestResult>,
}

/// One tier.
#[derive(Debug, Serialize)]
pub struct TestResult {
    pub name: String,
    pub score: f64,
    pub max_score: f64,
    pub status: &'static str,
    pub output: String,
    pub visibility: &'static str,
}

/// Grades the bot that `named` gives, in an `arena` that holds nothing else. A student can run this
/// again and again before the deadline, so its seeds are not those of the marks. It returns `None`
/// if the arena is cancelled.
pub fn grade_one(
    arena: &Arena,
    event: &Event,
    named: &str,
    report: &mut dyn FnMut(GradingProgress),
) -> Result<Option<Results>> {
    let grading = grading_of(event)?;
    let store = arena.store()?;
    store.register(event)?;
    let (terms, staff_bots) =
        GradingTerms::of(event, grading, SeedUse::Autograder, &arena.snapshots)?;
    let bot = submitted_bot(arena, event, named)?;
    let player = Player {
        arena,
        store: &store,
        event,
        grading,
        terms: &terms,
        staff_bots: &staff_bots,
    };
    let Some(mut findings) = player.settle(&distinct([&bot], &arena.snapshots)?, report)? else {
        return Ok(None);
    };
    Ok(Some(results(
        &store,
        &terms.rubric,
        &bot,
        &findings.remove(0),
    )?))
}

/// A submission that can't be read is the student's to mend, so it is graded as one that forfeits.
/// One that is not there is the organiser's.
fn submitted_bot(arena: &Arena, event: &Event, named: &str) -> Result<Entrant> {
    let found = Source::find(named, Path::new(""), event.terms.rules()?.0);
    let bot = match found.and_then(|source| arena.snapshots.add(&source)) {
        Ok(bot) => bot,
        Err(Failure::Team(error)) if Path::new(named).exists() => {
            Source::broken("submission", error.seen_from(Path::new(named)).0).entrant
        }
        Err(failure) => return Err(failure.into()),
    };
    Ok(event.configure_bot(bot))
}

fn results(
    store: &Store,
    rubric: &Rubric,
    bot: &Entrant,
    tiers: &[TierFindings],
) -> Result<Results> {
    let facts = TeamFacts {
        team: bot.id.clone(),
        name: bot.name.clone(),
        work: Some(Work {
            version: bot.hash.clone(),
            origin: Origin::EventFile,
            is_substitute: false,
        }),
        rank: None,
    };
    let evidence = Evidence {
        rubric,
        deadline: None,
        facts: &facts,
        outcomes: &Vec::from_iter(tiers.iter().map(|tier| tier.outcome)),
        rulings: &[],
    };
    let marks = evidence.marks(Vec::new());
    let mut tests = Vec::new();
    for ((tier, found), given) in rubric.tiers.iter().zip(tiers).zip(marks.tiers) {
        let forfeit = first_forfeit(store, found, tier.goal.seats())?;
        tests.push(TestResult {
            name: reasons::goal(&tier.goal),
            score: given.marks,
            max_score: given.out_of,
            status: if given.met { "passed" } else { "failed" },
            output: given.reason + &forfeit.unwrap_or_default(),
            visibility: "visible",
        });
    }
    let mut output =
        "These matches were played on other seeds than those of the class's grading.".to_owned();
    if rubric.rank.is_some() {
        output += " The marks for a place in the standings are not part of this score.";
    }
    Ok(Results {
        score: marks.marks,
        output,
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        tests,
    })
}

/// Why the bot first forfeited in a tier, with the end of its stderr.
fn first_forfeit(store: &Store, tier: &TierFindings, seats: usize) -> Result<Option<String>> {
    for (number, result) in store.graded_results(&tier.series)? {
        let place = MatchPlace::of(number, seats);
        let own = &result.players[place.seat];
        if own.status == Status::Forfeited && place.seed_index < tier.outcome.seeds {
            let stderr = store.graded_match(&tier.series, number)?.stderr;
            let reason = own.reason.as_deref().unwrap_or_default();
            return Ok(Some(format!(
                "\nIts first forfeit: {reason}\n{}",
                summary::tail(&stderr)
            )));
        }
    }
    Ok(None)
}
