//! The programs in a bot's folder that must be built: projects, and sources that have a `main`.

use super::code::{Code, Cost, words};
use super::program::{Program, Start, Starts, as_argument, beneath};
use crate::source::{Language, SourceFile, SourceTree, file_name, folder_of, stem_of};

/// Where builds put things. The author's own `build` folder may hold another machine's paths.
const OUTPUT: &str = "mazearena-build";
/// A project's sources are compiled one by one only if the project itself does not play.
const PAST_PROJECT_COST: Cost = 50;
/// The files beside a `main` may belong to another program.
const ALONE_COST: Cost = 12;

pub(super) fn find(tree: &SourceTree) -> Vec<Program<'_>> {
    let mut programs = projects(tree);
    let project_folders: Vec<String> = programs
        .iter()
        .map(|project| folder_of(&project.path).into())
        .collect();
    for source in &tree.sources {
        let program = match source.language {
            Language::C | Language::Cpp if has_main(source) => c_program(source, tree),
            Language::Java if has_main(source) => java_program(source, tree),
            Language::Rust if has_main(source) => rust_program(source, tree),
            _ => continue,
        };
        let is_in_project = source.language != Language::Java
            && project_folders
                .iter()
                .any(|folder| beneath(&source.path, folder).is_some());
        programs.push(Program {
            cost: if is_in_project { PAST_PROJECT_COST } else { 0 },
            ..program
        });
    }
    programs
}

fn has_main(source: &SourceFile) -> bool {
    let before_main = ["int", "void", "auto", "fn"];
    before_main
        .iter()
        .any(|word| source.has_code(&[word, "main", "("]))
}

/// The CMake, Make and Cargo projects that are not part of another.
fn projects(tree: &SourceTree) -> Vec<Program<'_>> {
    let cmake =
        format!("cmake -S . -B {OUTPUT} -DCMAKE_BUILD_TYPE=Release && cmake --build {OUTPUT}");
    // `-B`, since a program that was handed in with its source looks up to date.
    let kinds: [(&[&str], Vec<String>); 3] = [
        (&["CMakeLists.txt"], words(&["sh", "-c", &cmake])),
        (&["Cargo.toml"], words(&["cargo", "build", "--release"])),
        (&["Makefile", "GNUmakefile"], words(&["make", "-B"])),
    ];
    let mut projects: Vec<Program<'_>> = Vec::new();
    for (names, build) in &kinds {
        for path in tree.named(names) {
            let directory = folder_of(path);
            let is_inner = projects
                .iter()
                .any(|outer| beneath(path, folder_of(&outer.path)).is_some());
            let files = sources_beneath(tree, directory, |language| {
                language.is_c_family() || language == Language::Rust
            });
            if is_inner || files.is_empty() {
                continue;
            }
            let start = Start {
                build: build.clone(),
                ..Start::in_directory(directory, Starts::BuildOutput)
            };
            projects.push(Program {
                path: path.into(),
                code: Code { files, tree },
                cost: 0,
                starts: vec![start],
            });
        }
    }
    projects
}

fn sources_beneath<'a>(
    tree: &'a SourceTree,
    directory: &str,
    is_wanted: impl Fn(Language) -> bool,
) -> Vec<&'a SourceFile> {
    let is_beneath = |source: &&SourceFile| beneath(&source.path, directory).is_some();
    let sources = tree.sources.iter().filter(is_beneath);
    sources
        .filter(|source| is_wanted(source.language))
        .collect()
}

/// `main`, and then the sources beneath `directory` that have no `main` of their own.
fn with_helpers<'a>(
    main: &'a SourceFile,
    tree: &'a SourceTree,
    directory: &str,
    is_wanted: impl Fn(Language) -> bool,
) -> Vec<&'a SourceFile> {
    let mut files = sources_beneath(tree, directory, is_wanted);
    files.retain(|source| !has_main(source));
    files.insert(0, main);
    files
}

fn built_start(directory: &str, build: Vec<String>, command: &[&str]) -> Start {
    Start {
        build,
        ..Start::in_directory(directory, Starts::Command(words(command)))
    }
}

fn c_program<'a>(main: &'a SourceFile, tree: &'a SourceTree) -> Program<'a> {
    let directory = folder_of(&main.path);
    let files = with_helpers(main, tree, directory, Language::is_c_family);
    let compile = |units: &[&SourceFile]| {
        let has_cpp = units.iter().any(|unit| unit.language == Language::Cpp);
        let mut build = if has_cpp {
            words(&["c++", "-std=gnu++20"])
        } else {
            words(&["cc"])
        };
        build.extend(words(&[
            "-O2",
            "-I.",
            "-Iinclude",
            "-I../include",
            "-o",
            OUTPUT,
        ]));
        let paths = units
            .iter()
            .filter_map(|unit| beneath(&unit.path, directory));
        build.extend(paths.map(as_argument));
        build.extend(words(&["-lm", "-pthread"]));
        built_start(directory, build, &[&format!("./{OUTPUT}")])
    };
    let mut units = files.clone();
    units.retain(|source| source.language != Language::Header);
    let mut starts = vec![compile(&units)];
    if units.len() > 1 {
        starts.push(Start {
            cost: ALONE_COST,
            ..compile(&[main])
        });
    }
    Program {
        path: main.path.clone(),
        code: Code { files, tree },
        cost: 0,
        starts,
    }
}

fn java_program<'a>(main: &'a SourceFile, tree: &'a SourceTree) -> Program<'a> {
    let package = java_package(main);
    let own_folder = folder_of(&main.path);
    let directory = own_folder
        .strip_suffix(&package.join("/"))
        .map_or(own_folder, |root| root.trim_end_matches('/'));
    let inner = as_argument(beneath(&main.path, directory).unwrap_or_default());
    let class = [&package[..], &[stem_of(&main.path)]].concat().join(".");
    let javac = [
        "javac",
        "-encoding",
        "UTF-8",
        "-d",
        OUTPUT,
        "-sourcepath",
        ".",
    ];
    let files = with_helpers(main, tree, directory, |language| language == Language::Java);

    let compile = |units: &[&SourceFile]| {
        let mut build = words(&javac);
        let paths = units
            .iter()
            .filter_map(|unit| beneath(&unit.path, directory));
        build.extend(paths.map(as_argument));
        built_start(directory, build, &["java", "-cp", OUTPUT, &class])
    };
    let mut starts = vec![compile(&[main])];
    if files.len() > 1 {
        // javac finds another class by itself only where its file has the class's name.
        starts.push(Start {
            cost: ALONE_COST,
            ..compile(&files)
        });
    }
    if !main.has_code(&["class", stem_of(&main.path)]) {
        // javac refuses a file that is not named after its class, but java can run it.
        starts = vec![built_start(directory, Vec::new(), &["java", &inner])];
    }
    Program {
        path: main.path.clone(),
        code: Code { files, tree },
        cost: 0,
        starts,
    }
}

fn java_package(source: &SourceFile) -> Vec<&str> {
    let after = source.find_code(&["package"]).unwrap_or_default();
    let declaration = after.iter().take_while(|token| !token.is(";"));
    let names = declaration.filter(|token| !token.is("."));
    names.map(|token| token.text.as_str()).collect()
}

fn rust_program<'a>(main: &'a SourceFile, tree: &'a SourceTree) -> Program<'a> {
    let file = as_argument(file_name(&main.path));
    let rustc = ["rustc", "-O", "--edition=2021", "--crate-name=bot"];
    let build = words(&[&rustc[..], &["-o", OUTPUT, &file]].concat());
    let command = format!("./{OUTPUT}");
    Program {
        path: main.path.clone(),
        code: Code {
            files: vec![main],
            tree,
        },
        cost: 0,
        starts: vec![built_start(folder_of(&main.path), build, &[&command])],
    }
}
