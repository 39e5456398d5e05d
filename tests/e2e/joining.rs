//! How coordinators and workers get onto a nats-server, or are told why they can't.

use serde_json::{Value, json};

use crate::support::{JETSTREAM, Nats, Output, Scratch, assert_lacks, relay};

/// Runs a small event, with `edit` between its coordinator and the server. `edit` gives a line's
/// replacement, if it has one. The worker comes with the first job.
fn run_relayed(mut edit: impl FnMut(&Nats, &str) -> Option<String>) -> Output {
    let scratch = Scratch::new();
    scratch.write_cup("pairs = 1", 2);
    let nats = Nats::start(&scratch, JETSTREAM);
    let mut worker = None;
    let command = "run cup.toml --data data --json";
    relay(&scratch, command, nats.port(), |line| {
        if worker.is_none() && line.starts_with("HPUB mazearena.jobs.") {
            worker = Some(nats.start_worker("w"));
        }
        edit(&nats, &line).unwrap_or(line)
    })
}

#[test]
fn a_first_request_that_the_server_drops_is_made_again() {
    let mut requests = 0;
    let output = run_relayed(|_, line| {
        if !line.starts_with("PUB $JS.API.INFO ") {
            return None;
        }
        requests += 1;
        (requests == 1).then(|| line.replace("_INBOX", "nowhere"))
    });
    assert_eq!(output.json()["matches"], 2);
    assert!(requests > 1);
}

#[test]
fn a_stream_that_another_client_makes_at_the_same_moment_is_used() {
    let mut beaten_to = Vec::new();
    let output = run_relayed(|nats, line| {
        // The slower of two such requests is answered as one under another name is: its subjects
        // are taken.
        if line.starts_with("PUB $JS.API.STREAM.CREATE.MAZEARENA_") {
            return Some(line.replace("MAZEARENA_", "LATECOMER_"));
        }
        let config: Value = serde_json::from_str(line).ok()?;
        let name = config["name"]
            .as_str()
            .filter(|name| name.starts_with("MAZEARENA_"))?;
        nats.api(&format!("STREAM.CREATE.{name}"), config.clone());
        beaten_to.push(name.to_owned());
        Some(line.replace("MAZEARENA_", "LATECOMER_"))
    });
    assert_eq!(output.json()["matches"], 2);
    assert_eq!(beaten_to, ["MAZEARENA_JOBS", "MAZEARENA_RESULTS"]);
    assert_lacks(&output.stderr, "overlap");
}

#[test]
fn a_worker_of_another_version_is_turned_away() {
    let scratch = Scratch::new();
    let nats = Nats::start(&scratch, JETSTREAM);
    nats.api(
        "STREAM.CREATE.MAZEARENA_JOBS",
        json!({
            "name": "MAZEARENA_JOBS",
            "description": "mazearena 99.0.0",
            "retention": "workqueue",
        }),
    );
    scratch.run(&format!("worker {}", nats.flag())).refuses(&[
        "the queue is for mazearena 99.0.0",
        env!("CARGO_PKG_VERSION"),
    ]);
}

#[test]
fn a_server_that_can_not_be_used_is_an_error_at_the_start() {
    let scratch = Scratch::new();
    scratch.write_cup("", 2);
    let mut nats = Nats::start(&scratch, "--user lab --pass right");
    let address = format!("127.0.0.1:{}", nats.port());
    let refuses = |url: &str, cause: &str| {
        for command in [
            "worker",
            "run cup.toml --data data",
            "serve cup.toml --data data",
        ] {
            let output = scratch.run(&format!("{command} --nats {url}"));
            output.refuses(&[cause]);
            assert_lacks(&output.stderr, "hunter2");
            assert!(!scratch.path("data").exists(), "{output:?}");
        }
    };
    refuses(
        &format!("http://lab:hunter2@{address}"),
        "such as nats://host:4222",
    );
    refuses(
        &format!("nats://lab:hunter2@{address}"),
        "refused the credentials",
    );
    refuses(&format!("nats://lab:right@{address}"), "nats-server -js");
    nats.kill();
    refuses(
        &format!("nats://lab:hunter2@{address}"),
        "can't reach a NATS server",
    );
}

#[test]
fn credentials_and_tls_work_and_no_bot_sees_them() {
    let scratch = Scratch::new();
    scratch.make_certificate();
    scratch.write("secret.txt", "\u{feff}lab:hunter2\r\n");
    let server_tls = "--tlsverify --tlscert cert.pem --tlskey key.pem --tlscacert cert.pem";
    let nats = Nats::start(
        &scratch,
        &format!("{JETSTREAM} --user lab --pass hunter2 {server_tls}"),
    );
    let search = format!(
        "import glob
for path in [{:?}, {:?}, '/proc/self/environ', *glob.glob('/proc/*/cmdline')]:
    attempt(lambda: print(open(path).read(), file=sys.stderr))",
        scratch.path("secret.txt"),
        scratch.path("key.pem")
    );
    scratch.scripted_bot("spy", &search);
    scratch.write(
        "cup.toml",
        "format = 'time-trial'\npairs = 1\nbots = ['spy']\nrules.steps = 1",
    );
    let tls = "--nats-ca cert.pem --nats-cert cert.pem --nats-key key.pem";
    let _worker = scratch.start(&format!(
        "worker --nats tls://lab:hunter2@127.0.0.1:{} {tls}",
        nats.port()
    ));
    let line = format!(
        "run cup.toml --data data {} --nats-creds secret.txt",
        nats.flag()
    );
    scratch.run(&line).refuses(&["TLS", "--nats-ca"]);
    scratch.run(&format!("{line} {tls}")).ok();
    let seen = scratch
        .run("replay cup-c1-r1-p1-m1 --data data --stderr")
        .ok()
        .stdout;
    assert!(seen.contains("DENIED"), "{seen}");
    assert_lacks(&seen, "hunter2");
    assert_lacks(&seen, "PRIVATE KEY");
}

#[test]
fn an_nkey_gets_in_and_a_creds_file_is_read_however_it_ends() {
    // The key pair of 32 zero bytes.
    let seed = format!("SU{}EQ", "A".repeat(54));
    let public = "UA5WUJ54Z23KILLCUOUNAKTPBVZWKMQVO4O6EQ5GHLAERIMLLHNCTYM5";
    let scratch = Scratch::new();
    scratch.write(
        "nats.conf",
        format!("authorization {{ users = [{{ nkey: {public} }}] }}"),
    );
    let nats = Nats::start(&scratch, "-c nats.conf");
    let offer = |text: &str| {
        scratch.write("secret.txt", text);
        scratch.run(&format!("worker {} --nats-creds secret.txt", nats.flag()))
    };
    // Only a client that is let in learns that JetStream is off.
    offer(&seed).refuses(&["nats-server -js"]);
    let block =
        |name: &str, body: &str| format!("-----BEGIN {name}-----\n{body}\n------END {name}------");
    let creds = format!(
        "{}\n\n{}",
        block("NATS USER JWT", "a.b.c"),
        block("USER NKEY SEED", &seed)
    );
    for ending in ["", "\n", "\r\n", "\n\n*****\n"] {
        // This server takes no JWT, so its refusal shows that the file was read and offered.
        offer(&format!("{creds}{ending}")).refuses(&["refused the credentials"]);
    }
}
