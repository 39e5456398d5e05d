//! `--nats` and `worker`, against a real nats-server.

use serde_json::{Value, json};

use crate::support::{Daemon, JETSTREAM, Nats, Running, Scratch, assert_has, column, wait_until};

#[test]
fn a_long_match_keeps_its_lease_and_sigterm_hands_it_back() {
    let scratch = Scratch::new();
    let wait = format!(
        "print(step, file=open({:?}, 'a')); time.sleep(0 if os.path.exists({:?}) else 1)",
        scratch.path("steps"),
        scratch.path("go")
    );
    scratch.scripted_bot("slow", &wait);
    scratch.write(
        "cup.toml",
        "format = 'time-trial'
pairs = 1
bots = ['slow']
[rules]
sandbox = 'off'
move_time = '1m'
steps = 100",
    );
    let nats = Nats::start(&scratch, JETSTREAM);
    let daemon = Daemon::start(&scratch, &format!("cup.toml {}", nats.flag()));
    daemon.wait_for_message("no worker is there");
    assert_eq!(
        daemon.get("/api/workers").json(),
        json!({"queued": 1, "workers": []})
    );

    let first = nats.start_worker("first");
    scratch.wait_for_text("steps", "1\n");
    let _second = nats.start_worker("second");
    scratch.wait_for_text("steps", "\n13\n");
    let steps = scratch.read("steps");
    let starts = steps.lines().filter(|&step| step == "1").count();
    assert_eq!(starts, 1);
    assert_eq!(
        column(&daemon.get("/api/workers").json()["workers"], "busy"),
        [1, 0]
    );
    assert_has(daemon.get("/metrics").body, "mazearena_queue_depth 1\n");

    first.signal("TERM");
    first.finish().ok();
    // Its lease has not run out, yet the match is with the other worker.
    assert_has(scratch.read("first.log"), "is handed back");
    scratch.write("go", "");
    daemon.wait_for_cycle(1);
    assert_eq!(column(&scratch.data("matches"), "worker"), ["second"]);
    scratch.wait_for_no_processes();
}

#[test]
fn a_match_that_kills_every_worker_is_set_aside_and_reported() {
    let scratch = Scratch::new();
    scratch.write(
        "bomb/bomb.c",
        "#include <stdlib.h>\nunsigned mazearena_abi_version(void) { abort(); }",
    );
    scratch.write(
        "bomb/bot.toml",
        "library = 'bomb.so'\nbuild = ['cc', '-shared', '-o', 'bomb.so', 'bomb.c']",
    );
    // Its match is still under way whenever the other kills their worker.
    scratch.scripted_bot("bystander", "time.sleep(0.2)");
    scratch.write(
        "cup.toml",
        "format = 'time-trial'
pairs = 1
bots = ['bomb', 'bystander']
rules.steps = 5
teams.bomb.trust = true",
    );
    let nats = Nats::start(&scratch, JETSTREAM);
    // Workers use the queue as they find it, so a short lease saves waiting. This is twice the time
    // between renewals.
    nats.make_queue(5);
    let coordinator = scratch.start(&format!("run cup.toml --data data {}", nats.flag()));
    for _ in 0..4 {
        let worker = scratch.run(&format!("worker {} --concurrency 2", nats.flag()));
        assert_eq!(worker.code, None);
    }
    let _worker = nats.start_worker("survivor");
    assert_has(
        coordinator.finish().ok().stderr,
        "is set aside: 4 workers in turn died",
    );
    assert_eq!(scratch.matches("").len(), 1);
    assert_eq!(scratch.matches("--all").len(), 2);
    assert_has(scratch.run("rule list --data data").stdout, "set aside");
    scratch.run("verify --data data").ok();
}

#[test]
fn a_result_counts_once_and_only_if_its_log_is_of_its_match() {
    let scratch = Scratch::new();
    scratch.write(
        "cup.toml",
        "format = 'time-trial'\npairs = 2\nbots = ['house:shortest']\nrules.steps = 20",
    );
    let nats = Nats::start(&scratch, JETSTREAM);
    let coordinator = scratch.start_logged(
        &format!("run cup.toml --data data {}", nats.flag()),
        "run.log",
    );
    let job = nats.first_job(2);
    let log_of = |seed: &Value| {
        let line = format!("match house:shortest --steps 20 --seed {seed} --log forged.jsonl");
        scratch.run(&line).ok();
        scratch.read("forged.jsonl")
    };
    let report = |version: &Value, log: &str| {
        nats.forge_report(&job, version, json!({"played": {"stderr": [""]}}), log);
    };
    let version = &job.payload["version"];
    let right_log = log_of(&job.payload["seed"]);

    report(&json!("mazearena 0.0.1"), &right_log);
    scratch.wait_for_text("run.log", "not from a worker of mazearena");
    report(version, &log_of(&json!(1)));
    scratch.wait_for_text("run.log", "differs from the match in its seed");
    report(version, &right_log.replace("\"score\":", "\"score\":9"));
    scratch.wait_for_text("run.log", "departs from the rules");
    // The second is of another playing of the same match, whose times differ.
    report(version, &right_log);
    report(version, &log_of(&job.payload["seed"]));
    let _worker = nats.start_worker("honest");
    coordinator.finish().ok();
    assert_eq!(
        column(&scratch.data("matches --all"), "worker"),
        ["forger", "honest"]
    );
    nats.wait_until_empty();
}

#[test]
fn coordinators_share_a_server_and_large_bots_and_logs_pass_through_it() {
    let scratch = Scratch::new();
    let mut random = mazearena_games::random::Random::new(1, "ballast");
    scratch.scripted_bot("large", "assert os.path.getsize('ballast/data') == 3 << 20");
    let ballast: Vec<u8> = (0..3 << 20).map(|_| random.below(256) as u8).collect();
    scratch.write("large/ballast/data", ballast);
    scratch.write(
        "a/cup.toml",
        "pairs = 1\nbots = ['../large', 'house:random']\nrules.steps = 10",
    );
    scratch.write(
        "b/cup.toml",
        "format = 'time-trial'\npairs = 1\nbots = ['house:random']\nrules.steps = 300_000",
    );
    let nats = Nats::start(&scratch, JETSTREAM);
    let _worker = nats.start_worker("w");
    let runs = ["a", "b"].map(|name| {
        scratch.start(&format!(
            "run {name}/cup.toml --data {name}/data --json {}",
            nats.flag()
        ))
    });
    let [a, b] = runs.map(|run| run.finish().json());
    assert_eq!(a["matches"], 2);
    assert_eq!(column(&a["standings"], "forfeits"), [0, 0]);
    assert_eq!(b["matches"], 1);
    scratch
        .run("replay cup-c1-r1-p1-m1 --data b/data --save long.zst")
        .ok();
    assert!(std::fs::metadata(scratch.path("long.zst")).unwrap().len() > 1 << 20);
    nats.wait_until_empty();
}

#[test]
fn an_event_that_ends_or_gets_a_ruling_leaves_the_queued_matches_of_another_alone() {
    let scratch = Scratch::new();
    scratch.write_cup("", 3);
    scratch.write("other.toml", scratch.read("cup.toml"));
    let nats = Nats::start(&scratch, JETSTREAM);
    // A purge does harm only if the queue has its consumer already.
    nats.make_queue(10);
    let waiting = scratch.start(&format!("run cup.toml --data data --json {}", nats.flag()));
    nats.wait_for_count("JOBS", 12);
    let ruled = scratch.start(&format!("run other.toml --data other {}", nats.flag()));
    nats.wait_for_count("JOBS", 24);
    scratch
        .run("rule withdraw t1 --data other --reason test")
        .ok();
    nats.wait_for_count("JOBS", 16);
    scratch
        .run("rule withdraw t2 --data other --reason test")
        .ok();
    ruled.finish().ok();
    let _worker = nats.start_worker("w");
    wait_until("the other's matches", || scratch.matches("").len() == 12);
    waiting.finish().ok();
    nats.wait_until_empty();
}

#[test]
fn no_bot_loses_for_a_workers_missing_tools_or_its_cleared_cache() {
    let scratch = Scratch::new();
    scratch.example_bot("c-library", "teams/built");
    scratch.write_cup("pairs = 1\nbots = ['teams/*']", 1);
    let nats = Nats::start(&scratch, JETSTREAM);
    let _bare = Running::start(
        scratch
            .command(&format!("worker {} --concurrency 1", nats.flag()))
            .env("PATH", "/nowhere"),
    );
    let line = format!(
        "run cup.toml --data data --new-cycle --json {}",
        nats.flag()
    );
    let first = scratch.start_logged(&line, "run.log");
    scratch.wait_for_text("run.log", "`cc` is not installed on the worker");
    let _worker = nats.start_worker("w");
    first.finish().ok();
    std::fs::remove_dir_all(scratch.path("cache-w")).unwrap();
    let standings = scratch.run(&line).json();
    assert_eq!(standings["matches"], 4);
    assert_eq!(column(&standings["standings"], "forfeits"), [0, 0]);
}
