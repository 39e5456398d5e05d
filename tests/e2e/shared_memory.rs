//! Library bots, whose messages go through memory that they share with the referee.

use serde_json::json;

use crate::support::{Scratch, assert_has};

/// C statements that point `shared` at that memory, and give its `size`.
const FIND_MEMORY: &str = r#"unsigned long from = 0, to = 0; char line[512];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps))
        if (strstr(line, "memfd:messages")) sscanf(line, "%lx-%lx", &from, &to);
    fclose(maps);
    if (!from) abort();
    unsigned char *shared = (unsigned char *)from; size_t size = to - from;"#;

fn library(scratch: &Scratch, statements: &str) {
    let statements = statements.replace('\n', " ");
    scratch.compile_library("bot.so", &format!("IN_MOVE={statements}"));
}

#[test]
fn messages_larger_than_the_memory_pass_both_ways() {
    let scratch = Scratch::new();
    let padded = r#"memset(reply, 32, 200000); memcpy(reply + 200000, "down", 4); return 200004"#;
    library(&scratch, padded);
    scratch
        .run("map generate --size 301 --bots 1 --seed 1 -o large.json")
        .ok();
    let line = "match bot.so --map large.json --steps 3 --move-time 60s --log log.jsonl --json";
    scratch.run(line).finisher();
    assert_eq!(scratch.actions(), vec![json!(["down"]); 3]);
}

#[test]
fn a_library_that_writes_over_the_memory_harms_only_itself() {
    let scratch = Scratch::new();
    let scribbles = [
        "memset(shared, 0xff, size)",
        "memset(shared, 0, size)",
        "for (;;) shared[rand() % size] = rand()",
        "for (;;) for (size_t word = 0; word < size; word += 64) ((unsigned *)shared)[word / 4] = rand()",
    ];
    for scribble in scribbles {
        // By then the two may be spinning.
        let in_step_100 =
            format!("static int step; if (++step == 100) {{ {FIND_MEMORY} {scribble}; }}");
        library(&scratch, &in_step_100);
        let output = scratch.play("bot.so house:shortest --steps 110 --move-time 300ms");
        let players = &output.json()["players"];
        assert!(players[0]["actions"].as_u64() >= Some(99), "{players}");
        assert_ne!(players[0]["forfeit_code"], "crashed", "{players}");
        assert_eq!(players[1]["status"], "finished", "{scribble}");
        assert_eq!(players[1]["faults"]["timeout"], 0, "{scribble}");
        scratch.run("replay log.jsonl --verify").ok();
    }
}

#[test]
fn a_library_reads_an_empty_stdin_and_plays_a_long_match() {
    let scratch = Scratch::new();
    let reads_stdin = r#"AT_LOAD=printf("stdin gave %d\n", getchar())"#;
    scratch.compile_library("bot.so", reads_stdin);
    let output = scratch.play("bot.so --steps 5000 --move-time 60s");
    assert_has(&output.stderr, "stdin gave -1");
    assert_eq!(output.finisher()["actions"], 5000);
}
