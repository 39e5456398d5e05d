//! `packages`, with pip and with uv, from a folder of packages that the test makes.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{
    SEEKER, Scratch, assert_has, assert_has_all, notes_of, project, run, statuses, zipped,
};

/// A folder in which `allowed.txt` lists a package that has a wheel, and `source.txt` one that has
/// only source.
fn with_packages() -> Scratch {
    let scratch = Scratch::new();
    let wheel = zipped(&[
        ("maze_tools.py", b"SOURCE = 'maze_metadata.json'"),
        (
            "maze_tools-1.0.dist-info/METADATA",
            b"Metadata-Version: 2.1\nName: maze-tools\nVersion: 1.0\n",
        ),
        (
            "maze_tools-1.0.dist-info/WHEEL",
            b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        ),
        ("maze_tools-1.0.dist-info/RECORD", b""),
    ]);
    scratch.write("my wheels/maze_tools-1.0-py3-none-any.whl", wheel);
    let setup = format!("open({:?}, 'w')", scratch.path("built"));
    scratch.write(
        "my wheels/raw-1.0.zip",
        zipped(&[("raw-1.0/setup.py", setup.as_bytes())]),
    );
    symlink("my wheels", scratch.path("wheels")).unwrap();
    scratch.write("allowed.txt", "--no-index\n-f wheels\nmaze-tools>=1");
    scratch.write("source.txt", "--no-index\n-f wheels\nraw");
    scratch
}

/// `programs` is the `PATH` on which the installer is found.
fn an_allowed_package_lets_its_team_play(scratch: &Scratch, programs: &str, maker: &str) {
    let packages = |file: &str| {
        run(scratch
            .command(&format!("packages {file}"))
            .env("PATH", programs))
    };
    scratch.write("in/a/bot.py", format!("import maze_tools\n{SEEKER}"));
    scratch.write("in/a/requirements.txt", "Maze_Tools==1.0\r\n");
    assert_has_all(
        notes_of(&scratch.adopt("in"), "a"),
        &[
            "the package `maze_tools`, which its requirements.txt lists",
            "`mazearena packages FILE`",
        ],
    );

    let rule = packages("allowed.txt").ok().stdout;
    let python = rule
        .trim()
        .strip_prefix("python = ")
        .unwrap()
        .trim_matches('"');
    assert_has(
        fs::read_to_string(python.replace("bin/python", "pyvenv.cfg")).unwrap(),
        maker,
    );
    let again = packages("allowed.txt").ok();
    assert_eq!(again.stdout, rule);
    assert_has(again.stderr, "installed already");
    assert_eq!(
        statuses(&scratch.adopt(&format!("in --set python={python}"))),
        ["a plays"]
    );
    scratch.write(
        "league.toml",
        format!("bots = ['out/*', 'house:random']\n[rules]\n{rule}"),
    );
    scratch.run("rehearse league.toml").ok();

    packages("source.txt").refuses(&["Each must have a wheel", "raw"]);
    assert!(!scratch.path("built").exists());
}

/// A folder that has Python, and no other program.
fn only_python(scratch: &Scratch) -> String {
    fs::create_dir(scratch.path("bin")).unwrap();
    let python = fs::canonicalize(project(".tools/bin/python3")).unwrap();
    symlink(python, scratch.path("bin/python3")).unwrap();
    scratch.path("bin").display().to_string()
}

#[test]
fn with_pip() {
    let scratch = with_packages();
    an_allowed_package_lets_its_team_play(&scratch, &only_python(&scratch), "-m venv");
}

#[test]
fn with_uv() {
    let scratch = with_packages();
    let programs = only_python(&scratch);
    symlink(project(".tools/bin/uv"), scratch.path("bin/uv")).unwrap();
    an_allowed_package_lets_its_team_play(&scratch, &programs, "uv = ");
}
