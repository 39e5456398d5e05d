//! Decides which guesses to try next, and which to settle on. It plays nothing itself.

use std::cmp::Reverse;

use super::attempt::{Attempt, Candidate};
use super::audition::Achievement;
use crate::guess::{Cost, UNLIKE_A_BOT};

/// The most auditions for one bot, and for one of its programs.
const MAX_ATTEMPTS: usize = 80;
const MAX_TRIES: usize = 40;
const AT_ONCE: usize = 4;
/// The tries for a program that looks unlike a bot, or less like one than another that plays.
const FEW_TRIES: usize = 4;
/// Once something plays, this many programs get any tries.
const PROGRAMS_ONCE_FOUND: usize = 5;
/// How often a program is waited for in vain. Such a try takes seconds, and any other is quick.
const MAX_SILENCES: usize = 12;
/// A program that ranks this much worse is not taken for the bot only because it runs.
const CLEARLY_LESS_LIKELY: Cost = 10;

pub(super) struct Search {
    /// In the order in which to try them.
    untried: Vec<Candidate>,
    attempts: Vec<Attempt>,
}

impl Search {
    pub fn new(candidates: Vec<Candidate>) -> Search {
        Search {
            untried: candidates,
            attempts: Vec::new(),
        }
    }

    /// The candidates to try next, or none if the search is over. The first is most often right, so
    /// it goes alone.
    pub fn next_batch(&mut self) -> Vec<Candidate> {
        let room = match self.attempts.len() {
            0 => 1,
            tried => AT_ONCE.min(MAX_ATTEMPTS - tried),
        };
        let mut batch: Vec<Candidate> = Vec::new();
        for candidate in std::mem::take(&mut self.untried) {
            if batch.len() == room {
                self.untried.push(candidate);
                continue;
            }
            let is_its = |other: &&Candidate| other.program == candidate.program;
            let tries = self.tries_of(&candidate.program);
            let allowed = self.tries_allowed(&candidate);
            if tries + batch.iter().filter(is_its).count() < allowed {
                batch.push(candidate);
            } else if tries < allowed {
                self.untried.push(candidate);
            }
        }
        batch
    }

    pub fn record(&mut self, attempts: Vec<Attempt>) {
        for attempt in attempts {
            let follow_ups = self.follow_ups(&attempt);
            self.untried
                .retain(|old| follow_ups.iter().all(|new| new.guess != old.guess));
            self.untried.splice(..0, follow_ups);
            self.attempts.push(attempt);
        }
    }

    /// The new guesses that the `latest` attempt suggests.
    fn follow_ups(&self, latest: &Attempt) -> Vec<Candidate> {
        let mut own: Vec<&Attempt> = self.attempts_of(&latest.candidate.program).collect();
        let is_first_answer = latest.has_answered() && !own.iter().any(|old| old.has_answered());
        own.push(latest);
        if own.iter().any(|other| other.shows_key_is_no_name(latest)) {
            return Vec::new();
        }
        let mut follow_ups = latest.follow_ups(is_first_answer);
        follow_ups.retain(|new| own.iter().all(|old| old.candidate.guess != new.guess));
        follow_ups
    }

    /// How many tries a program may have had in all, with `candidate` as the last.
    fn tries_allowed(&self, candidate: &Candidate) -> usize {
        let own: Vec<&Attempt> = self.attempts_of(&candidate.program).collect();
        let ignores_who_is_who =
            |attempt: &Attempt| own.iter().any(|other| attempt.ignores_who_is_who(other));
        let settles_it = |attempt: &&Attempt| {
            attempt.rules_out(candidate)
                || (ignores_who_is_who(attempt) && !candidate.only_names_it())
        };
        let silences = own.iter().filter(|attempt| attempt.audition.was_waited_for);
        if own.iter().any(settles_it) || silences.count() >= MAX_SILENCES {
            return 0;
        }
        let players = self.attempts.iter().filter(|attempt| attempt.plays());
        let best_rank = players.map(|attempt| attempt.candidate.program_cost).min();
        let has_room = !own.is_empty() || self.best_of_each().len() < PROGRAMS_ONCE_FOUND;
        match best_rank {
            None if candidate.program_cost >= UNLIKE_A_BOT => FEW_TRIES,
            None => MAX_TRIES,
            Some(rank) if candidate.program_cost < rank => 2 * FEW_TRIES,
            Some(_) if candidate.is_evident() && has_room => FEW_TRIES,
            Some(_) => 0,
        }
    }

    fn attempts_of<'a>(&'a self, program: &'a str) -> impl Iterator<Item = &'a Attempt> {
        let is_its = move |attempt: &&Attempt| attempt.candidate.program == program;
        self.attempts.iter().filter(is_its)
    }

    pub fn tries_of(&self, program: &str) -> usize {
        self.attempts_of(program).count()
    }

    /// Each program's best attempt, and of equals the earliest. The likeliest program comes first.
    pub fn best_of_each(&self) -> Vec<&Attempt> {
        let mut best: Vec<&Attempt> = Vec::new();
        for attempt in &self.attempts {
            let is_same =
                |known: &&mut &Attempt| known.candidate.program == attempt.candidate.program;
            match best.iter_mut().find(is_same) {
                Some(known) if merit(attempt) > merit(known) => *known = attempt,
                Some(_) => {}
                None => best.push(attempt),
            }
        }
        best.sort_by_key(|attempt| attempt.candidate.program_cost);
        best
    }

    /// The attempt to report on when none plays: the best among the likeliest programs. A stand-in
    /// that moves at random would otherwise hide what is wrong with the real bot.
    pub fn least_bad(&self) -> Option<&Attempt> {
        let mut best = self.best_of_each();
        let least_cost = best.first()?.candidate.program_cost;
        best.retain(|attempt| {
            attempt.candidate.program_cost < least_cost + CLEARLY_LESS_LIKELY
                || attempt.audition.achievement == Achievement::Wanders
        });
        best.into_iter()
            .min_by_key(|attempt| Reverse(merit(attempt)))
    }
}

/// Every way of never answering is as bad as another, so the likeliest one's error is reported.
fn merit(attempt: &Attempt) -> (Achievement, Reverse<u64>) {
    let achievement = attempt.audition.achievement.max(Achievement::NeverAnswers);
    (achievement, Reverse(attempt.audition.blocked))
}
