//! Matches beside those of another engine, and beside those of mazearena's first release.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::fixture::{BINARY, Fixture, project, succeeds};
use crate::measure::Target::AtMost;
use crate::measure::{Target, medians, report, seconds};

const DIMENSIONS: &str = "dimensions-ai@5.1.3";
const FIRST_RELEASE: &str = "e8336eb";
/// Each engine's match takes a few seconds.
const OWN_STEPS: u32 = 100_000;
const DIMENSIONS_STEPS: u32 = 10_000;

/// A folder that `prepare` fills once. It is kept in the build folder for later runs.
fn prepared(name: &str, prepare: impl FnOnce(&Path)) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if !folder.join("prepared").exists() {
        fs::create_dir_all(&folder).unwrap();
        prepare(&folder);
        fs::write(folder.join("prepared"), "").unwrap();
    }
    folder
}

/// A match between two copies of `bot`, played by `binary`.
fn own_match(fixture: &Fixture, binary: &Path, bot: &str, steps: u32, log: usize) -> Command {
    let mut command = Command::new(binary);
    let line = format!("match {bot} {bot} --seed 1 --steps {steps} --log peer-{log}.zst");
    command.current_dir(fixture.path("")).args(line.split(' '));
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Moves a second in so many matches at once, by the whole time of their commands.
fn own_rate(fixture: &Fixture, matches: usize) -> f64 {
    let start = |log| own_match(fixture, Path::new(BINARY), "idle", OWN_STEPS, log).spawn();
    let time = seconds(|| {
        let running: Vec<Child> = (0..matches).map(|log| start(log).unwrap()).collect();
        for mut child in running {
            assert!(child.wait().unwrap().success());
        }
    });
    2.0 * f64::from(OWN_STEPS) * matches as f64 / time
}

/// The same in Dimensions, by the time of the steps alone.
fn dimensions_rate(fixture: &Fixture, installed: &Path, matches: usize) -> f64 {
    let start = |number| {
        let folder = fixture.path(&format!("dimensions-{number}"));
        fs::create_dir_all(&folder).unwrap();
        let bot = project().join("benches/dimensions_bot.c");
        // It compiles each bot beside its source, so two can't share a file.
        let bots = ["first.c", "second.c"];
        for name in bots {
            fs::copy(&bot, folder.join(name)).unwrap();
        }
        Command::new("node")
            .arg(project().join("benches/dimensions.cjs"))
            .arg(DIMENSIONS_STEPS.to_string())
            .args(bots)
            .env("NODE_PATH", installed.join("node_modules"))
            .current_dir(folder)
            .stdout(Stdio::piped())
            .spawn()
    };
    let running: Vec<Child> = (0..matches).map(|number| start(number).unwrap()).collect();
    let rate_of = |child: Child| -> f64 {
        let printed = child.wait_with_output().unwrap().stdout;
        String::from_utf8_lossy(&printed).trim().parse().unwrap()
    };
    running.into_iter().map(rate_of).sum()
}

pub fn dimensions(fixture: &Fixture) {
    let installed = prepared("dimensions", |folder| {
        let install = ["install", "--silent", "--ignore-scripts", DIMENSIONS];
        succeeds(
            Command::new("npm")
                .args(install)
                .arg("--prefix")
                .arg(folder),
        );
    });
    fixture.write_bot("idle", "stdio", "worker", "");
    for matches in [1, 2] {
        let own = || own_rate(fixture, matches);
        let peers = || dimensions_rate(fixture, &installed, matches);
        let [own, peers] = medians(3, [&own, &peers]);
        let measure = format!("Moves a second / those of Dimensions, {matches} at once");
        let detail = format!("{own:.0} / {peers:.0}");
        report(&measure, own / peers, Target::None, &detail);
    }
}

pub fn first_release(fixture: &Fixture) {
    let built = prepared("first-release", |folder| {
        let archive = folder.join("source.tar");
        let mut git = Command::new("git");
        git.current_dir(project()).args(["archive", FIRST_RELEASE]);
        succeeds(git.arg("-o").arg(&archive));
        succeeds(
            Command::new("tar")
                .current_dir(folder)
                .arg("-xf")
                .arg(archive),
        );
        let build = ["build", "--release", "--locked", "--target-dir", "target"];
        succeeds(Command::new(env!("CARGO")).current_dir(folder).args(build));
    });
    fixture.write_bot("thinker", "stdio", "worker", "20");
    let time =
        |binary: &Path| seconds(|| succeeds(&mut own_match(fixture, binary, "thinker", 200, 0)));
    let now = || time(Path::new(BINARY));
    let then = || time(&built.join("target/release/mazearena"));
    let [now, then] = medians(7, [&now, &then]);
    let measure = "A match of bots that burn 20 ms / the first release's";
    let detail = format!("{now:.3} s / {then:.3} s");
    report(measure, now / then, AtMost(1.0), &detail);
}
