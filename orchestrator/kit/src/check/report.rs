//! The report of a check. The comments on its types and fields are also its JSON Schema's text.

use mazearena_games::Score;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The outcome of a check, as `check --json` gives it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// Whether no finding is an error.
    pub passed: bool,
    /// Errors first.
    pub findings: Vec<Finding>,
    /// The matches that were played.
    pub trials: Vec<TrialSummary>,
    /// The end of the bot's stderr in the first match that went wrong, or else in the first.
    pub stderr: String,
    /// How a bot with no `bot.toml` was run, unless the default way suited it.
    pub inferred: Option<Inferred>,
}

/// What was found out by trial about a bot that has no `bot.toml`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Inferred {
    /// The `bot.toml` that runs it in the way that was checked.
    pub manifest: String,
    /// A sentence for each program that was tried, with what came of it.
    pub tried: Vec<String>,
}

/// One thing to mend.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// A fixed word for the kind of mistake, such as `not-flushed`.
    #[serde(skip_deserializing)]
    #[schemars(!skip_deserializing)]
    pub code: &'static str,
    pub severity: Severity,
    /// What is wrong.
    pub problem: String,
    /// How to mend it.
    pub advice: String,
    /// Takes the place of `advice` for a student who has only a browser.
    #[serde(skip)]
    advice_on_site: Option<String>,
    /// Lines to show as they are: a traceback, a board, or lines for `bot.toml`.
    pub detail: Option<String>,
}

/// How much a finding matters.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The bot fails the check.
    Error,
    /// The bot can play, but would lose points.
    Warning,
}

/// One match of a check.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TrialSummary {
    pub name: String,
    /// Whether the bot played to the end.
    pub finished: bool,
    pub actions: u64,
    pub score: Score,
    pub median_ms: f64,
}

impl Finding {
    pub(super) fn error(
        code: &'static str,
        problem: impl Into<String>,
        advice: impl Into<String>,
    ) -> Finding {
        Finding {
            code,
            severity: Severity::Error,
            problem: problem.into(),
            advice: advice.into(),
            advice_on_site: None,
            detail: None,
        }
    }

    pub(super) fn warning(
        code: &'static str,
        problem: impl Into<String>,
        advice: impl Into<String>,
    ) -> Finding {
        Finding {
            severity: Severity::Warning,
            ..Finding::error(code, problem, advice)
        }
    }

    /// The same finding, with `lines` as its detail unless they are blank.
    pub(super) fn showing(mut self, lines: impl AsRef<str>) -> Finding {
        let lines = lines.as_ref().trim_end();
        if !lines.is_empty() {
            self.detail = Some(lines.into());
        }
        self
    }

    /// The same finding, with other advice for a student who has no command line and no manual.
    pub(super) fn on_site(mut self, advice: impl Into<String>) -> Finding {
        self.advice_on_site = Some(advice.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Report {
    /// The report on something that could not even be read as a bot.
    pub fn unreadable(cause: &str) -> Report {
        let advice = "A bot is a program in Python, JavaScript, Java, C, C++ or Rust, as one file or \
                      in a folder. A bot.toml beside it can say how to run it.";
        let finding = Finding::error("unreadable", cause, advice);
        Report::new(vec![finding], Vec::new(), String::new())
    }

    /// The same report, for a student who has only a browser.
    pub fn for_site(mut self) -> Report {
        for finding in &mut self.findings {
            if let Some(advice) = finding.advice_on_site.take() {
                finding.advice = advice;
            }
        }
        self
    }

    pub(super) fn new(findings: Vec<Finding>, trials: Vec<TrialSummary>, stderr: String) -> Report {
        let mut findings = one_of_each_code(findings);
        findings.sort_by_key(|finding| finding.severity);
        Report {
            passed: !findings.iter().any(Finding::is_error),
            findings,
            trials,
            stderr,
            inferred: None,
        }
    }
}

/// Many trials show the same mistake. This keeps the first error of each code, or else its first
/// warning.
fn one_of_each_code(findings: Vec<Finding>) -> Vec<Finding> {
    let mut kept: Vec<Finding> = Vec::new();
    for finding in findings {
        match kept.iter_mut().find(|known| known.code == finding.code) {
            Some(known) if finding.is_error() && !known.is_error() => *known = finding,
            Some(_) => {}
            None => kept.push(finding),
        }
    }
    kept
}
