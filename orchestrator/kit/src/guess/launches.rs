//! Guesses a program's transport and arguments.

use mazearena_games::{Description, Protocol};
use mazearena_referee::bot::Launch;

use super::arguments::with_arguments;
use super::code::{Code, Cost, EVIDENT, cheapest, mentions, words};
use super::file_bots::as_file_bot;
use super::program::{Start, Starts};
use super::solvers::as_solver;

const MAX_GUESSES: usize = 48;
/// What a transport costs where the source shows another.
const OTHER_TRANSPORT: Cost = 20;
const SERVER_WORDS: [&str; 10] = [
    "HTTPServer",
    "ThreadingHTTPServer",
    "HttpServer",
    "createServer",
    "Flask",
    "FastAPI",
    "TcpListener",
    "ServerSocket",
    "listen",
    "Sinatra",
];
/// The ports that Sinatra and Flask take unless they are told otherwise.
const USUAL_PORTS: [(&str, u16); 2] = [("sinatra", 4567), ("flask", 5000)];

/// One whole way to run a program.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Guess {
    pub directory: String,
    pub build: Vec<String>,
    pub launch: Launch,
}

type Launches = Vec<(Cost, Launch)>;

/// The ways to run a program that has `code` and this `start`, likeliest first.
pub(crate) fn guesses_for(
    code: &Code<'_>,
    start: &Start,
    game: &Description,
) -> Vec<(Cost, Guess)> {
    let launches = match &start.starts {
        Starts::Command(command) => launches_of(code, command, &start.directory, game),
        Starts::Launch(launch) => vec![(0, launch.clone())],
        Starts::BuildOutput => Vec::new(),
    };
    let guess = |launch| Guess {
        directory: start.directory.clone(),
        build: start.build.clone(),
        launch,
    };
    launches
        .into_iter()
        .map(|(cost, launch)| (start.cost + cost, guess(launch)))
        .collect()
}

fn launches_of(
    code: &Code<'_>,
    command: &[String],
    directory: &str,
    game: &Description,
) -> Launches {
    let says_ready = code.mentions(&["ready"]);
    let is_stdio = code.reads_stdin() && (code.has_string("ready") || code.mentions(&["\"ready"]));
    let is_server = code.has_any_word(&SERVER_WORDS) || code.has_string("sinatra");

    let mut others = Vec::new();
    if game.offers(Protocol::CourseFiles) {
        others.extend(as_file_bot(code, command, directory));
    }
    if game.offers(Protocol::OneShot) {
        others.extend(as_solver(code, command, directory, game));
    }
    let stdio_cost = if is_stdio || (others.is_empty() && !is_server) {
        0
    } else if says_ready || code.reads_stdin() {
        EVIDENT + 2
    } else {
        2 * OTHER_TRANSPORT
    };
    let stdio = Launch::Stdio {
        command: command.to_vec(),
    };
    let mut launches = vec![(stdio_cost, stdio)];
    if is_server {
        launches.extend(as_server(code, command));
    }
    let extra = if is_stdio || is_server {
        OTHER_TRANSPORT
    } else {
        0
    };
    let others = cheapest(others, MAX_GUESSES);
    launches.extend(
        others
            .into_iter()
            .map(|(cost, launch)| (cost + extra, launch)),
    );
    launches.sort_by_key(|(cost, _)| *cost);
    launches
}

fn as_server(code: &Code<'_>, command: &[String]) -> Launches {
    let on_port = |port, arguments: &[&str]| Launch::Http {
        command: with_arguments(command, &words(arguments)),
        port,
    };
    let reads_variable = code.has_string("PORT") || code.has_code(&["env", ".", "PORT"]);
    let mut launches = vec![
        (if reads_variable { 0 } else { 3 }, on_port(None, &[])),
        (1, on_port(None, &["{port}"])),
    ];
    let about_ports = ["port", "listen", "server", "bind"];
    let numbers = code
        .lines()
        .filter(|line| mentions(line, &about_ports))
        .flatten()
        .filter_map(|token| token.text.parse::<u16>().ok());
    let usual = USUAL_PORTS
        .into_iter()
        .filter(|(library, _)| code.mentions(&[library]))
        .map(|(_, port)| port);
    for port in numbers.filter(|&port| port >= 1024).chain(usual).take(2) {
        launches.push((2, on_port(Some(port), &[])));
    }
    launches
}
