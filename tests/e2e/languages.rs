//! Ordinary bots run in the sandbox with no configuration, with namespaces and without.

use crate::support::{Scratch, project, run};

/// Asserts that a stdio bot made of `files`, each a name and its text, plays. `build` is a line for
/// its manifest, and `flags` are for the match.
fn assert_plays(files: &[(&str, &str)], command: &[&str], build: &str, flags: &[&str]) {
    for without in ["", "namespaces,cgroups"] {
        let scratch = Scratch::without(without);
        for (name, text) in files {
            scratch.write(&format!("bot/{name}"), text);
        }
        scratch.manifest("bot", "stdio", command, build);
        let line = "match bot --steps 3 --json --stderr --move-time 5s --set sandbox=require";
        let player = run(scratch.command(line).args(flags)).finisher();
        assert_eq!(player["actions"], 3, "{player}");
        assert_eq!(player["faults"]["invalid_action"], 0, "{player}");
    }
}

const NUMPY: &str = "import sys, numpy
assert numpy.ones((99, 99)).dot(numpy.ones(99))[0] == 99
input()
print('ready', flush=True)
for line in sys.stdin:
    print('wait', flush=True)";

#[test]
fn python_from_a_venv_with_numpy() {
    let venv = project(".tools");
    assert!(
        venv.is_dir(),
        "run tests/run once, to make the venv with numpy"
    );
    let rule = format!("--set=python={}", venv.display());
    assert_plays(&[("bot.py", NUMPY)], &["python", "bot.py"], "", &[&rule]);
    assert_plays(
        &[("bot.py", NUMPY), ("run", "#!/bin/sh\npython3 bot.py")],
        &["./run"],
        "",
        &[&rule],
    );
    assert_plays(
        &[("bot.py", NUMPY)],
        &[venv.join("bin/python").to_str().unwrap(), "bot.py"],
        "",
        &[],
    );
}

#[test]
fn python_behind_a_version_managers_shim() {
    let scratch = Scratch::new();
    scratch.write(
        ".pyenv/shims/python3",
        format!("#!/bin/sh\nexec {:?} \"$@\"", project(".tools/bin/python")),
    );
    scratch
        .run_program("chmod", &["+x", ".pyenv/shims/python3"])
        .ok();
    scratch.write("bot/bot.py", NUMPY);
    scratch.write("bot/bot.toml", "transport = 'stdio'");
    let path = format!("{}:/usr/bin:/bin", scratch.path(".pyenv/shims").display());
    let mut command = scratch.command("match bot --steps 2 --json");
    run(command.env("PATH", path)).finisher();
}

#[test]
fn python_with_a_pool_of_processes() {
    let scratch = Scratch::new();
    scratch.scripted_bot(
        "bot",
        "import multiprocessing
with multiprocessing.Pool(2) as pool: reply = pool.map(str, ['down'])[0]",
    );
    assert_eq!(
        scratch.play("bot --steps 2 --move-time 10s").finisher()["actions"],
        2
    );
}

#[test]
fn node() {
    let source = "require('readline').createInterface({input: process.stdin})\
        .on('line', line => console.log(JSON.parse(line).type === 'start' ? 'ready' : 'wait'));";
    assert_plays(&[("bot.js", source)], &["node", "bot.js"], "", &[]);
}

#[test]
fn java() {
    let source = r#"
        public class Bot {
            public static void main(String[] args) {
                var in = new java.util.Scanner(System.in);
                for (var word = "ready"; in.hasNextLine(); word = "wait") {
                    in.nextLine();
                    for (int i = 0; i < 300; i++) args = new String[1 << 18];
                    System.out.println(word);
                }
            }
        }"#;
    assert_plays(
        &[("Bot.java", source)],
        &["java", "Bot"],
        "build = ['javac', 'Bot.java']",
        &[],
    );
}

#[test]
fn c() {
    let source = std::fs::read_to_string(project("tests/bots/worker.c")).unwrap();
    assert_plays(
        &[("bot.c", &source)],
        &["./bot"],
        "build = ['cc', '-pthread', '-o', 'bot', 'bot.c']",
        &[],
    );
}

#[test]
fn rust() {
    let source = r#"
        fn main() {
            for (number, _) in std::io::stdin().lines().enumerate() {
                println!("{}", if number == 0 { "ready" } else { "wait" });
            }
        }"#;
    let files = [
        ("src/main.rs", source),
        (
            "Cargo.toml",
            "[package]\nname = 'bot'\nedition = '2021'\n[workspace]",
        ),
    ];
    assert_plays(
        &files,
        &["target/debug/bot"],
        "build = ['cargo', 'build']",
        &[],
    );
}
