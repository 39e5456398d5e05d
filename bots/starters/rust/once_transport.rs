//! Solves a map file in one run, and prints the answer: bot MAP

use std::io;

use mazearena_protocol::Bot;
use mazearena_protocol::maze::Position;
use serde_json::{Value, from_value, json};

use crate::grid::Floor;

/// The castle's symbol for any symbol that a map may have. The dragon is `D`.
fn meaning(symbol: char) -> Option<char> {
    match symbol {
        '.' | '🟩' => Some('.'),
        'X' | '#' | '🟫' => Some('X'),
        'p' | 'H' | '🏃' => Some('p'),
        'D' | '🐉' => Some('D'),
        '@' | 'E' | '❎' => Some('@'),
        _ => None,
    }
}

fn read_rows(text: &str) -> Vec<Vec<char>> {
    let mut rows = Vec::new();
    for line in text.lines() {
        let row: Vec<char> = line.chars().filter_map(meaning).collect();
        if !row.is_empty() {
            rows.push(row);
        }
    }
    rows
}

fn positions_of(rows: &[Vec<char>], wanted: char) -> Vec<Position> {
    let mut positions = Vec::new();
    for (row, symbols) in (0..).zip(rows) {
        for (column, &symbol) in (0..).zip(symbols) {
            if symbol == wanted {
                positions.push([row, column]);
            }
        }
    }
    positions
}

/// The setup has the keys of all three puzzles.
fn start_message(rows: &[Vec<char>], goal: Position) -> Value {
    let setup = json!({
        "width": rows[0].len(),
        "height": rows.len(),
        "obstacles": positions_of(rows, 'X'),
        "goal": goal,
        "exit": goal,
        "ties": ["up", "left", "down", "right"],
    });
    json!({"protocol": 1, "game": "", "you": 0, "seed": 0, "setup": setup})
}

/// Prints the map, with a turret at each position of a JSON list.
fn print_turrets(mut rows: Vec<Vec<char>>, list: &str) -> io::Result<()> {
    let turrets: Vec<[usize; 2]> = serde_json::from_str(list)?;
    for [row, column] in turrets {
        rows[row][column] = 'p';
    }
    for row in rows {
        println!("{}", String::from_iter(row));
    }
    Ok(())
}

/// Where the dragon steps. A map does not say how it breaks ties, so this takes the usual order.
fn after_chase(floor: &Floor, dragon: Position, hero: Position) -> Position {
    let chosen = floor.towards(dragon, hero);
    for (action, near) in floor.exits(dragon) {
        if Some(action) == chosen {
            return near;
        }
    }
    dragon
}

pub fn run<B: Bot>() -> io::Result<()> {
    let path = std::env::args().nth(1).unwrap_or_default();
    let text = std::fs::read_to_string(path)?;
    let rows = read_rows(&text);
    let starts = positions_of(&rows, 'p');
    let goal = positions_of(&rows, '@')[0];
    let mut dragon = positions_of(&rows, 'D').first().copied();
    let width = rows[0].len();
    let height = rows.len();
    let floor = Floor::new(width as u32, height as u32, &positions_of(&rows, 'X'));
    // A strategy that goes round in circles must still end.
    let max_moves = 10 * width * height;

    let mut bot = B::start(from_value(start_message(&rows, goal))?);
    let mut here = starts[0];
    let mut route = String::new();
    while here != goal && route.len() < max_moves {
        let view = json!({"pos": here, "hero": here, "turrets": starts, "dragon": dragon});
        let step = json!({"step": route.len() + 1, "time_ms": 0, "view": view});
        let answer = bot.step(from_value(step)?).to_string();
        let [row, column] = here;
        here = match answer.as_str() {
            "up" => [row - 1, column],
            "down" => [row + 1, column],
            "left" => [row, column - 1],
            "right" => [row, column + 1],
            "impossible" => {
                println!("-1");
                return Ok(());
            }
            turrets => return print_turrets(rows, turrets),
        };
        dragon = dragon.map(|dragon| after_chase(&floor, dragon, here));
        route += &answer[..1].to_uppercase();
    }
    println!("{} {route}", route.len());
    Ok(())
}
