//! The commands in the guides, run as they are written.

use std::path::Path;

use crate::support::{BINARY, Daemon, Scratch, assert_has, project, run, search_path};

/// Runs a page's `sh` blocks in order, and saves each block that begins with a comment naming its
/// file. Returns all that the `sh` blocks printed.
fn follow(scratch: &Scratch, page: &str) -> String {
    let binary_folder = Path::new(BINARY).parent().unwrap();
    let path = format!("{}:{}", binary_folder.display(), search_path());
    let markdown = std::fs::read_to_string(project(page)).unwrap();
    let mut printed = String::new();
    for block in markdown.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        let first_line = text.lines().next().unwrap_or_default();
        if language == "sh" {
            let mut shell = scratch.command_for("sh");
            shell.args(["-ec", text]).env("PATH", &path);
            printed += &run(&mut shell).ok().stdout;
        } else if let Some(file) = first_line.strip_prefix("# ") {
            scratch.write(file, text);
        }
    }
    printed
}

/// The commands that `--help` lists, other than `help`.
fn listed_commands(help: &str) -> Vec<&str> {
    let (_, list) = help.split_once("Commands:\n").unwrap();
    list.lines()
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect()
}

#[test]
fn the_tutorial_leads_from_nothing_to_beating_the_shortest_way() {
    let printed = follow(&Scratch::new(), "docs/tutorial.md");
    assert_has(&printed, "my-bot passes the check");
    assert_has(&printed, "agreed with the log for");
    assert_has(&printed, "my-bot is better:");
}

#[test]
fn the_organisers_guide_leads_from_a_download_to_a_gradebook() {
    let scratch = Scratch::new();
    assert_has(
        follow(&scratch, "docs/organising.md"),
        "Verified: the marks follow",
    );
    let gradebook = scratch.read("marks.csv");
    let marks = gradebook
        .lines()
        .skip(1)
        .map(|row| row.rsplit(',').next().unwrap());
    assert_eq!(Vec::from_iter(marks), ["100", "95", "90", "0", "90"]);
    assert_eq!(scratch.names_in("feedback").len(), 4);
    let daemon = Daemon::start(&scratch, "league.toml final.toml");
    scratch.run("rule start --data data --event final").ok();
    daemon.wait_for_cycle(1);
}

#[test]
fn the_page_on_own_games_leads_from_an_empty_file_to_a_served_league() {
    let scratch = Scratch::new();
    let printed = follow(&scratch, "docs/own-games.md");
    for part in ["nim passes the check", "Verified", "ada is better."] {
        assert_has(&printed, part);
    }
    let daemon = Daemon::start(&scratch, "league.toml");
    let standings = daemon.get("/api/events/league/standings").json();
    assert_eq!(standings["standings"][0]["id"], "ada");
}

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let scratch = Scratch::new();
    let help = scratch.run("--help").ok().stdout;
    let commands = listed_commands(&help);
    assert!(commands.len() > 20, "{commands:?}");
    scratch.run("man --dir man").ok();
    assert_has(scratch.run("man").ok().stdout, ".TH mazearena 1");
    let script = scratch.run("completions bash").ok().stdout;
    scratch.write("completions", &script);
    scratch.run_program("bash", &["-n", "completions"]).ok();
    for command in commands {
        let help = scratch.run(&format!("{command} --help")).ok().stdout;
        let example = help.split("Example").nth(1).expect(command);
        assert_has(example, &format!("mazearena {command}"));
        assert_has(
            scratch.read(&format!("man/mazearena-{command}.1")),
            "SYNOPSIS",
        );
        assert_has(&script, &format!("mazearena,{command})"));
    }
}
