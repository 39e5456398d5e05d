//! Bots with no `bot.toml`: how each is run is found by trial, and is the same everywhere.

use std::fs;

use serde_json::Value;

use crate::support::{
    Daemon, HABITS, SEEKER, Scratch, assert_has, assert_has_all, assert_lacks, column,
};
use crate::support::{assert_all_play, notes_of, project, row, zipped};

const BY_NAME: &str = "me = [bot for bot in view['bots'] if bot['name'] == 'tadao'][0]";
/// It reads the maze and the actions for ever, as the course's updater does.
const UPDATER: &str = "import json, time\nSTEPS = {'left': -1, 'right': 1}\nwhile True:\n    \
                       json.load(open('maze_metadata.json'))['coin']\n    time.sleep(0.01)";
const GENERATOR: &str = "import json\njson.dump({'coin': [1, 1]}, open('maze_metadata.json', 'w'))";
/// It goes straight at the coin, walls or no walls.
const OLDER_BOT: &str = "import json, time
step = 0
while True:
    time.sleep(0.001)
    view = json.load(open('maze_metadata.json'))
    if view['step'] > step:
        step = view['step']
        is_left = view['coin'][1] < view['bot'][1]
        print('left' if is_left else 'right', file=open('action.txt', 'a'), flush=True)";

type Files<'a> = &'a [(&'a str, &'a [u8])];

/// From the second seat, where a bot that steered by its rival's position would be lost.
#[track_caller]
fn assert_scores(scratch: &Scratch, bot: &str) {
    let line = format!("match house:random {bot} --map battle.txt --seed 1 --steps 20 --json");
    let player = &scratch.run(&line).json()["players"][1];
    assert!(player["score"].as_i64() > Some(0), "{bot}: {player}");
}

#[test]
fn every_habit_is_found_under_a_hard_coded_name_among_decoys() {
    let scratch = Scratch::new();
    for habit in HABITS {
        let folder = format!("in/{habit}/project/src");
        let bot = format!("{folder}/seeker.py");
        scratch.copy("tests/bots/course_bot.py", &bot);
        scratch.replace_in(&bot, "default=\"append\"", &format!("default=\"{habit}\""));
        scratch.replace_in(&bot, "me, _rival = view[\"bots\"][:2]", BY_NAME);
        if habit != "five-keys" {
            let position = "[bot['pos'] for bot in view['bots'] if bot['name'] == 'tadao'][0]";
            scratch.replace_in(&bot, "view[\"bot\"]", position);
        }
        scratch.write(&format!("{folder}/maze_updater.py"), UPDATER);
        scratch.write(&format!("{folder}/main.py"), GENERATOR);
        scratch.write(&format!("{folder}/bot.py"), OLDER_BOT);
    }
    let adoption = scratch.adopt("in");
    assert_all_play(&adoption, HABITS.len());
    for habit in HABITS {
        assert_eq!(row(&adoption, habit)["program"], "project/src/seeker.py");
        assert_scores(&scratch, &format!("out/{habit}"));
    }
    assert_has_all(
        scratch.read("out/handshake/bot.toml"),
        &[
            "directory = \"project/src\"",
            "# It has a hard-coded name.\nown_name = \"tadao\"",
        ],
    );
}

#[test]
fn names_slots_arguments_and_files_are_worked_out() {
    let flags = "import argparse; parser = argparse.ArgumentParser(); \
                 parser.add_argument('--maze', required=True); \
                 parser.add_argument('-n', '--name', required=True); \
                 args = parser.parse_args(); source = args.maze";
    let cases: [(_, &[(&str, &str)], _); 13] = [
        ("slot", &[("WHO", "_, me = view['bots']")], "slot = 1"),
        (
            "key-error",
            &[(
                "WHO",
                "me = {b['name']: b for b in view['bots']}[''.join(reversed('gnaoh'))]",
            )],
            "own_name = \"hoang\"",
        ),
        (
            "settings",
            &[
                (
                    "SOURCE",
                    "data = 'data'; source = f'{data}' + '/maze_metadata.json'",
                ),
                ("TARGET", "target = data + '/action.txt'"),
            ],
            "actions = \"data/action.txt\"",
        ),
        (
            "one-letter",
            &[
                (
                    "SOURCE",
                    "BOT_COLOUR = 'red'; file_name = 'x1'; source = 'maze_metadata.json'",
                ),
                (
                    "WHO",
                    "me = next(b for b in view['bots'] if b['name'] == 'A')",
                ),
            ],
            "own_name = \"A\"",
        ),
        (
            "prompt",
            &[
                (
                    "SOURCE",
                    "who = input('Bot name: '); source = input('Maze file: ')",
                ),
                (
                    "WHO",
                    "me = next(b for b in view['bots'] if b['name'] == who)",
                ),
            ],
            "printf",
        ),
        (
            "fallback",
            &[(
                "WHO",
                "me = {b['name']: b for b in view['bots']}.get('zed', {'pos': [0, 0], 'status': 'move'})",
            )],
            "own_name = \"zed\"",
        ),
        (
            "both-names",
            &[(
                "WHO",
                "bots = {b['name']: b for b in view['bots']}; me, enemy = bots['top'], bots['tadao']",
            )],
            "rival_names = [\"tadao\"]",
        ),
        (
            "keys",
            &[("WHO", "_, _, _, (me, _), _, _ = view.values()")],
            "view = \"battle\"",
        ),
        (
            "flags",
            &[
                ("SOURCE", flags),
                (
                    "WHO",
                    "me = [bot for bot in view['bots'] if bot['name'] == args.name][0]",
                ),
                ("TARGET", "target = f'moves_{args.name}.txt'"),
            ],
            "\"--maze\", \"{metadata}\", \"-n\"",
        ),
        (
            "places",
            &[
                ("SOURCE", "import sys; source = sys.argv[1]"),
                ("TARGET", "target = sys.argv[2]"),
            ],
            "\"ai.py\", \"{metadata}\", \"{actions}\"]",
        ),
        (
            "above",
            &[
                ("SOURCE", "source = '../maze.json'"),
                ("TARGET", "target = '../action.txt'"),
            ],
            "metadata = \"../maze.json\"",
        ),
        (
            "windows",
            &[
                ("SOURCE", r"source = 'D:\\work\\maze.json'"),
                ("TARGET", r"target = 'out\\action.txt'"),
            ],
            "maze.json",
        ),
        (
            "package",
            &[("SOURCE", "from game.names import source")],
            "\"-m\", \"game.ai\"",
        ),
    ];
    let scratch = Scratch::new();
    for (team, changes, _) in cases {
        scratch.seeker(&format!("in/{team}/game/ai.py"), changes);
    }
    scratch.write("in/package/game/names.py", "source = 'maze_metadata.json'");
    scratch.write("in/settings/game/data/maze_metadata.json", "{}");
    assert_all_play(&scratch.adopt("in"), cases.len());
    for (team, _, setting) in cases {
        assert_has(scratch.read(&format!("out/{team}/bot.toml")), setting);
        assert_scores(&scratch, &format!("out/{team}"));
    }
}

#[test]
fn of_two_scripts_that_play_one_is_chosen_and_the_other_can_be_picked() {
    let scratch = Scratch::new();
    scratch.seeker("in/a/bot_old.py", &[("WHO", BY_NAME)]);
    scratch.seeker("in/a/seeker.py", &[]);
    let adoption = scratch.adopt("in");
    assert_has(
        notes_of(&adoption, "a"),
        "seeker.py was chosen over bot_old.py. To pick another",
    );

    let manifest = scratch.read("out/a/bot.toml");
    let other = manifest
        .lines()
        .filter_map(|line| line.strip_prefix("#   "));
    scratch.write("out/a/bot.toml", other.collect::<Vec<_>>().join("\n"));
    fs::remove_file(scratch.path("out/a/seeker.py")).unwrap();
    assert_scores(&scratch, "out/a");
}

#[test]
fn a_bot_py_that_lasts_stays_the_bot_beside_a_stronger_script() {
    let scratch = Scratch::new();
    scratch.write("a/bot.py", "print('wait', file=open('action.txt', 'a'))");
    scratch.write("a/sparring.py", SEEKER);
    let report = scratch.run("check a").ok().stdout;
    assert_has(
        report,
        "the bot by default, and so was chosen over sparring.py",
    );
    let player = scratch
        .run("match a --map battle.txt --steps 8 --json")
        .finisher();
    assert_eq!(player["score"], 0);
}

#[test]
fn a_failure_says_what_was_tried_and_which_line_matters() {
    let scratch = Scratch::new();
    scratch.seeker("in/crash/main.py", &[("WHO", "me = view['robots'][0]")]);
    scratch.write("in/crash/generate.py", GENERATOR);
    scratch.seeker(
        "in/capital/main.py",
        &[("SOURCE", "from names import source")],
    );
    scratch.write("in/capital/Names.py", "source = 'maze_metadata.json'");
    let takes_rival = "me = [bot for bot in view['bots'] if bot['pos'] != view['bot']][0]";
    scratch.seeker("in/by-rival/main.py", &[("WHO", takes_rival)]);
    scratch.write("in/launcher/run.sh", "#!/bin/sh\r\nexec python3 a.py\r\n");
    scratch.manifest("in/launcher", "stdio", &["./run.sh"], "");
    scratch.write("in/report/report.pdf", "%PDF");

    let adoption = scratch.adopt("in");
    for (team, words) in [
        ("crash", "KeyError: 'robots' (main.py, line 30)"),
        ("crash", "Tried: generate.py, as a file bot"),
        (
            "capital",
            "Its folder has `Names.py`, but capital letters matter",
        ),
        ("by-rival", "rival"),
        ("launcher", "`./run.sh` has Windows line endings"),
        ("report", "None of its files is a program"),
    ] {
        assert_eq!(row(&adoption, team)["status"], "fails", "{team}");
        assert_has(notes_of(&adoption, team), words);
    }
}

#[test]
fn adopt_check_rehearse_uploads_and_matches_agree() {
    let stdio = fs::read_to_string(project("bots/examples/python-stdio/bot.py")).unwrap();
    let named = SEEKER.replace("me = view[\"bots\"][0]", BY_NAME);
    let broken = format!("import absent_here\n{stdio}");
    let submissions: [(_, Files<'_>, _); 3] = [
        (
            "split",
            &[
                ("main.py", b"import helper\nhelper.main()"),
                ("helper.py", stdio.as_bytes()),
            ],
            true,
        ),
        (
            "named",
            &[
                ("src/bot.py.txt", named.as_bytes()),
                ("docs/a.md", b""),
                (".idea/a", b""),
            ],
            true,
        ),
        (
            "broken",
            &[("main.py", broken.as_bytes()), ("helper.py", b"")],
            false,
        ),
    ];
    let scratch = Scratch::new();
    for (team, files, _) in submissions {
        for (name, content) in files {
            scratch.write(&format!("in/{team}/{name}"), content);
        }
    }
    scratch.write(
        "raw.toml",
        "bots = ['in/*']\npairs = 1\nrules.steps = 30\nmaps = ['battle.txt']",
    );
    scratch.write("sent.toml", "secret = 'never to be shown, ever'\npairs = 1\nrules.steps = 30\nmaps = ['battle.txt']\n[uploads]");
    scratch.write("roster.csv", "id\nsplit\nnamed\nbroken");
    let tokens = column(&scratch.data("teams import roster.csv"), "token");

    let adoption = scratch.adopt("in");
    let rehearsal: Value =
        serde_json::from_str(&scratch.run("rehearse raw.toml --json").stdout).unwrap();
    let daemon = Daemon::start(&scratch, "sent.toml");
    for ((team, files, plays), token) in submissions.into_iter().zip(tokens) {
        assert_eq!(row(&adoption, team)["status"] == "plays", plays, "{team}");
        for folder in ["in", "out"] {
            let output = scratch.run(&format!("check {folder}/{team}"));
            assert_eq!(output.code == Some(0), plays, "{}", output.stdout);
        }
        let mut rehearsed = rehearsal["bots"].as_array().unwrap().iter();
        assert_eq!(
            rehearsed.find(|bot| bot["id"] == team).unwrap()["passed"],
            plays
        );
        let upload = daemon.upload("sent", "bot.zip", token.as_str().unwrap(), &zipped(files));
        assert_eq!(upload.json()["accepted"], plays, "{}", upload.body);
    }
    daemon.play_cycle(1);
    daemon.stop();

    assert_scores(&scratch, "in/named");
    scratch.run("run raw.toml --data data").ok();
    for event in ["raw", "sent"] {
        let matches = scratch.data(&format!("matches --event {event} --team named"));
        let players = matches
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|one| one["players"].as_array().unwrap());
        let own: Vec<&Value> = players.filter(|player| player["id"] == "named").collect();
        assert!(
            own.iter().all(|player| player["status"] == "finished"),
            "{matches:#}"
        );
        assert!(
            own.iter().any(|player| player["score"].as_i64() > Some(0)),
            "{matches:#}"
        );
    }
}

#[test]
fn single_files_and_projects_in_other_languages_are_built_and_played() {
    let scratch = Scratch::new();
    for (team, flags) in [
        ("make/proj", "--lang c"),
        ("cmake/proj", "--lang c --transport files"),
        ("java/src", "--lang java"),
        ("node", "--lang javascript --transport http"),
    ] {
        scratch.run(&format!("new in/{team} {flags}")).ok();
        fs::remove_file(scratch.path(&format!("in/{team}/bot.toml"))).unwrap();
    }
    scratch.write(
        "in/make/proj/Makefile",
        "player: bot.c stdio_transport.c\n\tcc -o $@ $^ -lm\n",
    );
    scratch.write("in/make/proj/player", "built on another machine");
    scratch.write(
        "in/cmake/proj/CMakeLists.txt",
        "project(a C)\nadd_executable(runner bot.c files_transport.c)",
    );
    scratch.write(
        "in/cmake/proj/build/CMakeCache.txt",
        "CMAKE_HOME_DIRECTORY:INTERNAL=/elsewhere",
    );
    scratch.write(
        "in/lone.cpp",
        "#include <iostream>\nint main() { std::string line; std::getline(std::cin, line);\n\
         std::cout << \"ready\" << std::endl;\n\
         while (std::getline(std::cin, line)) std::cout << \"wait\" << std::endl; }",
    );
    scratch.write(
        "in/renamed/Seeker (1).java",
        "public class Seeker { public static void main(String[] args) {\n\
         var lines = new java.util.Scanner(System.in); lines.nextLine(); System.out.println(\"ready\");\n\
         while (lines.hasNextLine()) { lines.nextLine(); System.out.println(\"wait\"); } } }",
    );
    scratch.run("new in/described/bot").ok();
    scratch.replace_in("in/described/bot/bot.toml", "\"python3\"", "\"py\", \"-3\"");
    scratch.write("in/described/README.md", "");

    assert_all_play(&scratch.adopt("in"), 7);
    for (team, setting) in [
        ("make", "command = [\"./player\"]"),
        ("cmake", "transport = \"files\""),
        ("java", "\"javac\""),
        ("node", "transport = \"http\""),
        ("described", "directory = \"bot\""),
    ] {
        assert_has(scratch.read(&format!("out/{team}/bot.toml")), setting);
        assert_scores(&scratch, &format!("out/{team}"));
    }
}

#[test]
fn rust_bots_share_the_build_of_their_dependencies_and_nothing_else() {
    let scratch = Scratch::new();
    let manifest =
        "[package]\nname = 'bot'\nedition = '2021'\n[dependencies]\nitoa = '1'\n[workspace]";
    for team in ["first", "second"] {
        scratch.write(&format!("{team}/Cargo.toml"), manifest);
        scratch.write(
            &format!("{team}/src/main.rs"),
            format!("fn main() {{ {team} }}"),
        );
        scratch.manifest(
            team,
            "stdio",
            &["target/debug/bot"],
            "build = ['cargo', 'build']",
        );
    }
    assert_has(
        scratch.run("check first").stderr,
        "building the crates that first depends on",
    );
    let second = scratch.run("check second");
    assert_lacks(second.stderr, "building the crates");
    assert_has_all(
        &second.stdout,
        &["Compiling bot", "cannot find value `second`"],
    );
    assert_lacks(second.stdout, "Compiling itoa");
}
