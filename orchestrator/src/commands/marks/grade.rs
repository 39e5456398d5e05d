//! `grade`

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use mazearena_classroom::grading::gradebook::{self, Export, Gradebook, Platform};
use mazearena_classroom::grading::{self, Graded, GradingProgress, feedback, gradescope};
use mazearena_classroom::{check_uploads_left_waiting, file_names};
use mazearena_games::json::tree;
use mazearena_league::Arena;
use mazearena_league::disclosure::{check_nobody_can_hand_in, is_published};
use mazearena_league::event::Event;
use mazearena_league::store::Store;
use mazearena_sandbox::{Cancellation, Host};
use mazearena_text::{BadInput, count, save};

use super::marks_text;
use crate::commands::events::{load_event, required_data};
use crate::commands::nats_flags::NatsFlags;
use crate::exit::Ending;
use crate::progress::ProgressBar;
use crate::{output, runtime};

/// How often to look whether the daemon has checked the uploads that are waiting.
const UPLOAD_POLL: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazearena grade class.toml --data data
  mazearena grade class.toml --data data --for canvas > marks.csv
  mazearena grade class.toml --data data --gradebook export.csv --column \"Maze bot\" > marks.csv
  mazearena grade class.toml --data data --feedback feedback
  mazearena grade class.toml --bot /autograder/submission --for gradescope")]
pub struct Args {
    /// The event file, which has the rubric
    #[arg(value_name = "EVENT.toml")]
    event: PathBuf,
    /// The data folder; it is made if need be
    #[arg(long, value_name = "DIR", required_unless_present = "bot")]
    data: Option<PathBuf>,
    /// Print the marks as JSON
    #[arg(long, conflicts_with_all = ["platform", "gradebook", "column"])]
    json: bool,
    /// Print a file for this platform to import
    #[arg(long = "for", value_name = "PLATFORM", ignore_case = true)]
    platform: Option<Target>,
    /// Print this export of the platform's gradebook, with the marks filled in
    #[arg(long, value_name = "FILE", requires = "column")]
    gradebook: Option<PathBuf>,
    /// The heading of the column of marks. With --for, the default is the event's name
    #[arg(long, value_name = "HEADING")]
    column: Option<String>,
    /// Write a web page for each team into this folder
    #[arg(long, value_name = "FOLDER")]
    feedback: Option<PathBuf>,
    /// With --for gradescope, the one submission to grade
    #[arg(long, value_name = "BOT")]
    #[arg(conflicts_with_all = ["data", "json", "gradebook", "column", "feedback", "nats"])]
    bot: Option<String>,
    /// With --for gradescope, the file to write [default: results.json]
    #[arg(short, long, value_name = "FILE", conflicts_with = "data")]
    output: Option<PathBuf>,
    #[command(flatten)]
    nats: NatsFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Target {
    Canvas,
    Moodle,
    Blackboard,
    Gradescope,
}

/// What is printed once the class has been graded.
enum Report {
    Table,
    Json,
    NewFile(Platform),
    Filled(Box<Export>),
}

pub fn run(args: &Args) -> Result<Ending> {
    let event = load_event(&args.event)?;
    grading::grading_of(&event)?;
    match (&args.bot, args.platform == Some(Target::Gradescope)) {
        (Some(bot), true) => grade_one(&event, bot, args.output.as_deref()),
        (None, false) => grade_class(&event, args),
        _ => Err(BadInput("--bot and --for gradescope go together".into()).into()),
    }
}

fn choose_report(args: &Args) -> Result<Report, BadInput> {
    Ok(match (&args.gradebook, &args.column, args.platform) {
        (Some(file), Some(column), _) => Report::Filled(Box::new(Export::read(file, column)?)),
        (_, _, Some(Target::Canvas)) => Report::NewFile(Platform::Canvas),
        (_, _, Some(Target::Moodle)) => Report::NewFile(Platform::Moodle),
        (_, _, Some(Target::Blackboard)) => Report::NewFile(Platform::Blackboard),
        (_, Some(_), _) => return Err(BadInput("--column needs --gradebook or --for".into())),
        _ if args.json => Report::Json,
        _ => Report::Table,
    })
}

fn grade_class(event: &Event, args: &Args) -> Result<Ending> {
    let report = choose_report(args)?;
    let data = required_data(args.data.as_deref())?;
    let host = runtime::host()?;
    let cancellation = runtime::cancelled_by_signals()?;
    let take_folder = || Arena::for_grading(data, host.clone(), cancellation.clone());
    let arena = args.nats.dispatching(take_folder)?;
    arena.register(std::slice::from_ref(event))?;
    let store = arena.store()?;
    let stored_event = store.event(Some(&event.id))?;
    let mut published = None;
    if is_published(&store, &event.id)? {
        published = Graded::latest(&store, &stored_event)?.map(|before| before.sheet());
    }
    if let Some(folder) = &args.feedback {
        check_nobody_can_hand_in(&store, &stored_event)?;
        fs::create_dir_all(folder).map_err(|error| BadInput::at(folder, error))?;
    }
    let graded = finish_uploads(&store, event, data, &host, &cancellation)
        .and_then(|()| with_progress(|report| grading::grade(&arena, event, report)));
    let graded = match graded {
        Ok(Some(graded)) => graded,
        Err(error) if !cancellation.is_cancelled() => return Err(error.into()),
        _ => {
            output::note(
                "Stopped. Every finished match is stored, and the same command goes on from there.",
            );
            return Ok(Ending::Interrupted);
        }
    };
    let title = args.column.as_ref().unwrap_or(&event.name);
    let printed = print(report, &graded, title);
    let changes = published.and_then(|before| graded.changes_since(&before));
    for warning in graded.warnings(&store)?.into_iter().chain(changes) {
        tracing::warn!("{warning}");
    }
    printed?;
    if let Some(folder) = &args.feedback {
        write_feedback(&store, &Graded::for_teams(&store, &graded.event)?, folder)?;
    }
    Ok(Ending::Done)
}

/// An upload that has arrived counts, however long its check takes. The daemon makes that check if
/// one is running.
fn finish_uploads(
    store: &Store,
    event: &Event,
    data: &Path,
    host: &Arc<Host>,
    cancellation: &Cancellation,
) -> mazearena_league::Result<()> {
    if store.awaits_uploads(event)? {
        tracing::info!("waiting for uploads to be checked");
    }
    while store.awaits_uploads(event)? && !cancellation.is_cancelled() {
        if Arena::is_owned(data) {
            cancellation.sleep(UPLOAD_POLL);
        } else {
            let owner = Arena::own(data, host.clone(), cancellation.clone())?;
            check_uploads_left_waiting(&owner, event)?;
        }
    }
    Ok(())
}

fn with_progress<T>(work: impl FnOnce(&mut dyn FnMut(GradingProgress)) -> T) -> T {
    let mut bar = ProgressBar::new("matches");
    work(&mut |progress| bar.show(progress.played, progress.total, " or so"))
}

fn print(report: Report, graded: &Graded, title: &str) -> Result<()> {
    let sheet = graded.sheet();
    let Gradebook { content, warnings } = match report {
        Report::Table => return Ok(output::print(marks_text::describe(&sheet))?),
        Report::Json => return Ok(output::print_json(&sheet)?),
        Report::NewFile(platform) => gradebook::new_file(&sheet, platform, title)?,
        Report::Filled(export) => export.fill(&sheet)?,
    };
    output::print_bytes(&content)?;
    for warning in warnings {
        tracing::warn!("{warning}");
    }
    Ok(())
}

fn write_feedback(store: &Store, graded: &Graded, folder: &Path) -> Result<()> {
    let teams = graded.team_ids();
    let mut bar = ProgressBar::new("pages");
    for (done, (team, stem)) in teams.iter().zip(file_names(teams.clone())).enumerate() {
        bar.show(done as u64, teams.len() as u64, "");
        let path = folder.join(format!("{stem}.html"));
        let page = feedback::page(store, graded, team)?;
        save::replace(&path, page.as_bytes()).map_err(|error| BadInput::at(&path, error))?;
    }
    drop(bar);
    let pages = count(teams.len(), "page");
    output::note(format_args!(
        "Wrote {pages} of feedback in {}.",
        folder.display()
    ));
    Ok(())
}

fn grade_one(event: &Event, bot: &str, file: Option<&Path>) -> Result<Ending> {
    let host = runtime::host()?;
    let folder = host.temporary_folder()?;
    let arena = Arena::own(folder.path(), host, runtime::cancelled_by_signals()?)?;
    let results = with_progress(|report| gradescope::grade_one(&arena, event, bot, report))?;
    let Some(results) = results else {
        return Ok(Ending::Interrupted);
    };
    let text = format!("{:#}\n", tree(results));
    let path = file.unwrap_or(Path::new("results.json"));
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| save::replace(path, text.as_bytes()))
        .map_err(|error| BadInput::at(path, error))?;
    output::print(text)?;
    Ok(Ending::Done)
}
