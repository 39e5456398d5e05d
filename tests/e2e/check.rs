//! `check`: each mistake has a bot that makes it.

use serde_json::Value;

use crate::support::{Scratch, assert_has};

/// The report on `bot`. The exit status must agree with it.
fn report(scratch: &Scratch, flags: &str) -> Value {
    let output = scratch.run(&format!("check bot --json {flags}"));
    let report: Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
    let expected_code = if report["passed"] == false { 1 } else { 0 };
    assert_eq!(output.code, Some(expected_code));
    report
}

/// Asserts that `code` is the only error found, or else a warning beside no error. Returns the
/// finding's words.
#[track_caller]
fn finds(scratch: &Scratch, severity: &str, code: &str) -> String {
    let report = report(scratch, "");
    let findings = report["findings"].as_array().unwrap();
    let errors = findings
        .iter()
        .filter(|finding| finding["severity"] == "error")
        .count();
    let expected_errors = if severity == "error" { 1 } else { 0 };
    assert_eq!(errors, expected_errors, "{report:#}");

    let is_expected = |finding: &&Value| finding["code"] == code && finding["severity"] == severity;
    let Some(finding) = findings.iter().find(is_expected) else {
        panic!("no {severity} `{code}` in {report:#}");
    };
    ["problem", "advice", "detail"]
        .map(|key| finding[key].as_str().unwrap_or_default())
        .join("\n")
}

/// A folder whose `bot` makes one of the mistakes of `tests/bots/faulty.py`.
fn faulty(transport: &str, mistake: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy("tests/bots/faulty.py", "bot/bot.py");
    let mut command = vec!["python3", "bot.py", mistake];
    if transport == "files" {
        command.extend(["{metadata}", "{actions}"]);
    }
    scratch.manifest("bot", transport, &command, "");
    scratch
}

/// Makes a test of each line: a bot's transport and mistake, then the severity, the code and some
/// words of the finding that it must get.
macro_rules! diagnoses {
    ($($name:ident: $transport:literal $mistake:literal => $severity:literal $code:literal $words:literal,)*) => {$(
        #[test]
        fn $name() {
            assert_has(finds(&faulty($transport, $mistake), $severity, $code), $words);
        }
    )*};
}

diagnoses! {
    output_not_flushed: "stdio" "no-flush" => "error" "not-flushed" "flush=True",
    debug_prints: "stdio" "debug" => "error" "debug-output" "I am at [6, 12]",
    letters_for_words: "stdio" "letters" => "error" "invalid-action" "`L`",
    several_lines: "stdio" "whole-path" => "error" "several-actions" "only its first move",
    several_actions_in_a_file: "files" "whole-path" => "warning" "several-actions" "only its first move",
    rows_and_columns: "stdio" "x-and-y" => "error" "rows-and-columns" "it said `up`",
    rows_and_columns_in_a_file_bot: "files" "x-and-y" => "error" "rows-and-columns" "[row, column]",
    rows_and_columns_of_the_walls: "files" "walls-turned" => "error" "rows-and-columns" "`obstacles`",
    width_and_height: "files" "width-and-height" => "error" "width-and-height" "wider than it is tall",
    width_and_height_with_a_crash: "stdio" "width-and-height-crash" => "error" "width-and-height" "IndexError",
    silence_after_a_wall: "files" "blind" => "error" "silent-after-block" "Act whenever `step` changes",
    silence_after_a_rival: "files" "none" => "warning" "silent-after-block" "collision",
    walking_into_walls: "stdio" "blind" => "warning" "hits-walls" "a small maze",
    a_crash: "stdio" "crash" => "error" "crash" "File \"bot.py\", line 42, in answer\n    return path[99]",
    a_missing_module: "files" "no-module" => "error" "missing-module" "not_installed_anywhere",
    a_hard_coded_name: "files" "name" => "error" "hard-coded" "[files]\nown_name = \"top\"",
    a_hard_coded_slot: "files" "slot" => "error" "hard-coded" "[files]\nslot = 1",
    a_hard_coded_seat: "stdio" "slot" => "error" "hard-coded" "bots[you]",
    a_hard_coded_second_seat: "stdio" "second-slot" => "error" "hard-coded" "in seat 0",
    a_hard_coded_name_on_stdio: "stdio" "name" => "error" "hard-coded" "called `top`",
    slow_start_up: "stdio" "slow-start" => "warning" "slow-start" "the limit is 10.0 s",
    polling_sleeps: "files" "polling" => "warning" "polling-sleep" "sleep of 1 ms",
    relaunches: "files" "relaunch" => "warning" "relaunches" "Keep running",
    moves_near_the_limit: "stdio" "near-limit" => "warning" "near-limit" "of 1.0 s",
    moves_past_the_limit: "stdio" "too-slow" => "error" "too-slow" "in step 2",
}

#[test]
fn a_missing_interpreter_a_failed_build_and_the_wrong_transport() {
    let scratch = Scratch::new();
    scratch.manifest("bot", "stdio", &["pyhton4", "bot.py"], "");
    assert_has(
        finds(&scratch, "error", "missing-interpreter"),
        "`pyhton4` is not installed",
    );
    scratch.write("bot/bot.c", "int main() { return }");
    scratch.manifest("bot", "stdio", &["./a.out"], "build = ['cc', 'bot.c']");
    assert_has(finds(&scratch, "error", "build-failed"), "bot.c:1:");
    scratch.copy("bots/examples/python-stdio/bot.py", "bot/bot.py");
    scratch.write("bot/bot.toml", "");
    assert_has(
        finds(&scratch, "error", "wrong-transport"),
        "transport = \"stdio\"",
    );
}

#[test]
fn an_unflushed_c_bot_is_recognised_too() {
    let scratch = Scratch::new();
    scratch.run("new bot --lang c").ok();
    scratch.replace_in("bot/stdio_transport.c", "fflush(stdout);", "");
    assert_has(finds(&scratch, "error", "not-flushed"), "fflush(stdout)");
}

#[test]
fn a_file_bot_that_never_answers_fails_however_long_the_trial_waits() {
    let report = report(&faulty("files", "mute"), "--set start_time=2s");
    assert_eq!(report["passed"], false);
    assert_eq!(report["findings"][0]["code"], "no-answer");
}

#[test]
fn a_bot_may_expect_a_rival_unless_it_is_for_solo_play() {
    let scratch = faulty("stdio", "needs-rival");
    assert_eq!(report(&scratch, "")["passed"], true);
    assert_eq!(report(&scratch, "--solo")["passed"], false);
}

#[test]
fn every_legal_habit_passes() {
    for habit in [
        "overwrite",
        "keep-open",
        "history",
        "prepend",
        "windows",
        "five-keys",
        "handshake",
        "passes",
    ] {
        let scratch = Scratch::new();
        scratch.course_bot("bot", habit);
        let report = report(&scratch, "");
        assert_eq!(report["passed"], true, "{habit}: {report:#}");
    }
}

#[test]
fn a_bot_that_takes_its_rival_for_a_wall_is_only_warned() {
    let scratch = Scratch::new();
    let waits =
        "me = view['bots'][0]; time.sleep(99 * (view['width'] == 9 and view['height'] == 2))";
    scratch.seeker("bot/bot.py", &[("WHO", waits)]);
    let report = report(&scratch, "--set start_time=1s");
    assert_eq!(report["passed"], true, "{report:#}");
    assert_eq!(report["findings"][0]["code"], "silent-behind-rival");
}
