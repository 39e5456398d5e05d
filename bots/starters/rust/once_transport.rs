//! Solves a map file in one run, and prints the answer: bot MAP

use std::io;

use mazearena_protocol::Bot;
use serde_json::{from_value, json};

fn meaning(symbol: char) -> Option<char> {
    let kinds = [
        ('.', ".🟩"),
        ('X', "X#🟫"),
        ('p', "pH🏃"),
        ('D', "D🐉"),
        ('@', "@E❎"),
    ];
    kinds
        .into_iter()
        .find(|(_, symbols)| symbols.contains(symbol))
        .map(|(kind, _)| kind)
}

pub fn run<B: Bot>() -> io::Result<()> {
    let text = std::fs::read_to_string(std::env::args().nth(1).unwrap_or_default())?;
    let mut rows: Vec<Vec<char>> = text
        .lines()
        .map(|line| line.chars().filter_map(meaning).collect())
        .collect();
    rows.retain(|row| !row.is_empty());
    let cells = || (0..rows.len()).flat_map(|y| (0..rows[0].len()).map(move |x| [y, x]));
    let [walls, starts, goals, dragons] = ['X', 'p', '@', 'D'].map(|wanted| {
        cells()
            .filter(|&[y, x]| rows[y][x] == wanted)
            .collect::<Vec<_>>()
    });
    let setup = json!({"width": rows[0].len(), "height": rows.len(), "obstacles": walls, "goal": goals[0], "exit": goals[0]});
    let mut bot = B::start(from_value(
        json!({"protocol": 1, "game": "", "you": 0, "seed": 0, "setup": setup}),
    )?);
    let mut here = starts[0];
    let mut route = String::new();
    while here != goals[0] && route.len() < text.len() {
        // Nothing here moves the dragon: that is for you to add.
        let view = json!({"pos": here, "hero": here, "turrets": starts, "dragon": dragons.first()});
        let answer = bot
            .step(from_value(
                json!({"step": route.len() + 1, "time_ms": 0, "view": view}),
            )?)
            .to_string();
        match answer.as_str() {
            "up" => here[0] -= 1,
            "down" => here[0] += 1,
            "left" => here[1] -= 1,
            "right" => here[1] += 1,
            "impossible" => {
                println!("-1");
                return Ok(());
            }
            turrets => {
                serde_json::from_str::<Vec<[usize; 2]>>(turrets)?
                    .into_iter()
                    .for_each(|[y, x]| rows[y][x] = 'p');
                for row in rows.iter() {
                    println!("{}", String::from_iter(row));
                }
                return Ok(());
            }
        }
        route += &answer[..1].to_uppercase();
    }
    println!("{} {route}", route.len());
    Ok(())
}
