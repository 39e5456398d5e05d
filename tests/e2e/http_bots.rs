//! Bots that are web servers.

use std::net::TcpListener;

use serde_json::json;

use crate::support::{Output, Running, Scratch, assert_has, column, eventually};

/// A bot that runs `code` for each request: see `tests/bots/server.py`.
fn server(scratch: &Scratch, code: &str, more: &str) {
    scratch.copy("tests/bots/server.py", "bot/bot.py");
    scratch.manifest("bot", "http", &["python3", "bot.py", "{port}", code], more);
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

#[test]
fn a_started_bot_gets_every_step_on_one_connection_on_any_host() {
    for without in ["", "network", "namespaces,cgroups", "linux"] {
        let scratch = Scratch::without(without);
        server(
            &scratch,
            "assert (number, body['you'], body['setup']['width'], body['type']) == (1, 0, 7, 'step')\nreply = 'down'",
            "",
        );
        scratch.play("bot house:random --steps 3").finisher();
        assert_eq!(
            column(&json!(scratch.log("log.jsonl")[2..5]), "actions")
                .iter()
                .filter(|actions| actions[0] == "down")
                .count(),
            3
        );
        assert_eq!(
            scratch.log("log.jsonl")[0]["bots"][0]["protections"]
                .as_array()
                .unwrap()
                .contains(&json!("network")),
            without.is_empty()
        );
    }
}

#[test]
fn a_bot_at_a_url_plays_every_game_on_the_wall_clock() {
    let scratch = Scratch::new();
    scratch.copy("tests/bots/server.py", "server.py");
    let code = "assert line.startswith(b'POST /play?team=3 ')\nreply = '{\"action\": \"idle\", \"step\": 77}' if 'visible' in body else 'wait'\nclose = True";
    let _server =
        Running::start(
            scratch
                .command_for("python3")
                .args(["server.py", "0", code, "port"]),
        );
    let port = eventually("the server", || {
        scratch.read("port").strip_suffix('\n').map(String::from)
    });
    for game in mazearena_games::GAMES {
        let line = format!(
            "match http://localhost:{port}/play?team=3 --game {} --seed 1 --steps 3 --json --log log.jsonl",
            game.description().name
        );
        let player = &Output::of(
            scratch
                .command(&line)
                .env("http_proxy", "http://127.0.0.1:1"),
        )
        .json()["players"][0];
        assert!(
            player["actions"].as_u64() > Some(0)
                && player["faults"]["timeout"] == 0
                && player["faults"]["invalid_action"] == 0,
            "{player}"
        );
        assert_eq!(scratch.log("log.jsonl")[0]["bots"][0]["clock"], "wall");
    }
    scratch
        .play(&format!("http://127.0.0.1:{}", free_port()))
        .forfeits("Connection refused");
    scratch
        .run("match https://127.0.0.1:1")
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
        server(
            &scratch,
            &format!("if body['step'] == 2:\n    reply = None\n    {code}"),
            "",
        );
        scratch.play("bot --steps 3 --move-time 20s").finisher();
        let faults = scratch.faults();
        assert_eq!(
            (faults.len(), &faults[0]["step"], &faults[0]["kind"]),
            (1, &json!(2), &json!(kind)),
            "{code}"
        );
        assert_has(faults[0]["text"].as_str().unwrap(), text);
    }
}

#[test]
fn a_bot_that_stalls_drips_or_never_listens_holds_nobody_up() {
    let scratch = Scratch::new();
    for code in [
        "time.sleep(1000)",
        r"out.sendall(b'HTTP/1.1 200 OK\r\nX: ')\nwhile True: out.sendall(b'x'); time.sleep(0.002)",
    ] {
        server(&scratch, &code.replace(r")\nwhile", ")\nwhile"), "");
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
    let code = "if not hasattr(sys, 'slept'):\n    sys.slept = time.thread_time() + 0.6\n    while time.thread_time() < sys.slept: pass\n\
        print(body.get('last', {}).get('late'), file=sys.stderr)\nreply = 'idle'";
    server(&scratch, code, "");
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
        let attempts = format!(
            "socket.create_connection({address}), lambda: socket.socket(type=socket.SOCK_DGRAM), lambda: socket.socket(socket.AF_UNIX), \
             lambda: socket.socket().sendto(b'x', socket.MSG_FASTOPEN, {address}), lambda: socket.create_server(('127.0.0.1', {}))",
            free_port()
        );
        server(
            &scratch,
            &format!(
                "for attempt in [lambda: {attempts}]:\n    try: attempt(); print('ALLOWED')\n    except OSError: print('DENIED')\nsys.stdout.flush()"
            ),
            "",
        );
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
    ["sinatra-robot", "python-robot"]
        .into_iter()
        .for_each(|name| scratch.example(name, name));
    let output = scratch.run("match sinatra-robot sinatra-robot python-robot --game brains --seed 1 --steps 350 --json --stderr --log log.jsonl");
    for player in output.json()["players"].as_array().unwrap() {
        assert!(
            player["status"] != "forfeited" && player["faults"]["invalid_action"] == 0,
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
fn without_network_namespaces_a_clash_of_ports_is_the_hosts_fault() {
    let scratch = Scratch::without("network");
    server(&scratch, "", &format!("port = {}", free_port()));
    scratch.play("bot --steps 2").finisher();
    let output = scratch.run("match bot bot");
    assert_eq!(output.code, Some(3));
    assert_has(output.stderr, "two bots insist on port");
}
