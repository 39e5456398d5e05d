//! What the room is shown after each kind of ruling.

use mazearena_league::dispatch::MatchRequest;
use mazearena_league::format::TeamStatus;
use mazearena_league::ruling::Ruling;
use mazearena_league::store::MatchId;

use super::made_up_matches::{Scorer, random_scores};
use super::rig::Rig;
use crate::lock::lock;
use crate::show::{ShowCommand, ShowPhase};

const FINAL: &str = "format = 'knockout'\nstaged = true\nthird_place = true";

/// The team whose id sorts first wins, or with `is_upset`, the other.
fn by_id(is_upset: bool) -> Scorer {
    Box::new(move |request: &MatchRequest| {
        let bots = &request.spec.bots;
        if (bots[0].id < bots[1].id) == is_upset {
            vec![0, 1]
        } else {
            vec![1, 0]
        }
    })
}

/// A final of eight teams, all played, in which the better seed wins every match.
fn final_shown_for(rounds: usize) -> Rig {
    let mut rig = Rig::new(FINAL, 8, by_id(false));
    rig.play_all();
    for _ in 0..rounds {
        rig.direct(ShowCommand::SkipRound);
    }
    rig
}

fn id(text: &str) -> MatchId {
    text.parse().unwrap()
}

fn set_status(team: &str, status: TeamStatus) -> Ruling {
    Ruling::SetStatus(team.into(), status)
}

fn podium(rig: &Rig) -> Vec<String> {
    let rows = rig.projected_standings().standings.into_iter();
    rows.take(3).map(|row| row.id).collect()
}

#[test]
fn the_opponent_of_a_withdrawn_team_goes_through_whatever_was_played_ahead() {
    let mut rig = final_shown_for(1);
    let withdrawal = set_status("team 1", TeamStatus::Withdrawn);
    let effect = "The ruling voids 6 matches, none of them shown.";
    assert!(rig.preview(&withdrawal).unwrap().contains(effect));
    assert!(rig.rule(&withdrawal).contains(effect));
    rig.finish();
    assert_eq!(podium(&rig), ["t2", "t4", "t3"]);
    for listed in rig.matches(&rig.public) {
        assert_eq!(listed.void, None);
        assert_eq!(id(&listed.id).take, 1);
    }
    // Going through the show again changes nothing.
    let results = rig.results(&rig.organiser);
    rig.direct(ShowCommand::Rewind);
    rig.finish();
    assert_eq!(rig.results(&rig.public), results);
}

#[test]
fn a_finalist_that_withdraws_comes_second() {
    let mut rig = final_shown_for(3);
    rig.rule(&set_status("t1", TeamStatus::Withdrawn));
    rig.finish();
    assert_eq!(podium(&rig), ["t2", "t1", "t3"]);
    assert_eq!(rig.standings(&rig.organiser).winners, ["t2"]);
}

#[test]
fn a_match_of_a_withdrawn_team_is_not_given_up_for_a_replay_that_cannot_be_played() {
    let rig = final_shown_for(4);
    rig.rule(&set_status("t1", TeamStatus::Withdrawn));
    let refusal = rig.try_rule(&Ruling::Replay(id("cup-c1-r1-p1-m1")), None);
    assert!(
        refusal
            .unwrap_err()
            .to_string()
            .contains("t1 has withdrawn")
    );
    assert_eq!(podium(&rig)[0], "t1");
}

#[test]
fn skipping_the_round_of_third_place_leaves_the_final() {
    let rig = final_shown_for(3);
    let bracket = rig.projected_standings().bracket;
    let undecided = bracket.iter().filter(|series| series.winner.is_none());
    let stages: Vec<&str> = undecided.map(|series| series.stage.as_str()).collect();
    assert_eq!(stages, ["final"]);
}

#[test]
fn a_substitute_plays_from_its_teams_next_round() {
    let mut rig = final_shown_for(1);
    rig.direct(ShowCommand::SkipSeries);
    let substitute = |team: &str| Ruling::Substitute {
        team: team.into(),
        bot: "house:shortest".into(),
    };
    assert!(rig.rule(&substitute("t1")).contains("from round 3"));
    assert!(rig.rule(&substitute("t2")).contains("from round 2"));
    let before = lock(&rig.ledger).match_count;
    rig.finish();
    // They are t2's semi-final and the final. The series for third place has the same bots.
    assert_eq!(lock(&rig.ledger).match_count - before, 4);
    assert!(
        rig.rule(&substitute("t3"))
            .contains("only in a further cycle")
    );
}

#[test]
fn disqualifying_the_winner_takes_the_podium_down_until_it_is_reinstated() {
    let mut rig = Rig::new(FINAL, 13, random_scores(1));
    rig.finish();
    let results = rig.results(&rig.public);
    let winner = podium(&rig).remove(0);
    rig.rule(&set_status(&winner, TeamStatus::Disqualified));
    rig.play_all();
    assert_eq!(rig.scene().phase, ShowPhase::Table);
    assert!(rig.projected_standings().winners.is_empty());
    rig.finish();
    assert_ne!(podium(&rig)[0], winner);

    let played = lock(&rig.ledger).match_count;
    rig.rule(&set_status(&winner, TeamStatus::Active));
    assert_eq!(rig.scene().phase, ShowPhase::Winner);
    assert_eq!(rig.results(&rig.public), results);
    rig.play_all();
    assert_eq!(lock(&rig.ledger).match_count, played);
}

#[test]
fn the_room_is_told_of_a_ruling_on_the_match_on_the_screen() {
    let first = id("cup-c1-r1-p1-m1");
    for (ruling, words) in [
        (Ruling::Void(first.clone()), "is void. The reason: a test"),
        (Ruling::Replay(first), "is void, and is played again"),
        (
            set_status("t1", TeamStatus::Disqualified),
            "Team 1 is disqualified",
        ),
        (
            set_status("t8", TeamStatus::Withdrawn),
            "Team 8 has withdrawn",
        ),
    ] {
        let mut rig = final_shown_for(0);
        assert_eq!(rig.direct(ShowCommand::Skip).phase, ShowPhase::Countdown);
        rig.rule(&ruling);
        let scene = rig.scene();
        assert!(scene.void && scene.phase == ShowPhase::Result);
        assert!(scene.verdict.as_ref().unwrap().contains(words), "{scene:?}");
        assert_eq!(rig.projected_standings().matches, 0);
    }
}

#[test]
fn a_replay_that_changes_a_series_is_not_given_away_by_later_matches() {
    let mut rig = final_shown_for(2);
    let public_voids = |rig: &Rig| {
        let matches = rig.matches(&rig.public).into_iter();
        matches.filter(|listed| listed.void.is_some()).count()
    };
    rig.rule(&Ruling::Void(id("cup-c1-r1-p1-m2")));
    rig.rule(&Ruling::Replay(id("cup-c1-r1-p1-m1")));
    lock(&rig.ledger).scorer = by_id(true);
    rig.play_all();
    assert_eq!(public_voids(&rig), 2);

    let scene = rig.direct(ShowCommand::SkipSeries);
    assert_eq!(scene.bout.unwrap().winner.unwrap(), "t8");
    // Its semi-final was played by t1.
    assert_eq!(public_voids(&rig), 4);
}

#[test]
fn a_cup_that_starts_again_is_won_in_its_new_bracket() {
    let mut rig = final_shown_for(0);
    rig.finish();
    assert!(rig.rule(&Ruling::Start).contains("no longer count"));
    rig.start_if_requested();
    assert_eq!(rig.scene().phase, ShowPhase::Table);
    lock(&rig.ledger).scorer = by_id(true);
    rig.finish();
    assert_eq!(podium(&rig), ["t8", "t7", "t6"]);
    assert_eq!(rig.standings(&rig.organiser).latest_cycle, 2);
    let outcome = rig.rule(&set_status("t1", TeamStatus::Disqualified));
    assert!(
        outcome.contains("voids 2 matches, 2 of them shown"),
        "{outcome}"
    );
}

#[test]
fn after_a_restart_the_show_knows_how_far_it_had_got() {
    let mut rig = final_shown_for(0);
    assert!(!rig.scene().begun);
    rig.direct(ShowCommand::SkipRound);
    rig.restart();
    let scene = rig.scene();
    assert!(scene.begun);
    assert_eq!(scene.next.unwrap().stage, "semi-final");
    rig.finish();
    rig.restart();
    assert_eq!(rig.scene().phase, ShowPhase::Winner);
}
