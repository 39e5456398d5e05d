//! Guesses a program's transport and arguments.

use mazearena_games::{Description, MapForm, Protocol};
use mazearena_referee::bot::{Launch, MapOptions, inner_path};

use super::arguments::{Argument, Role, declared_arguments};
use super::code::{Code, Cost, EVIDENT, cheapest, mentions, words};
use super::file_names::{FILLED_IN, hard_coded_paths};
use super::file_options::{ANY_NAME, file_options};
use super::program::{Start, Starts};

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

fn with_arguments(command: &[String], arguments: &[String]) -> Vec<String> {
    [command, arguments].concat()
}

/// The arguments that a program declares, with the value that `value_for` gives each role.
fn fill_in(declared: &[Argument], value_for: impl Fn(Role) -> Option<String>) -> Vec<String> {
    let mut arguments = Vec::new();
    for argument in declared {
        let any_value = || match argument.role {
            Some(Role::Name) => ANY_NAME.into(),
            _ => argument.choice.clone().unwrap_or("1".into()),
        };
        let value = argument.role.and_then(&value_for);
        if let Some(value) = value.or_else(|| argument.is_required.then(any_value)) {
            arguments.extend(argument.flag.clone());
            arguments.push(value);
        }
    }
    arguments
}

fn as_file_bot(code: &Code<'_>, command: &[String], directory: &str) -> Launches {
    let declared = declared_arguments(code);
    let needs_name = declared
        .iter()
        .any(|argument| argument.role == Some(Role::Name) && argument.is_required);
    let mut launches = Vec::new();
    for (options_cost, mut files) in file_options(code, directory) {
        if needs_name {
            files.own_name.get_or_insert(ANY_NAME.into());
        }
        let as_declared = fill_in(&declared, |role| match role {
            Role::Input => Some("{metadata}".into()),
            Role::Output => Some("{actions}".into()),
            Role::Name => files.own_name.clone(),
            Role::Count => None,
        });
        let mut forms = undeclared_file_arguments(code, files.own_name.as_deref());
        if !declared.is_empty() {
            forms.iter_mut().for_each(|(cost, _)| *cost += EVIDENT + 3);
            forms.push((0, as_declared));
        }
        for (arguments_cost, arguments) in forms {
            let launch = Launch::Files {
                command: with_arguments(command, &arguments),
                files: files.clone(),
            };
            launches.push((options_cost + arguments_cost, launch));
        }
    }
    launches
}

/// The usual arguments of a file bot that picks them out for itself.
fn undeclared_file_arguments(code: &Code<'_>, own_name: Option<&str>) -> Vec<(Cost, Vec<String>)> {
    let usual = words(&["-i", "{metadata}", "-o", "{actions}"]);
    let by_place = words(&["{metadata}", "{actions}"]);
    let goes_by_place = code.takes_argument(1) && !code.has_string("-i");
    let mut forms = if goes_by_place {
        vec![(0, by_place.clone()), (EVIDENT + 1, usual)]
    } else {
        vec![(0, usual), (2 * EVIDENT + 3, by_place.clone())]
    };
    if code.has_string("--input") && !code.has_string("-i") {
        forms.insert(
            0,
            (
                0,
                words(&["--input", "{metadata}", "--output", "{actions}"]),
            ),
        );
    }
    if let Some(name) = own_name.filter(|_| goes_by_place) {
        let name = words(&[name]);
        forms.push((2, [by_place, name.clone()].concat()));
        forms.push((4, name));
    }
    forms.push((3 * EVIDENT, Vec::new()));
    forms
}

/// The `[map]` tables that are worth a try, apart from a hard-coded file.
pub(crate) fn map_options(code: &Code<'_>, game: &Description) -> Vec<(Cost, MapOptions)> {
    let skips_header = code.has_code(&["[", "3", ":", "]"]);
    let mut options = Vec::new();
    for (place, &form) in (0..).zip(game.map_forms) {
        let cost = match form {
            MapForm::Header if skips_header => 0,
            _ => 1 + 2 * place,
        };
        for (extra, final_newline) in [(0, None), (EVIDENT + 1, Some(false))] {
            let map = MapOptions {
                form: Some(form),
                final_newline,
                file: None,
            };
            options.push((cost + extra, map));
        }
    }
    options.sort_by_key(|(cost, _)| *cost);
    options
}

fn as_solver(code: &Code<'_>, command: &[String], directory: &str, game: &Description) -> Launches {
    let run_with = |arguments: &[&str]| with_arguments(command, &words(arguments));
    let count_cost = if code.takes_argument(2) {
        0
    } else {
        EVIDENT + 3
    };
    // Each is a cost, a command, and the map's file if that is hard-coded.
    let mut forms = vec![
        (count_cost, run_with(&["{map}", "{k}"]), None),
        (1, run_with(&["{map}"]), None),
    ];
    let declared = declared_arguments(code);
    if !declared.is_empty() {
        let arguments = fill_in(&declared, |role| match role {
            Role::Input => Some("{map}".into()),
            Role::Count => Some("{k}".into()),
            Role::Output | Role::Name => None,
        });
        forms.insert(0, (0, with_arguments(command, &arguments), None));
    }
    if code.reads_stdin()
        && let Ok(line) = shlex::try_join(command.iter().map(String::as_str))
    {
        let redirected = format!("exec {line} < {{map}}");
        forms.push((4, words(&["sh", "-c", &redirected]), None));
    }
    let mut files = hard_coded_paths(code, &[".txt", ".json", ".in", ".dat", ".map"]);
    files.retain(|file| !file.contains(FILLED_IN) && inner_path("file", directory, file).is_ok());
    for (cost, file) in (5..8).zip(files) {
        forms.push((cost, command.to_vec(), Some(file)));
    }

    let mut launches = Vec::new();
    for (map_cost, map) in map_options(code, game) {
        for (cost, command, file) in forms.clone() {
            let map = MapOptions {
                file,
                ..map.clone()
            };
            launches.push((map_cost + cost, Launch::Once { command, map }));
        }
    }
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
