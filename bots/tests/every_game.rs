//! One suite for every registered game: random play, and a committed playthrough.

use std::fmt::Write;
use std::path::Path;

use mazearena_games::random::Random;
use mazearena_games::{Action, Digest, Effect, GAMES, Game, Opening, Play, Protocol};
use mazearena_protocol::Handler;
use serde_json::Value;

fn json(write: impl FnOnce(&mut Vec<u8>)) -> Value {
    let mut out = Vec::new();
    write(&mut out);
    serde_json::from_slice(&out).unwrap()
}

fn digest(play: &dyn Play) -> u64 {
    let mut digest = Digest::default();
    play.digest(&mut digest);
    digest.0
}

/// A play with a house bot in each seat.
struct Table {
    play: Box<dyn Play>,
    bots: Vec<Box<dyn Handler>>,
}

impl Table {
    fn new(game: &dyn Game, bot: &str, seats: usize, seed: u64) -> Table {
        let map = game.generate_map(seed, seats);
        let rules = game.rules(&Default::default()).unwrap();
        let names: Vec<String> = (0..seats).map(|seat| format!("bot \"{seat}\"")).collect();
        let play = game
            .start(Opening {
                map: &map,
                rules: &rules,
                seed,
                names: &names,
            })
            .unwrap();
        let mut bots: Vec<_> = (0..seats)
            .map(|_| {
                (mazearena_bots::find(game.description().name, bot)
                    .unwrap()
                    .make)()
            })
            .collect();
        for (seat, bot) in bots.iter_mut().enumerate() {
            let setup = json(|out| play.setup(out));
            let start = serde_json::json!({"type": "start", "protocol": 1, "game": game.description().name, "you": seat, "seed": seed + seat as u64, "setup": setup});
            bot.handle(start.to_string().as_bytes(), &mut Vec::new())
                .unwrap();
        }
        Table { play, bots }
    }

    fn live(&self) -> Vec<usize> {
        (0..self.bots.len())
            .filter(|&seat| self.play.is_live(seat) && self.play.ending().is_none())
            .collect()
    }

    fn ask(&mut self, step: u64) -> Vec<Option<Action>> {
        let mut actions = vec![None; self.bots.len()];
        for seat in self.live() {
            let message = serde_json::json!({"type": "step", "step": step, "time_ms": 1000, "view": json(|out| self.play.view(seat, out))});
            let mut reply = Vec::new();
            self.bots[seat]
                .handle(message.to_string().as_bytes(), &mut reply)
                .unwrap();
            actions[seat] = Some(
                self.play
                    .action(str::from_utf8(&reply).unwrap())
                    .expect("a house bot's reply is an action"),
            );
        }
        actions
    }
}

#[test]
fn random_play_keeps_the_traits_promises() {
    for (game, seed) in GAMES
        .iter()
        .flat_map(|&game| (0..24).map(move |seed| (game, seed)))
    {
        let seats = game
            .description()
            .seats
            .clone()
            .cycle()
            .nth(seed as usize)
            .unwrap();
        let mut table = Table::new(game, "random", seats, seed);
        let mut random = Random::new(seed, "mishaps");
        assert_eq!(
            digest(&*table.play),
            digest(&*Table::new(game, "random", seats, seed).play)
        );
        assert_eq!(
            (
                table.play.action("wait").as_deref(),
                table.play.action("\u{1b} nonsense")
            ),
            (Some("wait"), None)
        );
        assert_eq!(
            (
                table.play.one_shot().is_some(),
                table.play.course_view().is_some()
            ),
            (
                game.description().offers(Protocol::OneShot),
                game.description().offers(Protocol::CourseFiles)
            )
        );
        for step in 1..=120 {
            let mut actions = table.ask(step);
            for action in actions.iter().flatten() {
                assert_eq!(
                    table.play.action(action).as_ref(),
                    Some(action),
                    "a logged action must read back as itself"
                );
            }
            match random.below(60) {
                0 => actions[random.below(seats)] = None,
                1 => table
                    .live()
                    .last()
                    .into_iter()
                    .for_each(|&seat| table.play.remove(seat)),
                _ => {}
            }
            let order = table.live();
            let mut copy = table.play.duplicate();
            if order.is_empty() {
                break;
            }
            for play in [&mut table.play, &mut copy] {
                play.step(&order, &actions, &mut vec![Effect::Done; seats]);
            }
            let play = &table.play;
            let board = table.play.scene().board;
            assert_eq!(
                digest(&**play),
                digest(&*copy),
                "a copy must play on in the same way"
            );
            assert!(
                (0..seats).all(|seat| order.contains(&seat) || !play.is_live(seat)),
                "a bot came back"
            );
            assert!(
                (0..seats)
                    .all(|seat| play.result(seat).elimination.is_none() || !play.is_live(seat))
            );
            assert!(
                play.scene()
                    .sprites
                    .iter()
                    .filter_map(|sprite| board.text_position(sprite))
                    .all(|at| !board.is_wall(at))
            );
            assert_eq!(
                play.scene().to_text(seats).lines().count() as u32,
                board.text_size().1 + 2
            );
        }
    }
}

/// What the game's best house bot sees and does, in outline.
fn playthrough(game: &dyn Game) -> String {
    let best = mazearena_bots::HOUSE_BOTS
        .iter()
        .rfind(|bot| bot.game == game.description().name)
        .unwrap()
        .name;
    let seats = 2.min(*game.description().seats.end());
    let mut table = Table::new(game, best, seats, 7);
    let draw = |play: &dyn Play| play.scene().to_text(seats);
    let mut text = format!(
        "{}, rules version {}, house:{best}, seed 7\n{}",
        game.description().name,
        game.description().rules_version,
        draw(&*table.play)
    );
    let mut running = Digest::default();
    for step in 1..=game.description().default_steps.min(1200) {
        let order = table.live();
        let view = json(|out| table.play.view(0, out));
        let actions = table.ask(step);
        if order.is_empty() {
            break;
        }
        table
            .play
            .step(&order, &actions, &mut vec![Effect::Done; seats]);
        table.play.digest(&mut running);
        if step <= 3 || step % 100 == 0 {
            writeln!(
                text,
                "step {step}: {:.200} -> {actions:?}, hash {:016x}",
                view.to_string(),
                running.0
            )
            .unwrap();
        }
    }
    let merits: Vec<_> = (0..seats)
        .map(|seat| table.play.result(seat).merit)
        .collect();
    format!(
        "{text}{}ending {:?}, merits {merits:?}, hash {:016x}\n",
        draw(&*table.play),
        table.play.ending(),
        running.0
    )
}

/// `WRITE_PLAYTHROUGHS=1 cargo test --workspace playthrough` writes them, for a new game or a changed house bot.
#[test]
fn every_game_has_its_playthrough_and_its_page() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    for &game in GAMES {
        let path = folder.join(format!(
            "tests/playthroughs/{}.txt",
            game.description().name
        ));
        let text = playthrough(game);
        if std::env::var_os("WRITE_PLAYTHROUGHS").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert_eq!(
            std::fs::read_to_string(&path).unwrap_or_default(),
            text,
            "{}",
            path.display()
        );
        assert!(
            folder
                .join(format!("../docs/games/{}.md", game.description().name))
                .is_file(),
            "{} has no page",
            game.description().name
        );
    }
}
