//! A guess at how to run a bot, and what its audition shows about other guesses.

use mazearena_referee::bot::{FileOptions, Launch};

use super::audition::{Achievement, Audition};
use crate::guess::{Cost, EVIDENT, Guess, UNLIKE_A_BOT, could_be_name};

/// A guess, with the program that it runs.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    /// The path that stands for the program.
    pub program: String,
    pub program_cost: Cost,
    pub guess_cost: Cost,
    pub guess: Guess,
}

impl Candidate {
    pub fn cost(&self) -> Cost {
        self.program_cost + self.guess_cost
    }

    /// Whether the source gives reason to try it, even though something else plays.
    pub fn is_evident(&self) -> bool {
        self.program_cost < UNLIKE_A_BOT && self.guess_cost <= EVIDENT
    }

    fn file_options(&self) -> Option<&FileOptions> {
        match &self.guess.launch {
            Launch::Files { files, .. } => Some(files),
            _ => None,
        }
    }

    /// Whether it gives a file bot a name of its own, and leaves the rest of `bots` alone.
    pub fn only_names_it(&self) -> bool {
        self.file_options().is_some_and(|files| {
            files.own_name.is_some()
                && files.rival_names.is_none()
                && files.slot.is_none()
                && files.view.is_none()
        })
    }

    /// The same file bot in the second slot, if it is in the first.
    fn in_second_slot(&self) -> Option<Candidate> {
        let mut moved = self.clone();
        match &mut moved.guess.launch {
            Launch::Files { files, .. } if files.slot.is_none() => files.slot = Some(1),
            _ => return None,
        }
        Some(moved)
    }

    /// The same file bot with these names.
    fn named(&self, own: &str, rival: Option<&str>) -> Option<Candidate> {
        let mut named = self.clone();
        let Launch::Files { files, .. } = &mut named.guess.launch else {
            return None;
        };
        // An action file that went with the old name is no longer the bot's.
        let old_file = files.own_name.as_ref().map(|name| format!("{name}.txt"));
        files
            .actions
            .take_if(|file| Some(&*file) == old_file.as_ref());
        files.own_name = Some(own.into());
        files.rival_names = rival.map(|rival| vec![rival.into()]);
        Some(named)
    }

    /// Whether the two load the same program in the same way, whatever its arguments.
    fn loads_like(&self, other: &Candidate) -> bool {
        let is_module = |guess: &Guess| guess.launch.command().iter().any(|word| word == "-m");
        self.program == other.program
            && self.guess.directory == other.guess.directory
            && self.guess.build == other.guess.build
            && is_module(&self.guess) == is_module(&other.guess)
    }
}

/// A candidate that has had its audition.
#[derive(Clone, Debug)]
pub(super) struct Attempt {
    pub candidate: Candidate,
    pub audition: Audition,
}

impl Attempt {
    pub fn has_answered(&self) -> bool {
        !self.audition.actions.is_empty()
    }

    /// The guesses that the way in which this one failed suggests.
    pub fn follow_ups(&self, is_first_answer: bool) -> Vec<Candidate> {
        let tried = &self.candidate;
        let own_name = tried
            .file_options()
            .and_then(|files| files.own_name.as_deref());
        let guesses = match (self.audition.missing_key.as_deref(), own_name) {
            _ if self.plays() => Vec::new(),
            // A bot that answers wrongly is most often steering by its rival's position.
            _ if is_first_answer => vec![tried.in_second_slot()],
            (Some(key), _) if !could_be_name(key) => Vec::new(),
            (Some(key), None) => vec![tried.named(key, None)],
            (Some(key), Some(own)) => vec![
                tried.named(key, None),
                tried.named(own, Some(key)),
                tried.named(key, Some(own)),
            ],
            (None, _) => Vec::new(),
        };
        guesses.into_iter().flatten().collect()
    }

    /// Whether the bot, given the key that `other` missed as its name, still missed that key.
    pub fn shows_key_is_no_name(&self, other: &Attempt) -> bool {
        let key = &other.audition.missing_key;
        let files = self.candidate.file_options();
        key.is_some()
            && self.audition.missing_key == *key
            && files.is_some_and(|files| files.own_name == *key)
    }

    /// Whether this shows that `candidate`, which runs the same program, can do no better.
    pub fn rules_out(&self, candidate: &Candidate) -> bool {
        let own = &self.candidate;
        match self.audition.achievement {
            Achievement::Plays => true,
            Achievement::CannotLoad => own.loads_like(candidate),
            // It has found its files, so other arguments would change nothing.
            _ => {
                let has_same_options =
                    own.file_options().is_some() && own.file_options() == candidate.file_options();
                self.has_answered() && has_same_options && own.loads_like(candidate)
            }
        }
    }

    /// Whether this and `other` show that the bot, with no names set, plays alike in either slot.
    /// Then its rival is nothing to it, though it may have failed to find itself.
    pub fn ignores_who_is_who(&self, other: &Attempt) -> bool {
        let is_nameless =
            |files: &FileOptions| files.own_name.is_none() && files.rival_names.is_none();
        let moved = self.candidate.in_second_slot();
        self.has_answered()
            && self.candidate.file_options().is_some_and(is_nameless)
            && moved.is_some_and(|moved| moved.guess == other.candidate.guess)
            && self.audition.actions == other.audition.actions
    }

    pub fn plays(&self) -> bool {
        self.audition.achievement >= Achievement::PlaysWithFaults
    }
}
