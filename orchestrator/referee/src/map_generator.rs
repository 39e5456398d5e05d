//! Generates the maps of matches that have no map file.

use std::sync::{Arc, Mutex, PoisonError};

use mazearena_games::Game;
use serde_json::Value;

/// Everything that decides a generated map.
#[derive(PartialEq)]
struct Recipe {
    game: &'static str,
    rules_version: u32,
    seed: u64,
    seats: usize,
}

/// Generates maps. It keeps the last one, because the matches of a pair come together and share it.
#[derive(Default)]
pub struct MapGenerator {
    last: Mutex<Option<(Recipe, Arc<Value>)>>,
}

impl MapGenerator {
    pub fn map(&self, game: &'static dyn Game, seed: u64, seats: usize) -> Arc<Value> {
        let recipe = Recipe {
            game: game.description().name,
            rules_version: game.description().rules_version,
            seed,
            seats,
        };
        let last = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, map)) = last().as_ref().filter(|(known, _)| *known == recipe) {
            return map.clone();
        }
        let map = Arc::new(game.generate_map(seed, seats));
        *last() = Some((recipe, map.clone()));
        map
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_is_used_again_only_for_the_same_game_seed_and_seats() {
        let generator = MapGenerator::default();
        let recipes = [
            ("maze", 1, 2),
            ("maze", 2, 2),
            ("maze", 2, 1),
            ("dragon", 2, 1),
        ];
        for (name, seed, seats) in recipes {
            let game = mazearena_games::find(name).unwrap();
            let map = generator.map(game, seed, seats);
            assert!(*map == game.generate_map(seed, seats));
            assert!(Arc::ptr_eq(&map, &generator.map(game, seed, seats)));
        }
    }
}
