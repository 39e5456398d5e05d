//! The C header and the JSON Schemas are made from the code.
//!
//! `WRITE_GENERATED=1 tests/run generated` brings them up to date.

use std::fs;
use std::path::PathBuf;

use mazearena_games::json::tree;
use mazearena_league::event::Event;
use mazearena_protocol::{End, Start, Step, maze};
use mazearena_referee::bot::manifest;
use mazearena_referee::log;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use crate::support::{Output, Scratch, project, run};

fn assert_current(path: &str, text: &str) {
    if std::env::var_os("WRITE_GENERATED").is_some() {
        fs::write(project(path), text).unwrap();
    }
    assert!(
        fs::read_to_string(project(path)).unwrap() == text,
        "{path} is out of date; see {}",
        file!()
    );
}

#[test]
fn the_c_header_is_current() {
    let mut config = cbindgen::Config {
        language: cbindgen::Language::C,
        cpp_compat: true,
        usize_is_size_t: true,
        no_includes: true,
        ..Default::default()
    };
    let header_comment = "/* The C ABI of a mazearena library bot: export these four functions. \
                          Generated from abi.rs. */";
    config.header = Some(header_comment.into());
    config.include_guard = Some("MAZEARENA_H".into());
    config.sys_includes = vec!["stddef.h".into(), "stdint.h".into()];
    config.line_length = 120;
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(project("protocol/src/abi.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    for path in [
        "protocol/include/mazearena.h",
        "bots/examples/c-library/mazearena.h",
    ] {
        assert_current(path, std::str::from_utf8(&header).unwrap());
    }
}

/// What a bot receives. Each game's page gives its own `setup` and `view`.
#[derive(JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
#[expect(dead_code)]
enum Message<Setup, View> {
    Start(Start<Setup>),
    Step(Step<View>),
    End(End),
}

/// One line of a match log.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code)]
enum Line {
    Header(log::Header),
    Step(log::Step),
    Result { result: log::MatchResult },
}

#[test]
fn the_schemas_are_current() {
    let generator = || SchemaSettings::draft07().into_generator();
    for (name, title, mut schema) in [
        (
            "message",
            "A message to a mazearena bot",
            generator().into_root_schema_for::<Message<Value, Value>>(),
        ),
        (
            "maze-message",
            "A message to a maze bot",
            generator().into_root_schema_for::<Message<maze::Setup, maze::View>>(),
        ),
        ("bot", "A mazearena bot.toml", manifest::schema(generator())),
        (
            "event",
            "A mazearena event file",
            Event::schema(generator()),
        ),
        (
            "log-line",
            "A line of a mazearena match log",
            generator().into_root_schema_for::<Line>(),
        ),
    ] {
        schema.insert("title".into(), title.into());
        assert_current(
            &format!("docs/schemas/{name}.json"),
            &format!("{:#}\n", tree(schema)),
        );
    }
}

fn validate(scratch: &Scratch, schema: &str, files: &[PathBuf]) -> Output {
    let mut command = scratch.command_for(project(".tools/bin/python"));
    command.arg(project("tests/validate.py"));
    command.arg(project(&format!("docs/schemas/{schema}.json")));
    run(command.args(files))
}

#[test]
fn the_schemas_accept_real_files_but_not_wrong_ones() {
    let scratch = Scratch::new();
    let code = format!(
        "import json
with open({:?}, 'a') as file:
    print(json.dumps(start), file=file)
    print(json.dumps(message), file=file)
reply = 'no'",
        scratch.path("messages.jsonl")
    );
    scratch.scripted_bot("echo", &code);
    scratch.play("echo house:random --steps 3 --set sandbox=off");
    scratch.write("wrong.toml", "[rules]\nstep = 5");
    scratch.write("wrong.jsonl", "{\"type\": \"step\", \"step\": -1}");
    let configs = [
        "configs/class-league.toml",
        "configs/final.toml",
        "orchestrator/src/commands/demo.toml",
    ]
    .map(project);
    scratch.write("own.toml", "game = 'nim.py'\n[rules]\nstones = 5");
    for (name, files) in [
        ("message", vec![scratch.path("messages.jsonl")]),
        ("maze-message", vec![scratch.path("messages.jsonl")]),
        ("log-line", vec![scratch.path("log.jsonl")]),
        (
            "bot",
            ["c-library", "sinatra-robot", "castle-solver"]
                .map(|bot| project(&format!("bots/examples/{bot}/bot.toml")))
                .into(),
        ),
        ("event", configs.into()),
        ("event", vec![scratch.path("own.toml")]),
    ] {
        validate(&scratch, name, &files).ok();
        let extension = files[0].extension().unwrap();
        let wrong_file = scratch.path("wrong").with_extension(extension);
        let wrong = validate(&scratch, name, &[wrong_file]);
        assert!(
            wrong.stderr.contains("ValidationError"),
            "{name}: {wrong:?}"
        );
    }
}
