//! One-shot solvers with no `bot.toml`: the form of map that each expects is found by trial.

use std::fs;

use crate::support::{Scratch, assert_all_play, assert_has};

const SOLVER: &str = "
cells = {(r, c): s for r, row in enumerate(rows) for c, s in enumerate(row) if s != 'X'}
queue = [(cell, '') for cell in cells if cells[cell] == 'p']
for (r, c), path in queue:
    if cells.pop((r, c), None) == '@':
        print(f'\\x1b[32mRoute: {path}\\x1b[0m')
    for letter, cell in zip('NSWE', [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]):
        if cell in cells and cell not in dict(queue):
            queue.append((cell, path + letter))
";

#[test]
fn a_solver_gets_the_form_of_map_that_it_expects() {
    let scratch = Scratch::new();
    let cases = [
        (
            "header",
            "open(sys.argv[1]).read().split('\\n')[3:]",
            "form = \"header\"",
        ),
        (
            "plain",
            "open(sys.argv[1]).read().split(); assert len(set(map(len, rows))) == 1",
            "form = \"plain\"",
        ),
        (
            "no-newline",
            "open(sys.argv[1]).read().split('\\n'); assert all(rows)",
            "final_newline = false",
        ),
        ("stdin", "sys.stdin.read().split()", "< {map}"),
        (
            "fixed-file",
            "open('maps/one.txt').read().split()",
            "file = \"maps/one.txt\"",
        ),
    ];
    for (team, rows, _) in cases {
        scratch.write(
            &format!("in/{team}/route.py"),
            format!("import sys\nrows = {rows}{SOLVER}"),
        );
        scratch.write(&format!("in/{team}/place.py"), "print('p..')");
    }
    scratch.write("given.txt", "3\nTrue\n2\np.X\nX.@\n");
    assert_all_play(&scratch.adopt("in --game castle"), cases.len());
    for (team, _, setting) in cases {
        assert_has(scratch.read(&format!("out/{team}/bot.toml")), setting);
        for map in ["--seed 1", "--seed 2", "--map given.txt"] {
            let line = format!("match out/{team} --game castle {map} --json");
            assert_eq!(scratch.run(&line).finisher()["score"], 1, "{team} {map}");
        }
    }

    scratch.manifest("in/header", "once", &["python3", "route.py", "{map}"], "");
    let output = scratch.run("check in/header --game castle");
    assert_eq!(output.code, Some(1));
    assert_has(output.stdout, "[map]\n  | form = \"header\"");
}

#[test]
fn solvers_of_the_other_puzzles_are_found_too() {
    let scratch = Scratch::new();
    scratch
        .run("new dragon/a --game dragon --transport once")
        .ok();
    scratch
        .run("new turrets/a --game turrets --transport once")
        .ok();
    for (game, demand, setting) in [
        (
            "dragon",
            "import ast; ast.literal_eval(text)",
            "form = \"matrix\"",
        ),
        (
            "turrets",
            "int(sys.argv[2]); text = text.split(maxsplit=3)[3]; assert len(text) > 30",
            "form = \"header\"",
        ),
    ] {
        fs::remove_file(scratch.path(&format!("{game}/a/bot.toml"))).unwrap();
        let transport = format!("{game}/a/once_transport.py");
        scratch.replace_in(
            &transport,
            "    rows = read_rows(text)",
            &format!("    {demand}\n    rows = read_rows(text)"),
        );
        let output = scratch.run(&format!("check {game}/a --game {game}")).ok();
        assert_has(output.stdout, setting);
    }
}
