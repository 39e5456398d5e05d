//! The terminal views, in tmux.

use crate::support::{BINARY, Scratch, assert_has, eventually, run};

/// A tmux server of the test's own, with one terminal.
struct Tmux<'a> {
    scratch: &'a Scratch,
}

impl<'a> Tmux<'a> {
    /// Runs the binary in a terminal, which afterwards shows its exit status and whether the
    /// terminal is sane.
    fn start(scratch: &'a Scratch, line: &str) -> Tmux<'a> {
        let script = format!(
            "before=$(stty -g)
             '{BINARY}' {line}
             status=$?
             [ $before = $(stty -g) ] && echo sane, exit $status
             sleep 1000"
        );
        let tmux = Tmux { scratch };
        tmux.ask(&[
            "new-session",
            "-d",
            "-x",
            "100",
            "-y",
            "30",
            "sh",
            "-c",
            &script,
        ]);
        tmux
    }

    fn ask(&self, arguments: &[&str]) -> String {
        let mut tmux = self.scratch.command_for("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S", "tmux.socket"]);
        run(tmux.args(arguments)).stdout
    }

    fn press(&self, key: &str, expected: &str) -> String {
        self.ask(&["send-keys", key]);
        self.wait_for_text(expected)
    }

    fn wait_for_text(&self, text: &str) -> String {
        eventually(text, || {
            let screen = self.ask(&["capture-pane", "-p"]);
            screen.contains(text).then_some(screen)
        })
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        self.ask(&["kill-server"]);
    }
}

#[test]
fn replay_pauses_steps_seeks_and_changes_speed() {
    let scratch = Scratch::new();
    scratch.play("house:shortest house:random --steps 3000");
    let tmux = Tmux::start(&scratch, "replay log.jsonl --speed 8");
    tmux.wait_for_text("of 3000  8/s");
    tmux.press("+", "16/s");
    tmux.press("Space", "paused");
    tmux.press("5", "Step 1500 of");
    tmux.press("Left", "Step 1499 of");
    tmux.press("End", "house:shortest wins on score");
    assert_has(tmux.press("Home", "Step 0 of"), "██A     ██      ██");
    tmux.press("Right", "Step 1 of");
    tmux.press("q", "sane, exit 0");
}

#[test]
fn watch_shows_the_match_and_then_the_summary() {
    let scratch = Scratch::new();
    let tmux = Tmux::start(
        &scratch,
        "match house:shortest house:random --map battle.txt --steps 10 --watch",
    );
    assert_has(tmux.wait_for_text("sane, exit 0"), "Median ms");
}

#[test]
fn ctrl_c_while_watching_leaves_a_sane_terminal_a_log_and_no_processes() {
    let scratch = Scratch::new();
    scratch.scripted_bot("bot", "time.sleep(0.05)");
    let tmux = Tmux::start(
        &scratch,
        "match bot house:random --steps 100000 --watch --log log.jsonl",
    );
    tmux.wait_for_text("ms, 0.");
    assert_has(tmux.press("C-c", "sane, exit 130"), "cut short");
    scratch.assert_no_processes();
    assert_has(scratch.run("replay log.jsonl --text").ok().stdout, "Step 0");
}

#[test]
fn closing_the_terminal_ends_the_match_and_leaves_its_log() {
    let scratch = Scratch::new();
    scratch.scripted_bot("bot", "time.sleep(0.05)");
    let log = format!("{}.jsonl", scratch.marker());
    let tmux = Tmux::start(
        &scratch,
        &format!("match bot house:random --steps 100000 --watch --log {log}"),
    );
    tmux.wait_for_text("ms, 0.");
    drop(tmux);
    scratch.wait_for_no_processes();
    assert_has(
        scratch.run(&format!("replay {log} --text")).ok().stdout,
        "Step 0",
    );
}

#[test]
fn an_outside_games_text_and_shapes_are_drawn() {
    let scratch = Scratch::new();
    scratch.count_game(&[("return f", "return '\\x1b[2Jone\\ttwo\\n' + f")]);
    scratch.play_count("house:random house:random");
    let tmux = Tmux::start(&scratch, "replay log.jsonl");
    assert_has(tmux.wait_for_text("card-"), "[2Jone two");
    tmux.press("End", "Step 8 of 8");
    drop(tmux);

    let scratch = Scratch::new();
    let scene = "return {'size': [9, 3], 'shapes': [{'text': 'middle', 'at': [4.5, 1.5]}]} or f";
    scratch.count_game(&[("return f", scene)]);
    let tmux = Tmux::start(&scratch, "match house:random --game count.py --watch");
    tmux.wait_for_text("▀middle▀");
    tmux.press("q", "sane, exit 0");
}
