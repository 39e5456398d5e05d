//! Lays out a team's feedback. maud escapes every value, so what a bot wrote stays text.

use maud::{Markup, html};
use mazearena_league::Result;
use mazearena_league::disclosure::note_seeds_opened;
use mazearena_league::store::Store;
use mazearena_replay::html::render_for_frame;
use mazearena_replay::summary;
use mazearena_sandbox::HostFault;
use mazearena_text::count;

use super::evidence::TeamMatches;
use crate::grading::marks::{TeamMarks, TierMarks, rounded};
use crate::grading::reasons::{self, figure};
use crate::grading::sheet::Graded;
use crate::page::document;

/// The page of one team. `graded` must be from [`Graded::for_teams`].
pub fn page(store: &Store, graded: &Graded, team: &str) -> Result<String> {
    let sheet = graded.sheet_of(team)?;
    let team = graded.team(team)?;
    let marks = &team.marks;
    let matches = TeamMatches::of(store, graded, &team)?;
    let students: Vec<&str> = marks.members.iter().map(|student| &*student.name).collect();
    let body = html! {
        header {
            p.quiet { (graded.event.name) }
            h1 { (marks.name) }
            @if !students.is_empty() { p { (students.join(" · ")) } }
            p.total { b { (marks.marks) } " of " (sheet.out_of) " marks" }
        }
        (why(graded, marks))
        @if matches.count() > 0 {
            (faults(&matches)?)
            (replays(&matches)?)
        }
        footer.quiet {
            p { "To check these marks for yourself, ask for your appeal bundle." }
            @if let Some(version) = &marks.version { p { "Your bot's hash: " code { (version) } } }
            p { "Commitment: " code { (sheet.commitment) } }
        }
    };
    note_seeds_opened(store, &graded.event.id)?;
    Ok(document(
        &format!("{}: {}", graded.event.name, marks.name),
        &body,
    ))
}

fn why(graded: &Graded, marks: &TeamMarks) -> Markup {
    let tiers = graded.terms.rubric.tiers.iter().zip(&marks.tiers);
    html! {
        section.card {
            h2 { "Your marks, and why" }
            @for (number, (tier, given)) in (1..).zip(tiers) {
                (part(&format!("Tier {number}: {}", reasons::goal(&tier.goal)), given.marks, given.out_of))
                @if given.matches > 0 { (picture(given)) }
                p { (given.reason) }
            }
            @if let Some(rank) = &marks.rank {
                (part("Place in the standings", rank.marks, rank.out_of))
                p { (rank.reason) }
            }
            h3.part { "What was handed in" }
            @for note in &marks.notes { p { (note) } }
        }
    }
}

fn part(title: &str, marks: f64, out_of: f64) -> Markup {
    html! { h3.part { span { (title) } span.number { (marks) " of " (out_of) } } }
}

/// The team's interval and its mean, against the line.
fn picture(tier: &TierMarks) -> Markup {
    let is_share = tier.share.is_some();
    let end = if is_share {
        1.0
    } else {
        (2.0 * tier.line).max(tier.high)
    };
    let percent = |value: f64| rounded((100.0 * value / end).clamp(0.0, 100.0), 1);
    let style = format!(
        "--low:{}%;--mean:{}%;--high:{}%;--target:{}%",
        percent(tier.low),
        percent(tier.mean()),
        percent(tier.high),
        percent(tier.line)
    );
    html! {
        div.against-line.met[tier.met].unsettled[!tier.settled] style=(style) aria-hidden="true" {
            i.range {} i.target {} i.mean {}
        }
        div.axis.quiet aria-hidden="true" {
            small { "0" }
            small { "The white mark is the line, at " (figure(is_share, tier.line)) }
            small { (figure(is_share, end)) }
        }
    }
}

fn faults(matches: &TeamMatches<'_>) -> Result<Markup> {
    let mut totals = matches.totals();
    totals.retain(|(_, total)| *total > 0);
    let played = count(matches.count(), "match");
    Ok(html! {
        section.card {
            h2 { "Faults" }
            @if totals.is_empty() {
                p { "Your bot made none in its " (played) "." }
            } @else {
                p {
                    "In its " (played) ": "
                    @for (kind, total) in totals { span.tag { (kind) ": " (total) } " " }
                }
            }
            @for example in matches.examples()? {
                p { b { (example.place) } ". " (example.what) }
                @if !example.stderr.trim().is_empty() { pre tabindex="0" { (example.stderr.trim_end()) } }
            }
        }
    })
}

fn replays(matches: &TeamMatches<'_>) -> Result<Markup> {
    let mut replays = Vec::new();
    for (label, mut recording) in matches.worst()? {
        let title = format!("{label}. {}", summary::verdict(&recording.result()));
        let frame = render_for_frame(&mut recording).map_err(HostFault::cannot("draw a replay"))?;
        replays.push((title, frame));
    }
    Ok(html! {
        section.card {
            h2 { "Your worst losses" }
            @if replays.is_empty() { p { "There are none to watch." } }
            @for (index, (title, frame)) in replays.iter().enumerate() {
                details name="replay" open[index == 0] {
                    summary { (title) }
                    iframe title=(title) srcdoc=(frame) {}
                }
            }
        }
    })
}
