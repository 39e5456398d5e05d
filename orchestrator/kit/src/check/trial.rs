//! What a trial is: a short match that shows how a bot plays.

/// The description of one short match of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TrialSpec {
    /// Completes the phrase "in …".
    pub name: &'static str,
    pub map: TrialMap,
    /// The most steps that it lasts, unless its `rules` say. This is also its seed.
    pub steps: u64,
    /// The seat of the bot that is being checked.
    pub seat: usize,
    /// The house bot that takes the other seat, unless the check is of solo play.
    pub rival: Option<&'static str>,
    /// The rules that it changes, as names and values.
    pub rules: &'static [(&'static str, &'static str)],
}

/// Where a trial's map comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TrialMap {
    /// The game generates it from the seed.
    Generated,
    /// The same, but so small that the slowest solver is quick on it.
    Small,
    /// The text of a map file.
    File(&'static str),
}

const GENERATED: TrialSpec = TrialSpec {
    name: "a generated map",
    map: TrialMap::Generated,
    steps: 200,
    seat: 0,
    rival: None,
    rules: &[],
};

const SECOND_GENERATED: TrialSpec = TrialSpec {
    name: "a second generated map",
    steps: 201,
    ..GENERATED
};

const fn small_puzzle(steps: u64) -> TrialSpec {
    TrialSpec {
        name: "a small map",
        map: TrialMap::Small,
        steps,
        rules: &[("steps", "100")],
        ..GENERATED
    }
}

/// These show whether a solver reads the form of map that it is given.
pub(super) const SMALL_PUZZLES: [TrialSpec; 3] =
    [small_puzzle(100), small_puzzle(101), small_puzzle(102)];

/// The trials of a built-in game that has none of its own.
pub(super) const FOR_ANY_GAME: [TrialSpec; 2] = [GENERATED, SECOND_GENERATED];

const FIRST_MATCH: TrialSpec = TrialSpec {
    name: "a match",
    ..GENERATED
};

const SECOND_MATCH: TrialSpec = TrialSpec {
    name: "a second match",
    ..SECOND_GENERATED
};

const SECOND_SEAT: TrialSpec = TrialSpec {
    name: "a match in the second seat",
    seat: 1,
    ..SECOND_GENERATED
};

/// The trials of an outside game, in which house bots take the other `seats`.
pub(super) fn for_outside_game(seats: usize) -> [TrialSpec; 2] {
    match seats {
        1 => [FIRST_MATCH, SECOND_MATCH],
        _ => [FIRST_MATCH, SECOND_SEAT],
    }
}
