//! An event in a scratch folder, whose data folder is `data`.

use serde_json::Value;

use super::scratch::Scratch;

/// It makes an event a league, whose cycles start only when a test asks for one.
pub const RARE_SCHEDULE: &str = "[schedule]\ncron = '0 0 29 2 *'";

/// An event's matches and standings, without what depends on the machine.
#[derive(Debug, PartialEq)]
pub struct EventResults {
    pub matches: Vec<Value>,
    standings: Value,
}

impl Scratch {
    /// Writes `cup.toml`: `settings`, then `teams` house bots named t1, t2, … that play short,
    /// repeatable matches. Every third team moves at random.
    pub fn write_cup(&self, settings: &str, teams: usize) {
        let mut text = format!("maps = ['battle.txt']\n{settings}\n");
        text += "[rules]\nsteps = 40\norder = 'rotate'\n[teams]\n";
        for number in 1..=teams {
            let bot = if number.is_multiple_of(3) {
                "random"
            } else {
                "shortest"
            };
            text += &format!("t{number}.bot = 'house:{bot}'\n");
        }
        self.write("cup.toml", text);
    }

    /// What `line` prints with `--data data --json`.
    #[track_caller]
    pub fn data(&self, line: &str) -> Value {
        self.run(&format!("{line} --data data --json")).json()
    }

    /// The stored matches that `matches` lists with `flags`.
    #[track_caller]
    pub fn matches(&self, flags: &str) -> Vec<Value> {
        serde_json::from_value(self.data(&format!("matches {flags}"))).unwrap()
    }

    /// The results in the data folder `data_folder`, void matches included.
    pub fn event_results(&self, data_folder: &str) -> EventResults {
        let flags = format!("--data {data_folder} --json");
        let listed = self.run(&format!("matches --all {flags}")).json();
        let mut matches: Vec<Value> = serde_json::from_value(listed).unwrap();
        for played in &mut matches {
            played.as_object_mut().unwrap().remove("worker");
            for player in played["players"].as_array_mut().unwrap() {
                player["time_ms"] = Value::Null;
            }
        }
        let standings = self.run(&format!("standings {flags}")).json();
        EventResults { matches, standings }
    }

    /// Changes the database behind the binary's back.
    pub fn execute_sql(&self, statements: &str) {
        let database = rusqlite::Connection::open(self.path("data/arena.db")).unwrap();
        database.execute_batch(statements).unwrap();
    }
}
