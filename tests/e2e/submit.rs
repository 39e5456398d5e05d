//! `submit`

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::json;

use crate::support::{
    Daemon, Output, RARE_SCHEDULE, ReservedPort, SECRET, Scratch, assert_has, assert_has_all,
    assert_lacks, run, wait_until,
};

const TOKEN: &str = "mza_0123456789abcdef0123456789abcdef";

fn submit(scratch: &Scratch, flags: &str) -> Output {
    run(scratch
        .command(&format!("submit bot {flags}"))
        .env("TZ", "Asia/Tokyo"))
}

#[test]
fn a_folder_is_sent_without_its_history_or_its_environments_and_its_report_is_printed() {
    let scratch = Scratch::new();
    scratch.write("cup.toml", format!("{SECRET}\n[uploads]"));
    let token = scratch.enrol("id,name\nada,Team Ada\n").remove(0);
    let daemon = Daemon::start(&scratch, "cup.toml --base-path /arena");
    let site = daemon.url();
    scratch.run("new bot").ok();
    for left_out in [
        ".git/config",
        ".venv/pyvenv.cfg",
        "my env/pyvenv.cfg",
        "my env/lib/numpy.py",
        "conda/conda-meta/history",
        "__pycache__/grid.pyc",
        "target/CACHEDIR.TAG",
        "Thumbs.db",
    ] {
        scratch.write(&format!("bot/{left_out}"), "");
    }
    scratch.write("bot/env/notes.txt", "This is no virtual environment.");
    std::os::unix::fs::symlink("/etc/hostname", scratch.path("bot/link")).unwrap();

    let mut command = scratch.command(&format!("submit bot --to {site}/events/cup/learn"));
    let sent = run(command.env("MAZEARENA_TOKEN", format!("“{token}”"))).ok();
    assert_has_all(
        &sent.stderr,
        &["link is left out", "Sending 5 files to cup for Team Ada"],
    );
    assert_has_all(
        &sent.stdout,
        &[
            "an empty room",
            "Upload 1 passes the check.\nIt is accepted.\nUpload 1 (bot.zip) plays when",
        ],
    );

    scratch.prepend("bot/bot.py", "raise Exception('\\x1b[2J oops')\n");
    let refused = submit(&scratch, &format!("--to {site}/my-bot#{token}"));
    assert_eq!(refused.code, Some(1));
    assert_has_all(
        &refused.stdout,
        &[
            "oops (bot.py, line 1)",
            "It is refused.\nUpload 1 (bot.zip) plays",
        ],
    );
    assert_lacks(refused.stdout, "\x1b");
    let as_json = submit(&scratch, &format!("--to {site} --token {token} --json"));
    let upload: serde_json::Value = serde_json::from_str(&as_json.stdout).unwrap();
    assert_eq!(upload["report"]["findings"][0]["code"], json!("crash"));
}

#[test]
fn trouble_with_the_token_the_event_or_the_deadline_is_named() {
    let scratch = Scratch::new();
    let past = "[uploads]\ndeadline = 2020-01-01T18:00:00Z";
    scratch.write("past.toml", format!("{SECRET}\n{past}"));
    for open in ["one", "two"] {
        scratch.write(&format!("{open}.toml"), format!("{SECRET}\n[uploads]"));
    }
    let token = scratch.enrol("id\nada\n").remove(0);
    let organiser = scratch.run("teams organiser --data data").ok().stdout;
    let daemon = Daemon::start(&scratch, "past.toml one.toml two.toml");
    let to = format!("--to {}", daemon.url());
    let signed = format!("{to} --token {token}");
    submit(&scratch, &signed).refuses(&["bot: there is no folder or file"]);
    scratch.write("bot/.git/config", "");
    submit(&scratch, &signed).refuses(&["no files to send"]);
    scratch.run("new bot").ok();

    for (flags, part) in [
        (to.clone(), "set MAZEARENA_TOKEN"),
        (format!("{to} --token hunter2"), "a token begins with mza_"),
        (format!("{to} --token {TOKEN}"), "does not know this token"),
        (format!("{to} --token {organiser}"), "the organiser's token"),
        (signed.clone(), "choose one with --event: one, two"),
        (format!("{signed} --event tw"), "did you mean `two`"),
        (
            format!("{signed} --event past"),
            "the deadline passed on Thursday 2 January 2020 at 03:00 JST",
        ),
        (
            format!("{to}/elsewhere --token {token}"),
            "it is not a class's site",
        ),
    ] {
        let refusal = submit(&scratch, &flags);
        refusal.refuses(&[part]);
        assert_lacks(refusal.stderr, &token);
    }
    scratch.write("bot/data.bin", "");
    let large = std::fs::File::create(scratch.path("bot/data.bin")).unwrap();
    large.set_len(200 << 20).unwrap();
    submit(&scratch, &signed).refuses(&["at most 128"]);
    let uploads = daemon.get_with_token("/api/events/one/uploads", &token);
    assert_eq!(uploads.json(), json!([]));
}

#[test]
fn an_upload_to_the_only_open_event_is_said_to_be_too_late_for_the_league() {
    let scratch = Scratch::new();
    let past = "[uploads]\ndeadline = 2020-01-01T18:00:00Z";
    scratch.write("league.toml", format!("{SECRET}\n{past}\n{RARE_SCHEDULE}"));
    scratch.write("final.toml", format!("{SECRET}\n[uploads]"));
    let token = scratch.enrol("id\nada\n").remove(0);
    let daemon = Daemon::start(&scratch, "league.toml final.toml");
    scratch.run("new bot").ok();
    let sent = submit(&scratch, &format!("--to {} --token {token}", daemon.url())).ok();
    assert_has(
        sent.stdout,
        "In league: You have no bot in this event. Upload 1 (bot.zip) came after the deadline",
    );
}

/// Answers one request with `response`, and gives what `submit` made of it and what it sent.
fn submit_to_stand_in(scratch: &Scratch, scheme: &str, response: &str) -> (Output, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let line = format!("submit bot --to {scheme}://{address} --token {TOKEN}");
    let running = scratch.start(&line);
    let (mut stream, _) = listener.accept().unwrap();
    let request = BufReader::new(&stream).fill_buf().unwrap().to_vec();
    stream.write_all(response.as_bytes()).unwrap();
    (running.finish(), String::from_utf8_lossy(&request).into())
}

#[test]
fn trouble_with_the_address_is_named_and_a_stranger_is_not_given_the_token() {
    let scratch = Scratch::new();
    scratch.run("new bot").ok();
    let unused = ReservedPort::new();
    let flags = format!("--to 127.0.0.1:{} --token {TOKEN}", unused.number);
    submit(&scratch, &flags).refuses(&["can't reach http://127.0.0.1", "nothing answers"]);
    submit(&scratch, "--to ftp://127.0.0.1").refuses(&["not a web address"]);

    let page = "HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<html>";
    let moved = "HTTP/1.1 301 Moved\r\nLocation: /new\r\nContent-Length: 0\r\n\r\n";
    let down = "HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n";
    for (scheme, response, status, part) in [
        ("http", page, 2, "not a class's site"),
        ("http", moved, 2, "leads on to /new"),
        ("http", down, 3, "is down"),
        ("https", page, 2, "no secure connection"),
    ] {
        let (output, request) = submit_to_stand_in(&scratch, scheme, response);
        assert_eq!(output.code, Some(status), "{}", output.stderr);
        assert_has(output.stderr, part);
        assert_lacks(request, TOKEN);
    }
}

#[test]
fn a_site_is_reached_by_https_only_if_this_computer_trusts_its_certificate() {
    let scratch = Scratch::new();
    scratch.run("new bot").ok();
    scratch.make_certificate();
    let port = ReservedPort::new();
    let address = format!("127.0.0.1:{}", port.number);
    let serve = format!("s_server -www -cert cert.pem -key key.pem -accept {address}");
    let _server = scratch.start_program("openssl", &Vec::from_iter(serve.split(' ')));
    wait_until("the server", || TcpStream::connect(&address).is_ok());

    let flags = format!("--to https://{address} --token {TOKEN}");
    let untrusted = submit(&scratch, &flags);
    untrusted.refuses(&["does not trust its certificate"]);
    assert_lacks(untrusted.stderr, "http://");
    let mut trusting = scratch.command(&format!("submit bot {flags}"));
    run(trusting.env("SSL_CERT_FILE", "cert.pem")).refuses(&["something answers"]);
}
