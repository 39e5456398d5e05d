//! The one diagnosis that `check`, `adopt`, `rehearse` and uploads all make.

use mazearena_referee::Failure;
use mazearena_referee::bot::{Entrant, InferenceScope, Launch};

use super::attempt::Candidate;
use super::audition::scores;
use super::candidates;
use super::examination::examine;
use super::inference::{Configure, infer, is_default};
use super::remedies::Remedies;
use super::report::Report;
use super::runner::Checker;

/// A checked bot.
pub struct Diagnosis {
    /// The bot, as it was run.
    pub bot: Entrant,
    pub report: Report,
    /// For a bot with no `bot.toml`, the one that it needs, if any of its files could be run.
    pub manifest: Option<String>,
    /// For such a bot, the path of the program that was chosen.
    pub program: Option<String>,
}

impl Checker<'_> {
    /// Finds how to run `bot`, if it has no `bot.toml`, and checks it.
    ///
    /// # Errors
    /// The host failed, the check was cancelled, or the game and its rules allow no trial. What is
    /// wrong with the bot is in the report, and is never an error.
    pub fn diagnose(&self, bot: &Entrant, configure: Configure<'_>) -> Result<Diagnosis, Failure> {
        let Some(inference) = infer(self, bot, self.candidates(bot)?, configure)? else {
            let report = match &bot.launch {
                Launch::Broken { reason } => Report::unreadable(reason),
                _ => examine(self, bot, Remedies::All)?,
            };
            return Ok(Diagnosis {
                bot: bot.clone(),
                report,
                manifest: None,
                program: None,
            });
        };
        let mut report = examine(self, &inference.bot, Remedies::ChangesOfCode)?;
        report.findings.extend(inference.doubts);
        let manifest = inference.inferred.manifest.clone();
        if !inference.is_default || !report.passed || inference.inferred.tried.len() > 1 {
            report.inferred = Some(inference.inferred);
        }
        Ok(Diagnosis {
            bot: inference.bot,
            report,
            manifest: Some(manifest),
            program: Some(inference.program),
        })
    }

    /// Finds how to run `bot` for a match, and does not check it. A lone script whose source shows
    /// no sign of needing more is run in the default way, without a trial. A bot in which nothing
    /// can be run is given back as it came.
    pub fn prepare(&self, bot: &Entrant, configure: Configure<'_>) -> Result<Entrant, Failure> {
        let candidates = self.candidates(bot)?;
        let is_in_doubt =
            |candidate: &Candidate| candidate.is_evident() && !is_default(candidate, bot);
        let is_broken = matches!(bot.launch, Launch::Broken { .. });
        let inference = if is_broken || candidates.iter().any(is_in_doubt) {
            infer(self, bot, candidates, configure)?
        } else {
            None
        };
        let mut prepared = inference.map_or_else(|| bot.clone(), |inference| inference.bot);
        prepared.to_infer = InferenceScope::Nothing;
        Ok(prepared)
    }

    /// Whether a file bot or a solver scores in an ordinary game, whatever its check has found.
    /// Such bots were written for a course's own programs and maps, and not for these trials.
    pub fn scores_despite_errors(&self, bot: &Entrant) -> Result<bool, Failure> {
        let is_from_a_course = matches!(bot.launch, Launch::Files { .. } | Launch::Once { .. });
        Ok(is_from_a_course && scores(self, bot)?)
    }

    fn candidates(&self, bot: &Entrant) -> Result<Vec<Candidate>, Failure> {
        match bot.to_infer {
            InferenceScope::Nothing => Ok(Vec::new()),
            _ => candidates::list(self, bot),
        }
    }
}
