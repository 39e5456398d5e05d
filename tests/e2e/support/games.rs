//! Outside games for tests.

use serde_json::Value;

use super::output::{Output, assert_has};
use super::scratch::Scratch;

/// The line of `tests/games/count.py` that ends a step.
pub const END_OF_PLAY: &str = "self.turn += 1";

impl Scratch {
    /// Writes `tests/games/count.py` as `count.py`, with each of the `changes` made to its text.
    pub fn count_game(&self, changes: &[(&str, &str)]) {
        self.copy("tests/games/count.py", "count.py");
        for (old, new) in changes {
            self.replace_in("count.py", old, new);
        }
    }

    /// The lines of `log.jsonl` for step 1 and those after it.
    pub fn played_steps(&self) -> Vec<Value> {
        let mut lines = self.log("log.jsonl");
        lines.retain(|line| line["step"].as_u64().is_some_and(|step| step > 0));
        lines
    }

    /// Plays a match of `count.py` into `log.jsonl`, and checks that the log verifies.
    #[track_caller]
    pub fn play_count(&self, line: &str) -> Output {
        let line = format!("match {line} --game count.py --seed 7 --json --stderr --log log.jsonl");
        let output = self.run(&line).ok();
        let verification = self.run("replay log.jsonl --verify --game count.py");
        assert_has(verification.ok().stdout, "Verified");
        output
    }
}
