//! Builds a cycle's bots while its other matches are played, so that a slow build keeps only its own
//! team's matches waiting.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, Scope};

use mazearena_referee::bot::{Entrant, Launch};
use mazearena_referee::rules::{Clock, Rules};
use mazearena_sandbox::Cancellation;

use super::data_folder::Arena;
use crate::cycle::Cycle;
use crate::format::Fixture;

/// The builds of one cycle's entrants.
pub(super) struct CycleBuilds {
    /// For each team, whether its build is waiting or under way.
    is_building: Vec<AtomicBool>,
    cancellation: Cancellation,
}

impl CycleBuilds {
    pub fn new(arena: &Arena, teams: usize) -> CycleBuilds {
        CycleBuilds {
            is_building: (0..teams).map(|_| AtomicBool::new(false)).collect(),
            cancellation: arena.cancellation.child(),
        }
    }

    /// Starts the builds, unless workers will make them, and warns of the bots that will forfeit.
    pub fn start<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        arena: &'scope Arena,
        cycle: &Cycle,
        rules: &Rules,
    ) {
        let mut threads = Vec::new();
        for (entrant, is_building) in cycle.entrants.iter().zip(&self.is_building) {
            if let Launch::Broken { reason } = &entrant.launch {
                warn_of_forfeits(&cycle.event, entrant, reason);
            }
            if entrant.build.is_empty() || arena.remote.is_some() {
                continue;
            }
            is_building.store(true, Ordering::Relaxed);
            let event = cycle.event.clone();
            let entrant = entrant.clone();
            let rules = rules.clone();
            let thread = thread::Builder::new().spawn_scoped(scope, move || {
                self.build(arena, &event, &entrant, &rules);
                is_building.store(false, Ordering::Relaxed);
            });
            match thread {
                Ok(thread) => threads.push(thread),
                Err(_) => is_building.store(false, Ordering::Relaxed),
            }
        }
        // The wall clock would charge bots for the cores that compilers take.
        if rules.clock == Clock::Wall {
            threads.into_iter().for_each(|thread| _ = thread.join());
        }
    }

    /// After a failure of the host, the team's first match tries the build again.
    fn build(&self, arena: &Arena, event: &str, entrant: &Entrant, rules: &Rules) {
        let built = arena
            .snapshots
            .build(&arena.host, entrant, rules, &self.cancellation);
        match built {
            Ok(None) => {}
            Ok(Some(failed)) => warn_of_forfeits(event, entrant, &failed.reason.to_string()),
            Err(_) if self.cancellation.is_cancelled() => {}
            Err(fault) => tracing::warn!(event, "{fault}; it will be tried again"),
        }
    }

    /// Whether playing `fixture` now would mean waiting for a build.
    pub fn hold_up(&self, fixture: &Fixture) -> bool {
        let is_building = |&team: &usize| self.is_building[team].load(Ordering::Relaxed);
        fixture.teams.iter().any(is_building)
    }

    /// Stops the builds that are left.
    pub fn stop(&self) {
        self.cancellation.cancel();
    }
}

fn warn_of_forfeits(event: &str, entrant: &Entrant, reason: &str) {
    let team = &entrant.id;
    let advice = if entrant.build.is_empty() {
        ""
    } else {
        ". `mazearena check` on its folder shows the build's output"
    };
    tracing::warn!(event, "{team} will forfeit its matches: {reason}{advice}");
}
