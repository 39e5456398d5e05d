//! Bots that are web servers.

use std::net::TcpListener;

use serde_json::json;

use crate::support::{ReservedPort, Scratch, assert_has, column, run};

/// Makes `bot` a server that runs `code` for each request: see `tests/bots/server.py`.
fn http_bot(scratch: &Scratch, code: &str, more: &str) {
    scratch.copy("tests/bots/server.py", "bot/bot.py");
    scratch.manifest("bot", "http", &["python3", "bot.py", "{port}", code], more);
}

#[test]
fn a_started_bot_gets_every_step_on_one_connection_on_any_host() {
    for without in ["", "network", "namespaces,cgroups", "linux"] {
        let scratch = Scratch::without(without);
        http_bot(
            &scratch,
            "assert (number, body['you'], body['setup']['width'], body['type']) == (1, 0, 7, 'step')
reply = 'down'",
            "",
        );
        // A host other than Linux judges by the wall clock, which a crowded machine runs down.
        scratch
            .play("bot house:random --steps 3 --move-time 30s")
            .finisher();
        for actions in &scratch.actions()[..3] {
            assert_eq!(actions[0], "down");
        }
        assert_eq!(scratch.had_protection("network"), without.is_empty());
    }
}

#[test]
fn a_bot_at_a_url_plays_every_game_on_the_wall_clock() {
    let scratch = Scratch::new();
    scratch.copy("tests/bots/server.py", "server.py");
    let code = "assert line.startswith(b'POST /play?team=3 ')
reply = '{\"action\": \"idle\", \"step\": 77}' if 'visible' in body else 'wait'
close = True";
    let _server = scratch.start_program("python3", &["server.py", "0", code, "port"]);
    scratch.wait_for_text("port", "\n");
    let url = format!(
        "http://localhost:{}/play?team=3",
        scratch.read("port").trim()
    );
    let closed_port = ReservedPort::new();
    let closed_address = format!("127.0.0.1:{}", closed_port.number);
    for game in mazearena_games::GAMES {
        let name = game.description().name;
        let flags = "--seed 1 --steps 3 --move-time 30s --json --log log.jsonl";
        let mut command = scratch.command(&format!("match {url} --game {name} {flags}"));
        command.env("http_proxy", format!("http://{closed_address}"));
        let player = run(&mut command).first_player();
        assert!(player["actions"].as_u64() > Some(0), "{player}");
        assert_eq!(player["faults"]["timeout"], 0, "{player}");
        assert_eq!(player["faults"]["invalid_action"], 0, "{player}");
        assert_eq!(scratch.first_bot_in_log()["clock"], "wall");
    }
    scratch
        .play(&format!("http://{closed_address}"))
        .forfeits("Connection refused");
    scratch
        .run(&format!("match https://{closed_address}"))
        .refuses(&["must begin with http://"]);
    scratch
        .run("match http://127.0.0.1:99999")
        .refuses(&["127.0.0.1:99999"]);
}

#[test]
fn a_wrong_reply_is_a_fault_and_the_next_step_is_played() {
    let scratch = Scratch::new();
    for (code, kind, text) in [
        (
            r"out.sendall(b'HTTP/1.1 302 Found\r\nLocation: /\r\nContent-Length: 0\r\n\r\n')",
            "invalid_action",
            "status 302",
        ),
        (
            r"out.sendall(b'HTTP/1.1 200 OK\r\n\r\n' + b'x' * 50_000_000)",
            "invalid_action",
            "a reply of over 1.0 MiB",
        ),
        (r"out.sendall(b'left\n\n')", "invalid_action", "not HTTP"),
        (
            r"out.sendall(b'HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nle'); close = True",
            "invalid_action",
            "cut off",
        ),
        ("close = True", "timeout", "gave no reply"),
    ] {
        http_bot(
            &scratch,
            &format!("if body['step'] == 2:\n    reply = None\n    {code}"),
            "",
        );
        scratch.play("bot --steps 3 --move-time 20s").finisher();
        let faults = scratch.faults();
        assert_eq!(faults.len(), 1, "{code}");
        assert_eq!(faults[0]["step"], 2, "{code}");
        assert_eq!(faults[0]["kind"], kind, "{code}");
        assert_has(faults[0]["text"].as_str().unwrap(), text);
    }
}

#[test]
fn a_bot_that_stalls_drips_or_never_listens_holds_nobody_up() {
    let scratch = Scratch::new();
    for code in [
        "time.sleep(1000)",
        "out.sendall(b'HTTP/1.1 200 OK\\r\\nX: ')
while True: out.sendall(b'x'); time.sleep(0.002)",
    ] {
        http_bot(&scratch, code, "");
        scratch
            .play("bot house:random --move-time 30ms")
            .forfeits("missed 5 steps");
    }
    scratch.manifest("bot", "http", &["sleep", "1000"], "");
    scratch
        .play("bot --set start_time=200ms")
        .forfeits("did not open its port");
}

#[test]
fn a_late_robot_is_told_in_its_next_request() {
    let scratch = Scratch::new();
    let code = "if not hasattr(sys, 'slept'):
    sys.slept = time.thread_time() + 0.6
    while time.thread_time() < sys.slept: pass
print(body.get('last', {}).get('late'), file=sys.stderr)
reply = 'idle'";
    http_bot(&scratch, code, "");
    let output = scratch.run("match bot --game brains --seed 1 --steps 3 --move-time 400ms --json");
    assert_has(&output.stderr, "| None\n  | True\n  | None");
    assert_eq!(
        output.finisher()["faults"],
        json!({"timeout": 1, "extra_action": 0, "invalid_action": 2, "blocked": 0})
    );
}

#[test]
fn a_started_bot_has_its_port_and_no_other_network() {
    let outside = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("('127.0.0.1', {})", outside.local_addr().unwrap().port());
    for (without, rule, expected) in [
        ("", "require", "DENIED"),
        ("namespaces", "require", "DENIED"),
        ("", "off", "ALLOWED"),
    ] {
        let scratch = Scratch::without(without);
        let spare_port = ReservedPort::new();
        let spare = spare_port.number;
        let code = format!(
            "attempts = [
    lambda: socket.create_connection({address}),
    lambda: socket.socket(type=socket.SOCK_DGRAM),
    lambda: socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM),
    lambda: socket.socket().sendto(b'x', socket.MSG_FASTOPEN, {address}),
    lambda: socket.create_server(('127.0.0.1', {spare})),
]
for attempt in attempts:
    try:
        attempt()
        print('ALLOWED')
    except OSError:
        print('DENIED')
sys.stdout.flush()"
        );
        http_bot(&scratch, &code, "");
        let output = scratch.play(&format!("bot --steps 1 --set sandbox={rule}"));
        assert_eq!(
            output.stderr.matches(expected).count(),
            5,
            "{without} {rule}: {}",
            output.stderr
        );
    }
}

#[test]
fn two_sinatra_robots_on_port_4567_meet_a_python_one() {
    let scratch = Scratch::new();
    scratch.example_bots(&["sinatra-robot", "python-robot"]);
    let bots = "sinatra-robot sinatra-robot python-robot";
    let flags = "--game brains --seed 1 --steps 350 --json --stderr --log log.jsonl";
    let output = scratch.run(&format!("match {bots} {flags}"));
    for player in output.json()["players"].as_array().unwrap() {
        assert_ne!(player["status"], "forfeited", "{player}\n{}", output.stderr);
        assert_eq!(
            player["faults"]["invalid_action"], 0,
            "{player}\n{}",
            output.stderr
        );
    }
    assert!(
        scratch
            .actions()
            .iter()
            .any(|actions| actions[0] == "attack" || actions[1] == "attack")
    );
    scratch.run("replay log.jsonl --verify").ok();
}

#[test]
fn without_network_namespaces_a_clash_of_ports_forfeits_one_bot() {
    let scratch = Scratch::without("network");
    let port = ReservedPort::new();
    http_bot(&scratch, "", &format!("port = {}", port.number));
    scratch.play("bot --steps 2").finisher();
    let clash = scratch.play("bot bot --steps 2");
    clash.finisher();
    let second = &clash.json()["players"][1];
    assert_has(second["reason"].as_str().unwrap(), "listen on $PORT");

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let number = taken.local_addr().unwrap().port();
    http_bot(&scratch, "", &format!("port = {number}"));
    scratch
        .play("bot")
        .forfeits(&format!("insists on port {number}"));
}

#[test]
fn bots_that_insist_on_ports_take_turns_and_none_forfeits() {
    let scratch = Scratch::without("network");
    let ports = [(); 3].map(|()| ReservedPort::new());
    for (team, port) in ["a", "b", "c"].into_iter().zip(&ports) {
        scratch.copy("tests/bots/server.py", &format!("teams/{team}/bot.py"));
        let command = ["python3", "bot.py", "{port}", ""];
        let port = format!("port = {}", port.number);
        scratch.manifest(&format!("teams/{team}"), "http", &command, &port);
    }
    let event = "bots = ['teams/*']\npairs = 1\nconcurrency = 6\n\
                 rules.steps = 3\nrules.move_time = '20s'";
    scratch.write("cup.toml", event);
    let standings = scratch.data("run cup.toml");
    assert_eq!(column(&standings["standings"], "forfeits"), [0, 0, 0]);
}

#[test]
fn a_request_that_the_bot_has_read_is_never_sent_again() {
    let scratch = Scratch::new();
    let code = "print('got', body['step'], file=sys.stderr)
if body['step'] == 2: reply, close = None, True";
    http_bot(&scratch, code, "");
    let output = scratch.play("bot --steps 4 --move-time 20s");
    for step in 1..=4 {
        let count = output.stderr.matches(&format!("got {step}")).count();
        assert_eq!(count, 1, "{}", output.stderr);
    }
    assert_eq!(output.finisher()["faults"]["timeout"], 1);
}

#[test]
fn a_bot_that_closes_as_an_unread_request_arrives_misses_nothing() {
    let scratch = Scratch::new();
    let code = "import select
out.sendall(b'HTTP/1.1 200 OK\\r\\nContent-Length: 4\\r\\n\\r\\nwait')
select.select([out], [], [])
reply, close = None, True";
    http_bot(&scratch, code, "");
    let player = scratch.play("bot --steps 20 --move-time 20s").finisher();
    assert_eq!(player["faults"]["timeout"], 0, "{player}");
}
