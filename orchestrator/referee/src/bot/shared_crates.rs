//! Lets Rust bots share the build of the crates that they depend on.
//!
//! No team's build may write what another's reads. So the crates are built for a stub, a project
//! with a bot's dependencies and none of its code, and each bot starts from its own copy of that.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;

use mazearena_sandbox::folders;
use mazearena_text::MAX_CONFIG_BYTES;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::entrant::Entrant;
use super::launch::inner_path;
use super::own_files::read_own_text;

const STUB_NAME: &str = "mazearena-shared-crates";
const STUB_PACKAGE: &str = "[package]\nname = \"mazearena-shared-crates\"\nversion = \"0.0.0\"\n\
                            edition = \"2021\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n";
/// How many of a bot's own crates are read.
const MAX_OWN_CRATES: usize = 16;

/// The part of a `Cargo.toml` that matters here.
#[derive(Deserialize)]
struct CargoManifest {
    package: Option<Package>,
    #[serde(default)]
    dependencies: BTreeMap<String, Dependency>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Dependency {
    Version(String),
    Detailed {
        version: Option<String>,
        path: Option<String>,
        #[serde(default)]
        features: BTreeSet<String>,
        #[serde(rename = "default-features")]
        default_features: Option<bool>,
        #[serde(default)]
        optional: bool,
    },
}

/// A crate from the registry, with all that any of the bot's own crates asks of it.
#[derive(Default, Serialize)]
#[serde(rename_all = "kebab-case")]
struct RegistryCrate {
    version: String,
    features: BTreeSet<String>,
    default_features: bool,
}

#[derive(Default, Serialize)]
struct RegistryCrates {
    dependencies: BTreeMap<String, RegistryCrate>,
}

impl RegistryCrates {
    fn add(&mut self, name: String, version: String, features: BTreeSet<String>, defaults: bool) {
        let known = self.dependencies.entry(name).or_default();
        known.version = version;
        known.features.extend(features);
        known.default_features |= defaults;
    }

    /// Adds the dependencies of the crate in `directory`, and returns the directories of those that
    /// are the bot's own.
    fn add_all(&mut self, manifest: CargoManifest, directory: &str) -> Vec<String> {
        let mut own_crates = Vec::new();
        for (name, dependency) in manifest.dependencies {
            match dependency {
                Dependency::Version(version) => self.add(name, version, BTreeSet::new(), true),
                Dependency::Detailed { optional: true, .. } => {}
                Dependency::Detailed {
                    path: Some(path), ..
                } => own_crates.extend(inner_path("path", directory, &path)),
                Dependency::Detailed {
                    version: Some(version),
                    features,
                    default_features,
                    ..
                } => self.add(name, version, features, default_features != Some(false)),
                Dependency::Detailed { .. } => {}
            }
        }
        own_crates
    }
}

/// A Cargo project that has a bot's dependencies from the registry, and no code.
pub(super) struct CrateStub {
    manifest: String,
    build: Vec<String>,
}

impl CrateStub {
    /// The stub for a bot that Cargo builds, if it has such dependencies.
    pub fn for_bot(bot: &Entrant, snapshot: &Path) -> Option<CrateStub> {
        if !bot.build.starts_with(&["cargo".into(), "build".into()]) {
            return None;
        }
        let mut crates = RegistryCrates::default();
        let mut to_read = vec![bot.directory.clone()];
        for _ in 0..MAX_OWN_CRATES {
            let Some(directory) = to_read.pop() else {
                break;
            };
            let manifest = read_manifest(snapshot, &directory)?;
            to_read.extend(crates.add_all(manifest, &directory));
        }
        if crates.dependencies.is_empty() {
            return None;
        }
        let mut build = vec!["cargo".to_owned(), "build".to_owned()];
        build.extend(bot.build.iter().find(|word| *word == "--release").cloned());
        let dependencies = toml::to_string(&crates).ok()?;
        Some(CrateStub {
            manifest: format!("{STUB_PACKAGE}{dependencies}"),
            build,
        })
    }

    /// The name of its build's folder, which stubs with the same dependencies share.
    pub fn build_name(&self) -> String {
        let content = format!("{}\0{}", self.manifest, self.build.join(" "));
        format!("crates-{}", hex::encode(Sha256::digest(content)))
    }

    /// The stub as a bot, to be built as contained as `bot` is.
    pub fn entrant(&self, bot: &Entrant) -> Entrant {
        Entrant {
            id: format!("the crates that {} depends on", bot.id),
            build: self.build.clone(),
            directory: String::new(),
            ..bot.clone()
        }
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join("Cargo.toml"), &self.manifest)?;
        fs::write(folder.join("lib.rs"), "")
    }
}

/// Reads a crate's manifest, unless a link leads to it or it is a stub's own.
fn read_manifest(snapshot: &Path, directory: &str) -> Option<CargoManifest> {
    let path = dunce::canonicalize(snapshot.join(directory).join("Cargo.toml")).ok()?;
    if !path.starts_with(dunce::canonicalize(snapshot).ok()?) {
        return None;
    }
    let text = read_own_text(&path, MAX_CONFIG_BYTES).ok()?;
    let manifest: CargoManifest = toml::from_str(&text).ok()?;
    let name = manifest.package.as_ref().map(|package| &*package.name);
    (name != Some(STUB_NAME)).then_some(manifest)
}

/// Copies what was built for a stub into a bot's `project`, unless that has a `target` already.
/// Cargo goes by the files' times, so those are kept.
pub(super) fn copy_target(built_stub: &Path, project: &Path) -> io::Result<()> {
    let from = built_stub.join("target");
    let to = project.join("target");
    if to.symlink_metadata().is_ok() || !from.is_dir() {
        return Ok(());
    }
    folders::copy(&from, &to)?;
    for entry in folders::walk(&from) {
        let entry = entry.map_err(folders::cause_of)?;
        if entry.file_type().is_file() {
            let inner = entry.path().strip_prefix(&from).map_err(io::Error::other)?;
            let modified = fs::metadata(entry.path())?.modified()?;
            File::open(to.join(inner))?.set_modified(modified)?;
        }
    }
    Ok(())
}
