//! Which cores a match runs on.

use crate::support::{BINARY, Scratch, assert_has, first_allowed_core};

const ENDLESS: &str = "--steps 1000000000 --move-time 200s --log log.jsonl.zst";

#[test]
fn a_quick_bot_is_kept_to_one_core_until_it_thinks() {
    let scratch = Scratch::new();
    let code = "cores = os.sched_getaffinity(0)
if step == 1: given = cores
if len(cores) == 1:
    def think():
        while os.sched_getaffinity(0) != given: pass
    thread = threading.Thread(target=think)
    thread.start()
    think()
    thread.join()
    sys.exit('both threads have all their cores again')";
    scratch.scripted_bot("bot", code);
    let output = scratch.run(&format!("match bot {ENDLESS}")).ok();
    assert_has(output.stderr, "both threads have all their cores again");
}

#[test]
fn a_match_keeps_within_the_cores_that_it_was_given() {
    let scratch = Scratch::new();
    let core = first_allowed_core();
    let code = format!("assert os.sched_getaffinity(0) == {{{core}}}\nif step % 500 == 0: burn(5)");
    scratch.scripted_bot("bot", &code);
    let arguments = [
        "-c",
        &core,
        BINARY,
        "match",
        "bot",
        "--steps=2000",
        "--json",
    ];
    scratch.run_program("taskset", &arguments).finisher();
}

#[test]
fn on_the_wall_clock_no_bot_shares_a_core_by_force() {
    let scratch = Scratch::new();
    let code = "if step == 1: given = os.sched_getaffinity(0)
assert os.sched_getaffinity(0) == given";
    scratch.scripted_bot("bot", code);
    scratch
        .play("bot --steps 2000 --move-time 200s --set clock=wall")
        .finisher();
}
