//! One picture of the terminal view: the board, and beside it the step, the scores and the clocks.

use std::time::Duration;

use mazearena_games::scene::{Board, seat_letter};
use mazearena_referee::log::{FaultCounts, Player, Replay};
use mazearena_text::printable;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::playhead::PlayheadState;
use super::{board, picture};
use crate::summary;

const PANEL_WIDTH: u16 = 32;
/// The space between the board and the panel.
const GAP: u16 = 2;
const PROGRESS_BAR_WIDTH: usize = 30;
const MAX_ACTION_WIDTH: usize = 26;
const KEYS: &str = "space pause  ←→ step  0-9 PgUp PgDn seek  +- speed  q leave";

pub(super) fn draw(frame: &mut Frame<'_>, replay: &mut Replay, playback: &PlayheadState) {
    let [main, bottom_line] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(frame.area());
    let [board_area, _] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(PANEL_WIDTH + GAP)])
            .areas(main);

    let progress = replay.seek(playback.step);
    let seats = progress.header().bots.len();
    let scene = progress.play().scene();
    let board_width = match &scene.board {
        Board::Picture(shown) => picture::draw(shown, board_area, frame.buffer_mut()),
        _ => board::draw(&scene, seats, board_area, frame.buffer_mut()),
    };

    let has_space_for_details = usize::from(main.height) >= 5 * seats + 5;
    let mut lines = progress_lines(replay, playback);
    lines.extend(scoreboard(replay, playback.step, has_space_for_details));
    if playback.is_at_end {
        lines.push(Line::default());
        lines.push(summary::verdict(&replay.result()).bold().into());
    }
    let [_, panel_area] =
        Layout::horizontal([Constraint::Length(board_width + GAP), Constraint::Fill(1)])
            .areas(main);
    frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: false }), panel_area);
    frame.render_widget(KEYS.dim(), bottom_line);
}

/// The step and the speed, and under them a progress bar.
fn progress_lines(replay: &Replay, playback: &PlayheadState) -> Vec<Line<'static>> {
    let total = if playback.is_live {
        replay.latest().rules().steps
    } else {
        replay.latest().steps()
    };
    let speed = if playback.is_paused {
        "paused".into()
    } else {
        format!("{}/s", (playback.speed * 100.0).round() / 100.0)
    };
    let filled = (playback.step * PROGRESS_BAR_WIDTH as u64)
        .checked_div(total)
        .unwrap_or(0) as usize;
    let unfilled = PROGRESS_BAR_WIDTH.saturating_sub(filled);
    vec![
        Line::from(vec![
            format!("Step {} of {total}", playback.step).bold(),
            format!("  {speed}").dim(),
        ]),
        Line::from(vec!["━".repeat(filled).into(), "─".repeat(unfilled).dim()]),
    ]
}

/// A few lines on each seat as it stood after `step`.
fn scoreboard(replay: &mut Replay, step: u64, is_detailed: bool) -> Vec<Line<'static>> {
    // The time of step 0 is that of starting up, and not of a move.
    let logged = replay.step(step).filter(|_| step > 0).unwrap_or_default();
    let progress = replay.seek(step);
    let has_bank = !progress.rules().bank.is_zero();
    let players = progress.result().players;
    let mut lines = Vec::new();
    for (seat, player) in players.iter().enumerate() {
        if is_detailed {
            lines.push(Line::default());
        }
        lines.push(score_line(player, seat, players.len()));
        if let Some(why_out) = summary::why_out(player) {
            let text = if is_detailed {
                why_out
            } else {
                "    out".into()
            };
            lines.push(Line::from(text).red());
            continue;
        }
        let move_ms = match logged.us.get(seat) {
            Some(&Some(micros)) => format!("{:.2}", micros as f64 / 1000.0),
            _ => "-".into(),
        };
        let total_seconds = player.time_ms.total / 1000.0;
        let times = format!("    {move_ms} ms, {total_seconds:.2} s in all");
        lines.push(times.dim().into());
        // A built-in game's board shows what each bot did, but an outside game's need not.
        if is_detailed && progress.header().game_hash.is_some() {
            let action = logged.actions.get(seat).cloned().flatten();
            let action = printable(&action.unwrap_or_default(), MAX_ACTION_WIDTH);
            lines.push(format!("    {action}").into());
        }
        if is_detailed && has_bank {
            lines.push(bank_line(progress.bank(seat)));
        }
        if is_detailed && player.faults != FaultCounts::default() {
            let faults = format!("    {}", summary::faults(&player.faults));
            lines.push(faults.yellow().into());
        }
    }
    lines
}

fn score_line(player: &Player, seat: usize, seats: usize) -> Line<'static> {
    let badge_style = Style::new().fg(Color::Black).bg(board::seat_colour(seat));
    let badge = Span::styled(format!(" {} ", seat_letter(seat, seats)), badge_style);
    Line::from(vec![
        badge.bold(),
        format!(" {:>3}  ", player.score).bold(),
        player.name.clone().into(),
    ])
}

fn bank_line(bank: Duration) -> Line<'static> {
    format!("    bank {:.2} s", bank.as_secs_f64()).dim().into()
}
