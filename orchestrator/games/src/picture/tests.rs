use serde_json::value::to_raw_value;
use serde_json::{Value, json};

use super::*;
use crate::random::Random;

fn encode(encoder: &mut PictureEncoder, scene: &Value) -> Result<Option<PictureChange>, String> {
    let scene = (!scene.is_null()).then(|| to_raw_value(scene).unwrap());
    encoder.encode(scene.as_deref(), 2)
}

fn picture_of(scene: &Value) -> Picture {
    match encode(&mut PictureEncoder::default(), scene).unwrap() {
        Some(change) => change.apply(&Picture::Blank, 2).unwrap(),
        None => Picture::Blank,
    }
}

fn canvas(shapes: Value) -> Value {
    json!({"size": [7, 6], "shapes": shapes})
}

fn random_scene(random: &mut Random) -> Value {
    let kind = random.below(12);
    let items = (0..random.below(9)).map(|_| random.below(5));
    match kind {
        0 => Value::Null,
        1..=4 => {
            let lines: Vec<String> = items.map(|item| "é\u{1b}".repeat(150 * item)).collect();
            lines.join("\n").into()
        }
        _ => {
            let shape = |item| {
                let x = item as f64 * 1234.1 / 3.0;
                let fill = [None, Some("rgba(1, 2, 3, 0.5)")][item % 2];
                json!({"text": "x".repeat(100 * item), "at": [x, 1], "seat": 1, "fill": fill})
            };
            canvas(items.map(shape).collect())
        }
    }
}

#[test]
fn changes_that_have_been_through_a_log_give_each_picture_as_it_was_drawn() {
    let mut random = Random::new(1, "scenes");
    let mut encoder = PictureEncoder::default();
    let mut picture = Picture::Blank;
    for _ in 0..2000 {
        let scene = random_scene(&mut random);
        if let Some(change) = encode(&mut encoder, &scene).unwrap() {
            let logged = serde_json::to_string(&change).unwrap();
            let read: PictureChange = serde_json::from_str(&logged).unwrap();
            assert_eq!(read, change);
            picture = read.apply(&picture, 2).unwrap();
        }
        assert_eq!(picture, picture_of(&scene));
    }
}

#[test]
fn a_scene_that_keeps_its_first_shapes_is_logged_as_if_it_were_whole() {
    let mut random = Random::new(2, "scenes");
    let mut given_whole = PictureEncoder::default();
    let mut given_part = PictureEncoder::default();
    let mut shapes = Vec::new();
    for _ in 0..500 {
        let keep = random.below(shapes.len() + 1);
        shapes.truncate(keep);
        shapes.extend((0..random.below(4)).map(|_| json!({"circle": [random.below(3), 0, 1]})));
        let mut part = canvas(shapes[keep..].into());
        part["keep"] = keep.into();
        let whole = canvas(shapes.clone().into());
        assert_eq!(
            encode(&mut given_part, &part),
            encode(&mut given_whole, &whole)
        );
    }
    let too_many = json!({"size": [1, 1], "keep": shapes.len() + 1, "shapes": []});
    let refusal = encode(&mut given_part, &too_many).unwrap_err();
    assert!(refusal.contains("`keep`"), "{refusal}");
}

#[test]
fn only_what_has_changed_is_logged() {
    let discs = |xs: &[u32]| canvas(xs.iter().map(|x| json!({"circle": [x, 0, 1]})).collect());
    let mut encoder = PictureEncoder::default();
    encode(&mut encoder, &discs(&[1, 2, 3, 4])).unwrap();
    let change = encode(&mut encoder, &discs(&[1, 2, 9, 3, 4])).unwrap();
    assert_eq!(
        json!(change)["canvas"]["shapes"],
        json!([[0, 2], {"circle": [9.0, 0.0, 1.0], "fill": "#ffffff"}, [2, 2]])
    );
    assert_eq!(encode(&mut encoder, &discs(&[1, 2, 9, 3, 4])), Ok(None));
}

#[test]
fn a_scene_that_cannot_be_drawn_is_refused_with_its_shape() {
    let too_many = vec![json!({"circle": [0, 0, 1]}); 10_001];
    for (scene, expected) in [
        (json!([1]), "a string, or an object"),
        (json!({"shapes": []}), "missing field `size`"),
        (json!({"size": [0, 1], "shapes": []}), "each above zero"),
        (canvas(json!([{"star": 1}])), "shape 0, {\"star\":1}"),
        (canvas(json!([{"rect": [1, 2]}])), "4 numbers"),
        (canvas(json!([{"circle": [1, 2, -1]}])), "negative"),
        (canvas(json!([{"circle": [1e300, 2, 1]}])), "within"),
        (canvas(json!([{"text": "a"}])), "`at` must be"),
        (canvas(json!([{"line": [0, 0, 1, 1], "seat": 2}])), "seat 2"),
        (canvas(too_many.into()), "limit of 10000 shapes"),
        ("x".repeat(1 << 20).into(), "limit of 1.0 MiB"),
    ] {
        let error = encode(&mut PictureEncoder::default(), &scene).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn what_is_no_colour_is_left_out_and_noted() {
    let scene = canvas(json!([{"rect": [0, 0, 1, 1], "fill": "url(x)", "stroke": "White"}]));
    let mut encoder = PictureEncoder::default();
    let change = encode(&mut encoder, &scene).unwrap();
    assert_eq!(
        json!(change)["canvas"]["shapes"],
        json!([{"rect": [0.0, 0.0, 1.0, 1.0], "stroke": "#ffffff"}])
    );
    assert!(encoder.blemish.unwrap().contains("`fill` must be a colour"));
}

#[test]
fn a_text_holds_nothing_that_a_terminal_would_obey_even_from_an_edited_log() {
    let lines = ["a       b", "\u{fffd}[2J"].map(|line| line.to_owned().into());
    let drawn = picture_of(&json!("a\tb\r\n\u{1b}[2J\n"));
    assert_eq!(drawn, Picture::Text(lines.into()));
    for edited in [json!({"text": ["\u{1b}[2J"]}), json!({"text": [[1, 2]]})] {
        let change: PictureChange = serde_json::from_value(edited).unwrap();
        assert!(change.apply(&drawn, 2).is_err());
    }
}
