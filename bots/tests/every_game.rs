//! One suite for every registered game: its description, random play, and a committed playthrough.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use mazearena_games::random::Random;
use mazearena_games::{Action, BUILT_IN, Digest, Effect, GAMES, Game, Opening, Play, Protocol};
use mazearena_protocol::Handler;
use serde_json::{Value, json};

/// Every version of every game, retired ones included.
fn every_version() -> impl Iterator<Item = &'static dyn Game> {
    BUILT_IN.current.iter().chain(BUILT_IN.retired).copied()
}

fn written_json(write: impl FnOnce(&mut Vec<u8>)) -> Value {
    let mut out = Vec::new();
    write(&mut out);
    serde_json::from_slice(&out).unwrap()
}

fn digest(play: &dyn Play) -> u64 {
    let mut digest = Digest::default();
    play.digest(&mut digest);
    digest.0
}

/// A play by the default rules, on a generated map.
fn start_play(game: &dyn Game, seats: usize, seed: u64) -> Box<dyn Play> {
    let map = game.generate_map(seed, seats);
    let rules = game.rules(&Default::default()).unwrap();
    let names: Vec<String> = (0..seats).map(|seat| format!("bot \"{seat}\"")).collect();
    let opening = Opening {
        map: &map,
        rules: &rules,
        seed,
        names: &names,
    };
    game.start(opening).unwrap()
}

fn send(bot: &mut dyn Handler, message: &Value) -> String {
    let mut reply = Vec::new();
    bot.handle(message.to_string().as_bytes(), &mut reply)
        .unwrap();
    String::from_utf8(reply).unwrap()
}

/// A play with a house bot in each seat.
struct HouseMatch {
    play: Box<dyn Play>,
    bots: Vec<Box<dyn Handler>>,
}

impl HouseMatch {
    fn new(game: &dyn Game, bot_name: &str, seats: usize, seed: u64) -> HouseMatch {
        let game_name = game.description().name;
        let house_bot = mazearena_bots::find(game, bot_name).unwrap();
        let play = start_play(game, seats, seed);
        let mut bots = Vec::new();
        for seat in 0..seats {
            let start = json!({
                "type": "start",
                "protocol": 1,
                "game": game_name,
                "you": seat,
                "seed": seed + seat as u64,
                "setup": written_json(|out| play.setup(out)),
            });
            let mut bot = (house_bot.make)();
            send(&mut *bot, &start);
            bots.push(bot);
        }
        HouseMatch { play, bots }
    }

    fn live_seats(&self) -> Vec<usize> {
        (0..self.bots.len())
            .filter(|&seat| self.play.is_live(seat))
            .collect()
    }

    /// The seats that act in the next step, of which there are none once the game is over.
    fn seats_to_move(&self) -> Vec<usize> {
        if self.play.ending().is_some() {
            return Vec::new();
        }
        (0..self.bots.len())
            .filter(|&seat| self.play.is_to_move(seat))
            .collect()
    }

    fn view(&self, seat: usize) -> Value {
        written_json(|out| self.play.view(seat, out))
    }

    /// Asks each seat that is to move for its action.
    fn ask(&mut self, step: u64) -> Vec<Option<Action>> {
        let mut actions = vec![None; self.bots.len()];
        for seat in self.seats_to_move() {
            let message = json!({
                "type": "step",
                "step": step,
                "time_ms": 1000,
                "view": self.view(seat),
            });
            let reply = send(&mut *self.bots[seat], &message);
            let action = self.play.action(&reply);
            assert!(action.is_some(), "a house bot's reply is an action");
            actions[seat] = action;
        }
        actions
    }
}

#[test]
fn no_two_games_share_a_name_and_a_version() {
    let mut seen = BTreeSet::new();
    for game in every_version() {
        // Games are looked up in any letter case.
        let name = game.description().name.to_ascii_lowercase();
        let version = game.description().rules_version;
        let is_new = seen.insert((name.clone(), version));
        assert!(is_new, "version {version} of {name} is registered twice");
    }
}

#[test]
fn a_play_has_the_optional_parts_that_its_description_offers_and_no_others() {
    for game in every_version() {
        let description = game.description();
        for seats in description.seats.clone() {
            let play = start_play(game, seats, 1);
            let label = format!("{} with {seats} seats", description.name);
            let offers_files = description.offers(Protocol::CourseFiles);
            let offers_one_shot = description.offers(Protocol::OneShot);
            assert_eq!(play.course_view().is_some(), offers_files, "{label}");
            assert_eq!(play.one_shot().is_some(), offers_one_shot, "{label}");
        }
    }
}

#[test]
fn a_seat_that_has_been_removed_is_not_to_move() {
    for game in every_version() {
        let name = game.description().name;
        let seats = *game.description().seats.end();
        let mut play = start_play(game, seats, 1);
        assert!((0..seats).any(|seat| play.is_to_move(seat)), "{name}");
        for seat in 0..seats {
            play.remove(seat);
            assert!(!play.is_live(seat), "{name}, seat {seat}");
            assert!(!play.is_to_move(seat), "{name}, seat {seat}");
        }
    }
}

#[test]
fn random_play_keeps_the_traits_promises() {
    for game in every_version() {
        // Each number of seats that the game allows comes up in turn.
        let seat_counts = game.description().seats.clone().cycle();
        for (seed, seats) in (0..24).zip(seat_counts) {
            play_at_random(game, seats, seed);
        }
    }
}

fn play_at_random(game: &dyn Game, seats: usize, seed: u64) {
    let mut house = HouseMatch::new(game, "random", seats, seed);
    assert_eq!(
        digest(&*house.play),
        digest(&*start_play(game, seats, seed))
    );
    assert_eq!(house.play.action("wait").as_deref(), Some("wait"));
    assert_eq!(house.play.action("\u{1b} nonsense"), None);

    let mut faults = Random::new(seed, "faults");
    for step in 1..=120 {
        let mut actions = house.ask(step);
        for action in actions.iter().flatten() {
            assert_eq!(
                house.play.action(action).as_ref(),
                Some(action),
                "a logged action must read back as itself"
            );
        }
        // Now and then a bot misses its step, or forfeits.
        match faults.below(60) {
            0 => actions[faults.below(seats)] = None,
            1 => {
                if let Some(&seat) = house.seats_to_move().last() {
                    house.play.remove(seat);
                }
            }
            _ => {}
        }
        let order = house.seats_to_move();
        if order.is_empty() {
            break;
        }
        let were_live = house.live_seats();
        let mut copy = house.play.duplicate();
        house
            .play
            .step(&order, &actions, &mut vec![Effect::Done; seats]);
        copy.step(&order, &actions, &mut vec![Effect::Done; seats]);
        assert_eq!(
            digest(&*house.play),
            digest(&*copy),
            "a copy must play on in the same way"
        );
        check_seats(&*house.play, seats, &were_live);
        check_scene(&*house.play, seats);
    }
}

fn check_seats(play: &dyn Play, seats: usize, were_live: &[usize]) {
    for seat in 0..seats {
        if play.is_live(seat) {
            assert!(were_live.contains(&seat), "a bot came back");
            assert_eq!(play.result(seat).elimination, None);
        } else {
            assert!(!play.is_to_move(seat), "only a live seat can be to move");
        }
    }
}

fn check_scene(play: &dyn Play, seats: usize) {
    let scene = play.scene();
    for sprite in &scene.sprites {
        if let Some(position) = scene.board.text_position(sprite) {
            assert!(!scene.board.is_wall(position));
        }
    }
    let (_, height) = scene.board.text_size();
    assert_eq!(scene.to_text(seats).lines().count() as u32, height + 2);
}

/// What the game's best house bot sees and does, in outline.
fn playthrough(game: &dyn Game) -> String {
    let description = game.description();
    let best = mazearena_bots::names(game).last().unwrap();
    let seats = 2.min(*description.seats.end());
    let mut house = HouseMatch::new(game, best, seats, 7);

    let mut text = format!(
        "{}, rules version {}, house:{best}, seed 7\n",
        description.name, description.rules_version
    );
    text += &house.play.scene().to_text(seats);
    let mut hash = Digest::default();
    for step in 1..=description.default_steps.min(1200) {
        let order = house.seats_to_move();
        if order.is_empty() {
            break;
        }
        let view = house.view(0).to_string();
        let actions = house.ask(step);
        house
            .play
            .step(&order, &actions, &mut vec![Effect::Done; seats]);
        house.play.digest(&mut hash);
        if step <= 3 || step % 100 == 0 {
            let hash = hash.0;
            writeln!(
                text,
                "step {step}: {view:.200} -> {actions:?}, hash {hash:016x}"
            )
            .unwrap();
        }
    }

    let ending = house.play.ending();
    let merits: Vec<_> = (0..seats)
        .map(|seat| house.play.result(seat).merit)
        .collect();
    text += &house.play.scene().to_text(seats);
    text += &format!(
        "ending {ending:?}, merits {merits:?}, hash {:016x}\n",
        hash.0
    );
    text
}

/// `WRITE_PLAYTHROUGHS=1 cargo test --workspace playthrough` writes them, for a new game or a
/// changed house bot.
#[test]
fn every_game_has_its_playthrough_and_its_page() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    for &game in GAMES {
        let name = game.description().name;
        let path = folder.join(format!("tests/playthroughs/{name}.txt"));
        let text = playthrough(game);
        if std::env::var_os("WRITE_PLAYTHROUGHS").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        let committed = std::fs::read_to_string(&path).unwrap_or_default();
        assert_eq!(committed, text, "{}", path.display());
        let page = folder.join(format!("../docs/games/{name}.md"));
        assert!(page.is_file(), "{name} has no page");
    }
}
