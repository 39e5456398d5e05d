//! Events on workers while the NATS server is killed, or out of reach.

use serde_json::{Value, json};

use crate::support::{
    JETSTREAM, Nats, Running, Scratch, assert_has, assert_lacks, column, eventually, relay,
};

const ONE_MATCH: &str =
    "format = 'time-trial'\npairs = 1\nbots = ['house:random']\nrules.steps = 5";

/// How many matches are stored, which is none if there is no data folder yet.
fn count_stored(scratch: &Scratch) -> usize {
    let listed = scratch.run("matches --data data --json").stdout;
    listed.matches("\"versions\"").count()
}

/// Waits until `least` matches are stored, and says how many are.
fn wait_for_stored(scratch: &Scratch, least: usize) -> usize {
    eventually("more matches", || {
        let count = count_stored(scratch);
        (count >= least).then_some(count)
    })
}

/// Writes `NAME.toml`, a time trial of one-step matches. Its bot adds a line to `NAME.begun`, and
/// moves once `NAME.go` is there.
fn gated_event(scratch: &Scratch, name: &str, matches: usize) {
    let begun = scratch.path(&format!("{name}.begun"));
    let go = scratch.path(&format!("{name}.go"));
    let code = format!(
        "print('begun', file=open({begun:?}, 'a'))
while not os.path.exists({go:?}): time.sleep(0.01)"
    );
    scratch.scripted_bot(name, &code);
    let rules = "sandbox = 'off'\nmove_time = '5m'\nsteps = 1";
    scratch.write(
        &format!("{name}.toml"),
        format!("format = 'time-trial'\npairs = {matches}\nbots = ['{name}']\n[rules]\n{rules}"),
    );
}

#[test]
fn an_event_ends_as_it_does_locally_though_a_worker_the_coordinator_and_the_server_are_killed() {
    let scratch = Scratch::new();
    scratch.scripted_bot("teams/idle", "time.sleep(0.005)");
    scratch.example_bot("python-files", "teams/files");
    scratch.example_bot("c-library", "teams/built");
    scratch.write_cup(
        "format = 'groups-knockout'\npairs = 3\nbots = ['teams/*']",
        5,
    );
    scratch.run("run cup.toml --data local").ok();

    let mut nats = Nats::start(&scratch, JETSTREAM);
    let mut workers: Vec<Running> = ["w1", "w2", "w3"]
        .iter()
        .map(|name| nats.start_worker(name))
        .collect();
    let line = format!("run cup.toml --data data {}", nats.flag());
    let coordinator = scratch.start(&line);
    let so_far = wait_for_stored(&scratch, 5);
    drop(workers.remove(0));
    wait_for_stored(&scratch, so_far + 5);
    drop(coordinator);
    // Counted now, so that the next five show that the new coordinator has started.
    let so_far = count_stored(&scratch);
    let coordinator = scratch.start(&line);
    let so_far = wait_for_stored(&scratch, so_far + 5);
    nats.restart();
    coordinator.finish().ok();

    let results = scratch.event_results("data");
    assert!(so_far < results.matches.len());
    assert_eq!(results, scratch.event_results("local"));
    let played_by = column(&scratch.data("matches"), "worker");
    assert!(played_by.contains(&"w2".into()));
    assert!(played_by.iter().all(Value::is_string));
    scratch.run("verify --data data").ok();
    nats.wait_until_empty();
}

#[test]
fn a_server_killed_while_results_pour_in_holds_up_no_match_and_keeps_none() {
    let scratch = Scratch::new();
    scratch.write_cup("pairs = 10", 6);
    let mut nats = Nats::start(&scratch, JETSTREAM);
    let _workers = ["w1", "w2"].map(|name| nats.start_worker(name));
    let coordinator = scratch.start(&format!("run cup.toml --data data --json {}", nats.flag()));
    for least in [10, 80, 150] {
        wait_for_stored(&scratch, least);
        nats.restart();
    }
    wait_for_stored(&scratch, 300);
    assert_eq!(coordinator.finish().json()["matches"], 300);
    nats.wait_until_empty();
}

#[test]
fn a_match_from_before_a_restart_takes_no_other_off_the_new_queue() {
    let scratch = Scratch::new();
    gated_event(&scratch, "old", 1);
    gated_event(&scratch, "new", 2);
    let mut nats = Nats::start(&scratch, JETSTREAM);
    let _worker = scratch.start(&format!("worker {} --concurrency 2", nats.flag()));
    let old = scratch.start(&format!("run old.toml --data old-data {}", nats.flag()));
    scratch.wait_for_text("old.begun", "begun");
    drop(old);
    nats.restart();
    let new = scratch.start(&format!("run new.toml --data data --json {}", nats.flag()));
    scratch.wait_for_text("new.begun", "begun");
    // The two matches under way are each number 1 of their queue.
    scratch.write("old.go", "");
    scratch.wait_for_text("new.begun", "begun\nbegun");
    let queue = &nats.stream_info("JOBS")["state"];
    assert_eq!(queue["first_seq"], 1, "{queue}");
    assert_eq!(queue["messages"], 2, "{queue}");
    scratch.write("new.go", "");
    assert_eq!(new.finish().json()["matches"], 2);
}

#[test]
fn a_result_that_has_nowhere_to_go_is_not_the_workers_failure() {
    let scratch = Scratch::new();
    gated_event(&scratch, "cup", 1);
    let mut nats = Nats::start(&scratch, JETSTREAM);
    let _worker = nats.start_worker("w");
    let line = format!("run cup.toml --data data --json {}", nats.flag());
    let coordinator = scratch.start(&line);
    scratch.wait_for_text("cup.begun", "begun");
    drop(coordinator);
    nats.restart();
    // What a killed server brings back from its disk can't be trusted, so neither queue is kept
    // there.
    for queue in ["JOBS", "RESULTS"] {
        assert_eq!(nats.stream_info(queue)["error"]["code"], 404);
    }
    scratch.write("cup.go", "");
    scratch.wait_for_text("w.log", "cup-c1-r1-p1-m1 is no longer on the server");
    assert_eq!(scratch.run(&line).json()["matches"], 1);
    assert_lacks(scratch.read("w.log"), "can't be played here");
    nats.wait_until_empty();
}

#[test]
fn a_long_outage_is_put_down_to_the_server_and_not_to_the_workers() {
    let scratch = Scratch::new();
    gated_event(&scratch, "cup", 2);
    let mut nats = Nats::start(&scratch, JETSTREAM);
    let _worker = nats.start_worker("w");
    let _coordinator = scratch.start_logged(
        &format!("run cup.toml --data data {}", nats.flag()),
        "run.log",
    );
    scratch.wait_for_text("run.log", "worker w is here");
    scratch.wait_for_text("cup.begun", "begun");
    nats.kill();
    scratch.wait_for_text(
        "run.log",
        "the NATS server is still away, with 2 matches waiting",
    );
}

#[test]
fn a_clean_up_that_fails_is_tried_again() {
    let scratch = Scratch::new();
    scratch.write_cup("pairs = 1", 2);
    let nats = Nats::start(&scratch, JETSTREAM);
    let _worker = nats.start_worker("w");
    let mut tries = 0;
    let output = relay(&scratch, "run cup.toml --data data", nats.port(), |line| {
        if line.starts_with("PUB $JS.API.STREAM.DELETE.") {
            tries += 1;
        }
        if tries == 1 {
            line.replace("STREAM.DELETE.OBJ_", "STREAM.DELETE.NONE_")
        } else {
            line
        }
    });
    assert_lacks(output.ok().stderr, "could not be cleared");
    assert_eq!(tries, 2);
    nats.wait_until_empty();
}

#[test]
fn a_large_log_that_can_not_be_fetched_or_removed_just_now_is_not_refused() {
    let scratch = Scratch::new();
    scratch.write(
        "cup.toml",
        "format = 'time-trial'\npairs = 1\nbots = ['house:random']\nrules.steps = 50_000",
    );
    scratch.write("nats.conf", "max_payload: 200KB");
    let nats = Nats::start(&scratch, &format!("{JETSTREAM} -c nats.conf"));
    let _worker = nats.start_worker("w");
    let mut to_spoil = vec!["STREAM.PURGE.OBJ_", "DIRECT.GET.OBJ_"];
    let command = "run cup.toml --data data --json";
    let output = relay(&scratch, command, nats.port(), |line| {
        if to_spoil
            .last()
            .is_some_and(|request| line.contains(request))
        {
            to_spoil.pop();
            line.replacen("OBJ_", "NONE_", 1)
        } else {
            line
        }
    });
    assert_eq!(output.json()["matches"], 1);
    assert_eq!(to_spoil, [""; 0]);
    for complaint in ["is refused", "no longer on the server", "delete failed"] {
        assert_lacks(&output.stderr, complaint);
    }
    nats.wait_until_empty();
}

#[test]
fn a_log_that_the_server_has_lost_is_not_the_workers_fault() {
    let scratch = Scratch::new();
    scratch.write("cup.toml", ONE_MATCH);
    let nats = Nats::start(&scratch, JETSTREAM);
    let coordinator = scratch.start_logged(
        &format!("run cup.toml --data data --json {}", nats.flag()),
        "run.log",
    );
    let job = nats.first_job(1);
    let outcome = json!({"played": {"stderr": [""], "object": "lost"}});
    nats.forge_report(&job, &job.payload["version"], outcome, "");
    let _worker = nats.start_worker("w");
    assert_eq!(coordinator.finish().json()["matches"], 1);
    assert_has(
        scratch.read("run.log"),
        "cup-c1-r1-p1-m1: its log is no longer on the server",
    );
    assert_lacks(scratch.read("run.log"), "is refused");
}

#[test]
fn a_try_from_before_a_restart_sets_no_match_aside() {
    let scratch = Scratch::new();
    scratch.write("cup.toml", ONE_MATCH);
    let mut nats = Nats::start(&scratch, JETSTREAM);
    let coordinator = scratch.start(&format!("run cup.toml --data data {}", nats.flag()));
    let report = |nats: &Nats, outcome: &str| {
        let job = nats.first_job(1);
        nats.forge_report(&job, &job.payload["version"], outcome.into(), "");
        nats.wait_for_count("RESULTS", 0);
    };
    report(&nats, "alone");
    nats.restart();
    report(&nats, "exhausted");
    let _worker = nats.start_worker("w");
    coordinator.finish().ok();
    assert_eq!(column(&scratch.data("matches"), "worker"), ["w"]);
}

#[test]
fn a_server_that_loses_everything_is_filled_again() {
    let scratch = Scratch::new();
    scratch.example_bot("python-stdio", "teams/a");
    scratch.write_cup("bots = ['teams/*']", 2);
    let mut nats = Nats::start(&scratch, JETSTREAM);
    let coordinator = scratch.start_logged(
        &format!("run cup.toml --data data --json {}", nats.flag()),
        "run.log",
    );
    scratch.wait_for_text(
        "run.log",
        "no worker is there to play the 12 waiting matches",
    );
    nats.flags = "-js -sd elsewhere".into();
    nats.restart();
    let _worker = nats.start_worker("w");
    assert_eq!(coordinator.finish().json()["matches"], 12);
}
