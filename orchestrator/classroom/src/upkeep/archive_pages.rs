//! The pages of an archive that are not replays: the standings, and one for each team.

use maud::{Markup, html};
use mazearena_league::format::{TableRound, TableTeam};
use mazearena_league::standings::{Standings, StandingsRow};
use mazearena_referee::log::MatchResult;
use mazearena_replay::summary;
use mazearena_text::count;

use crate::file_names::file_names;
use crate::page::document;

pub(super) struct ArchivedMatch {
    /// The name of its files, without their suffixes.
    pub stem: String,
    pub result: MatchResult,
}

pub(super) struct Pages<'a> {
    standings: &'a Standings,
    matches: &'a [ArchivedMatch],
    /// The stem of each team's file, in the order of the standings.
    stems: Vec<String>,
}

impl<'a> Pages<'a> {
    pub fn new(standings: &'a Standings, matches: &'a [ArchivedMatch]) -> Pages<'a> {
        Pages {
            standings,
            matches,
            stems: file_names(standings.standings.iter().map(|row| row.id.as_str())),
        }
    }

    /// Each page's path and text.
    pub fn all(&self) -> Vec<(String, String)> {
        let mut pages = vec![(
            "index.html".into(),
            document(&self.standings.name, &self.index()),
        )];
        for (row, stem) in self.standings.standings.iter().zip(&self.stems) {
            pages.push((
                format!("teams/{stem}.html"),
                document(&row.name, &self.team(row)),
            ));
        }
        pages
    }

    fn index(&self) -> Markup {
        let standings = self.standings;
        html! {
            h1 { (standings.name) }
            p.quiet { (count(standings.matches, "match")) ". Pick a team to watch its matches." }
            section.card {
                h2 { "Standings" }
                table {
                    tr {
                        th.number { "Rank" }
                        th { "Team" }
                        @for heading in ["Played", "Won", "Drawn", "Lost", "Points", "Rating", "95% interval"] {
                            th.number { (heading) }
                        }
                    }
                    @for (row, stem) in standings.standings.iter().zip(&self.stems) {
                        (standings_row(row, stem))
                    }
                }
                p.quiet { (standings.ranking_rule) }
                @if standings.seats > 2 {
                    p.quiet { "A match is a win, a draw or a loss against each other seat." }
                }
            }
            @if !standings.bracket.is_empty() { (self.bracket()) }
            @if !standings.table_rounds.is_empty() { (self.knockout_tables()) }
        }
    }

    fn name_of(&self, id: &str) -> &str {
        let row = self.standings.standings.iter().find(|row| row.id == id);
        row.map_or("", |row| &row.name)
    }

    fn bracket(&self) -> Markup {
        let name_of = |id: &Option<String>| id.as_ref().map_or("", |id| self.name_of(id));
        html! {
            section.card {
                h2 { "Bracket" }
                table {
                    tr { th { "Stage" } th { "Teams" } th.number { "Points" } th { "Winner" } }
                    @for series in &self.standings.bracket {
                        tr {
                            td { (series.stage) }
                            td { (name_of(&series.teams[0])) " v " (name_of(&series.teams[1])) }
                            td.number { (series.points[0]) "–" (series.points[1]) }
                            td { (name_of(&series.winner)) }
                        }
                    }
                }
            }
        }
    }

    fn knockout_tables(&self) -> Markup {
        html! {
            section.card {
                h2 { "Bracket" }
                table {
                    tr { th { "Stage" } th { "Team" } th.number { "Points" } th { "Result" } }
                    @for round in &self.standings.table_rounds {
                        @for id in &round.byes {
                            tr { td { (round.stage) } td { (self.name_of(id)) } td {} td { "bye" } }
                        }
                        @for table in &round.tables {
                            @for team in &table.teams { (self.table_team(round, table.pairing, team)) }
                        }
                    }
                }
            }
        }
    }

    fn table_team(
        &self,
        round: &TableRound<String>,
        table: u32,
        team: &TableTeam<String>,
    ) -> Markup {
        let is_final = round.round as usize == self.standings.table_rounds.len();
        let result = match team.through {
            Some(true) if is_final => "winner",
            Some(true) => "through",
            Some(false) => "out",
            None => "",
        };
        html! {
            tr {
                td { (round.stage) @if round.tables.len() > 1 { ", table " (table) } }
                td { (self.name_of(&team.id)) }
                td.number { (team.points) }
                td { (result) }
            }
        }
    }

    fn team(&self, row: &StandingsRow) -> Markup {
        let has_played = |played: &&ArchivedMatch| {
            played
                .result
                .players
                .iter()
                .any(|player| player.id == row.id)
        };
        html! {
            a href="../index.html" { (self.standings.name) }
            h1.name { (row.name) }
            @if let Some(reason) = &row.disqualified_for { p { "Disqualified: " (reason) } }
            section.card {
                h2 { "Matches" }
                table {
                    tr { th { "Replay" } th { "Result" } th { "Log" } }
                    @for played in self.matches.iter().filter(has_played) { (match_row(played)) }
                }
            }
        }
    }
}

fn standings_row(row: &StandingsRow, stem: &str) -> Markup {
    html! {
        tr {
            td.number { (row.rank) }
            td { a href={ "teams/" (stem) ".html" } { (row.name) } }
            @for figure in [row.played, row.wins, row.draws, row.losses] { td.number { (figure) } }
            td.number { b { (row.points) } }
            td.number { (row.rating.round()) }
            td.number { (row.rating_low.round()) " to " (row.rating_high.round()) }
        }
    }
}

fn match_row(ArchivedMatch { stem, result }: &ArchivedMatch) -> Markup {
    let names: Vec<&str> = result.players.iter().map(|player| &*player.name).collect();
    html! {
        tr {
            td { a href={ "../matches/" (stem) ".html" } { (names.join(" v ")) } }
            td { (summary::verdict(result)) }
            td { a href={ "../matches/" (stem) ".jsonl.zst" } download { "Log" } }
        }
    }
}
