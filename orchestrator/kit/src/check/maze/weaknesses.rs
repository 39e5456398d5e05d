//! Warnings about what keeps a working bot from scoring.

use mazearena_referee::log::FaultKind;

use super::moves::{heads_for_the_coin, is_maze_trial};
use super::trials;
use crate::check::played::PlayedTrial;
use crate::check::report::Finding;

pub fn weaknesses(played: &[PlayedTrial]) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(finding) = played.iter().find_map(hits_walls) {
        findings.push(finding);
    }
    if is_aimless(played) {
        let advice = "It keeps to the protocol, so what is left is its play. Watch it with \
                      `mazearena match BOT --watch`.";
        let problem = "It scored nothing in any trial.";
        let on_site = "It keeps to the protocol, so what is left is its play. Watch it in a \
                       practice match.";
        findings.push(Finding::warning("no-score", problem, advice).on_site(on_site));
    }
    findings
}

fn hits_walls(trial: &PlayedTrial) -> Option<Finding> {
    // The other trials are about the rival, which may be what blocked the move.
    if !trials::SOLO.contains(&trial.spec) {
        return None;
    }
    let (step, _) = trial.first_fault(FaultKind::Blocked)?;
    let action = trial.action(step)?;
    let problem = format!(
        "It walks into walls: in step {step} of {}, it said `{action}`.",
        trial.spec.name
    );
    let advice = "Such a move is lost. Before moving, test that the cell is on the board and not \
                  among `obstacles`.";
    Some(Finding::warning("hits-walls", problem, advice).showing(trial.drawing(step)))
}

/// Whether the bot never scored, and not merely because its trials ended on its way to the coin.
fn is_aimless(played: &[PlayedTrial]) -> bool {
    let never_scored = played.iter().all(|trial| trial.player.score == 0);
    let was_on_its_way = played
        .iter()
        .all(|trial| is_maze_trial(trial) && heads_for_the_coin(trial));
    never_scored && !was_on_its_way
}
