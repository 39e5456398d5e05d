//! One frame of the terminal view: the board, and beside it the step, the scores and the clocks.

use mazearena_games::scene::seat_letter;
use mazearena_referee::log::{FaultCounts, Replay};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::board;
use crate::summary;

const PANEL_WIDTH: u16 = 32;
const KEYS: &str = "space pause  ←→ step  0-9 PgUp PgDn seek  +- speed  q leave";

/// Where the playhead is.
pub struct State {
    pub step: u64,
    pub speed: f64,
    pub is_paused: bool,
    pub is_at_end: bool,
    pub is_live: bool,
}

pub fn draw(frame: &mut Frame<'_>, replay: &mut Replay, state: &State) {
    let [main, keys] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(frame.area());
    let [left, _] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(PANEL_WIDTH + 2)]).areas(main);
    let times = replay
        .step(state.step)
        .filter(|_| state.step > 0)
        .map(|step| step.us)
        .unwrap_or_default();
    let verdict = state.is_at_end.then(|| summary::verdict(&replay.result()));
    let recorded = replay.latest().steps();
    let progress = replay.seek(state.step);
    let result = progress.result();
    let rules = progress.rules();
    let play = progress.play();
    let seats = result.players.len();
    let used = board::draw(
        &play.scene().board,
        &play.scene().sprites,
        seats,
        left,
        frame.buffer_mut(),
    );

    let total = if state.is_live { rules.steps } else { recorded };
    let filled = (state.step * u64::from(PANEL_WIDTH - 2))
        .checked_div(total)
        .unwrap_or(0) as usize;
    let pace = if state.is_paused {
        "paused".into()
    } else {
        format!("{}/s", (state.speed * 100.0).round() / 100.0)
    };
    let mut lines = vec![
        Line::from(vec![
            format!("Step {} of {total}", state.step).bold(),
            format!("  {pace}").dim(),
        ]),
        Line::from(vec![
            "━".repeat(filled).into(),
            "─"
                .repeat(usize::from(PANEL_WIDTH - 2).saturating_sub(filled))
                .dim(),
        ]),
    ];
    let is_roomy = usize::from(main.height) >= 5 * seats + 5;
    for (seat, player) in result.players.iter().enumerate() {
        let badge = Span::styled(
            format!(" {} ", seat_letter(seat, seats)),
            Style::new().fg(Color::Black).bg(board::seat_colour(seat)),
        );
        lines.extend(is_roomy.then(Line::default));
        lines.push(Line::from(vec![
            badge.bold(),
            format!(" {:>3}  ", player.score).bold(),
            player.name.as_str().into(),
        ]));
        if let Some(downfall) = summary::downfall(player) {
            lines.push(Line::from(if is_roomy { downfall } else { "    out".into() }).red());
            continue;
        }
        let last = times
            .get(seat)
            .copied()
            .flatten()
            .map_or("-".into(), |micros| {
                format!("{:.2}", micros as f64 / 1000.0)
            });
        lines.push(
            format!(
                "    {last} ms, {:.2} s in all",
                player.time_ms.total / 1000.0
            )
            .dim()
            .into(),
        );
        if is_roomy && !rules.bank.is_zero() {
            lines.push(
                format!("    bank {:.2} s", progress.bank(seat).as_secs_f64())
                    .dim()
                    .into(),
            );
        }
        if is_roomy && player.faults != FaultCounts::default() {
            lines.push(
                format!("    {}", summary::faults(&player.faults))
                    .yellow()
                    .into(),
            );
        }
    }
    lines.extend(
        verdict
            .into_iter()
            .flat_map(|verdict| [Line::default(), verdict.bold().into()]),
    );
    let [_, side] =
        Layout::horizontal([Constraint::Length(used + 2), Constraint::Fill(1)]).areas(main);
    frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: false }), side);
    frame.render_widget(KEYS.dim(), keys);
}
