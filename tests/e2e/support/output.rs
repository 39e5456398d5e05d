//! What a command printed, and assertions about it.

use serde_json::Value;

/// The exit status and the text of a process that has ended.
#[derive(Debug)]
pub struct Output {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Asserts exit status 0.
    #[track_caller]
    pub fn ok(self) -> Output {
        self.assert_success();
        self
    }

    /// Asserts exit status 0, and parses stdout.
    #[track_caller]
    pub fn json(&self) -> Value {
        self.assert_success();
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    fn assert_success(&self) {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
    }

    #[track_caller]
    pub fn first_player(&self) -> Value {
        self.json()["players"][0].take()
    }

    /// The first player, who must have finished the match.
    #[track_caller]
    pub fn finisher(&self) -> Value {
        let player = self.first_player();
        assert_eq!(player["status"], "finished", "{player}\n{}", self.stderr);
        player
    }

    /// Asserts that the first player forfeited for a reason that has `part`.
    #[track_caller]
    pub fn forfeits(&self, part: &str) {
        let player = self.first_player();
        assert_eq!(player["status"], "forfeited", "{player}\n{}", self.stderr);
        assert_has(player["reason"].as_str().unwrap(), part);
    }

    /// Asserts exit status 2, with each of `parts` in the message.
    #[track_caller]
    pub fn refuses(&self, parts: &[&str]) {
        assert_eq!(self.code, Some(2), "{}", self.stderr);
        assert_eq!(self.stdout, "", "{}", self.stderr);
        assert_has_all(&self.stderr, parts);
    }
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    let text = text.as_ref();
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_has_all(text: impl AsRef<str>, parts: &[&str]) {
    for part in parts {
        assert_has(&text, part);
    }
}

#[track_caller]
pub fn assert_lacks(text: impl AsRef<str>, part: &str) {
    let text = text.as_ref();
    assert!(!text.contains(part), "expected no {part:?} in:\n{text}");
}

/// One field of each object in a JSON array.
pub fn column(rows: &Value, key: &str) -> Vec<Value> {
    let rows = rows.as_array().unwrap();
    rows.iter().map(|row| row[key].clone()).collect()
}
