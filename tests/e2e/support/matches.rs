//! Playing one match in a scratch folder, and reading its log.

use serde_json::Value;

use super::output::{Output, assert_has};
use super::scratch::Scratch;

impl Scratch {
    /// Plays a match on the small maze into `log.jsonl`, and checks that the log verifies.
    #[track_caller]
    pub fn play(&self, line: &str) -> Output {
        let line =
            format!("match {line} --map battle.txt --seed 7 --json --stderr --log log.jsonl");
        let output = self.run(&line).ok();
        let verification = self.run("replay log.jsonl --verify").ok();
        assert_has(verification.stdout, "Verified");
        output
    }

    /// Each step's actions in `log.jsonl`.
    pub fn actions(&self) -> Vec<Value> {
        // The header and step 0 come first.
        self.log("log.jsonl")
            .iter()
            .skip(2)
            .filter_map(|line| line.get("actions").cloned())
            .collect()
    }

    /// The faults in `log.jsonl`, each with its `step`.
    pub fn faults(&self) -> Vec<Value> {
        let mut faults = Vec::new();
        for line in self.log("log.jsonl") {
            for mut fault in line["faults"].as_array().cloned().unwrap_or_default() {
                fault["step"] = line["step"].clone();
                faults.push(fault);
            }
        }
        faults
    }

    /// What the header of `log.jsonl` says of the first bot.
    pub fn first_bot_in_log(&self) -> Value {
        self.log("log.jsonl")[0]["bots"][0].take()
    }

    /// Whether the first bot in `log.jsonl` played under the protection `name`.
    pub fn had_protection(&self, name: &str) -> bool {
        let bot = self.first_bot_in_log();
        let protections = bot["protections"].as_array().unwrap();
        protections.iter().any(|protection| protection == name)
    }
}
