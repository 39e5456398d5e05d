//! The commands in the guides, run as they are written.

use std::path::Path;

use crate::support::{BINARY, Daemon, Output, Scratch, assert_has, project};

/// Runs a page's `sh` blocks in order, and saves each block that begins with a comment naming its file.
/// Returns what each `sh` block printed.
fn follow(scratch: &Scratch, page: &str) -> Vec<String> {
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut printed = Vec::new();
    for block in std::fs::read_to_string(project(page))
        .unwrap()
        .split("```")
        .skip(1)
        .step_by(2)
    {
        let (language, text) = block.split_once('\n').unwrap();
        if language == "sh" {
            printed.push(
                Output::of(
                    scratch
                        .command_for("sh")
                        .args(["-ec", text])
                        .env("PATH", &path),
                )
                .ok()
                .stdout,
            );
        } else if let Some(file) = text.lines().next().and_then(|line| line.strip_prefix("# ")) {
            scratch.write(file, text);
        }
    }
    printed
}

#[test]
fn the_tutorial_leads_from_nothing_to_beating_the_shortest_way() {
    let printed = follow(&Scratch::new(), "docs/tutorial.md").concat();
    assert_has(&printed, "my-bot passes the check");
    assert_has(&printed, "agreed with the log for");
    assert_has(&printed, "my-bot is better:");
}

#[test]
fn the_organisers_guide_leads_from_an_empty_folder_to_grades() {
    let scratch = Scratch::new();
    assert_has(
        follow(&scratch, "docs/organising.md").concat(),
        "Ada and Co",
    );
    assert_eq!(scratch.read("grades.csv").lines().count(), 5);
    let daemon = Daemon::start(&scratch, "league.toml final.toml");
    scratch.run("rule start --data data --event final").ok();
    daemon.finishes(1);
}

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let scratch = Scratch::new();
    let help = scratch.run("--help").ok().stdout;
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() > 20, "{commands:?}");
    scratch.run("man --dir man").ok();
    assert_has(scratch.run("man").ok().stdout, ".TH mazearena 1");
    let script = scratch.run("completions bash").ok().stdout;
    scratch.write("completions", &script);
    Output::of(scratch.command_for("bash").args(["-n", "completions"])).ok();
    for command in commands {
        assert_has(
            scratch
                .run(&format!("{command} --help"))
                .ok()
                .stdout
                .split("Example")
                .nth(1)
                .expect(command),
            &format!("mazearena {command}"),
        );
        assert_has(
            scratch.read(&format!("man/mazearena-{command}.1")),
            "SYNOPSIS",
        );
        assert_has(&script, &format!("mazearena,{command})"));
    }
}
