//! Reads the members of a bundle, which may be anybody's file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bytesize::ByteSize;
use mazearena_text::{BadInput, json_error, printable};
use serde::Deserialize;
use zip::ZipArchive;
use zip::result::ZipError;

use super::manifest::{self, MAX_MEMBER, Manifest};

pub struct Bundle {
    archive: ZipArchive<File>,
    /// What comes before each member's name, if the bundle was unpacked and zipped again.
    folder: String,
}

impl Bundle {
    pub fn open(path: &Path) -> Result<(Bundle, Manifest), BadInput> {
        let file = File::open(path).map_err(|error| BadInput::at(path, error))?;
        let not_a_bundle = |cause: String| {
            let advice = "`verify --data DIR` checks a data folder, and `replay --verify` a log";
            BadInput::at(
                path,
                format!("this is not an appeal bundle: {cause}. {advice}"),
            )
        };
        let archive = ZipArchive::new(file).map_err(|error| not_a_bundle(error.to_string()))?;
        let mut bundle = Bundle {
            archive,
            folder: String::new(),
        };
        let names = bundle.names();
        let folders = names
            .iter()
            .filter_map(|name| name.strip_suffix(manifest::FILE));
        let Some(folder) = folders.min_by_key(|folder| folder.len()) else {
            return Err(not_a_bundle(format!("it has no {}", manifest::FILE)));
        };
        bundle.folder = folder.into();
        let content = bundle.read(manifest::FILE);
        let manifest = content.and_then(|content| parse_manifest(&content));
        Ok((bundle, manifest.map_err(|cause| BadInput::at(path, cause))?))
    }

    /// The names of its members.
    pub fn names(&self) -> Vec<String> {
        let names = self.archive.file_names().flatten();
        names
            .filter_map(|name| Some(name.strip_prefix(&self.folder)?.to_owned()))
            .collect()
    }

    /// One member's content, or else a sentence that says why there is none.
    pub fn read(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let shown = printable(name, 200);
        let member = match self.archive.by_name(&format!("{}{name}", self.folder)) {
            Err(ZipError::FileNotFound) => {
                return Err(format!("{shown} is missing from the bundle"));
            }
            member => member.map_err(|error| format!("{shown} can't be read: {error}"))?,
        };
        let mut content = Vec::new();
        member
            .take(MAX_MEMBER + 1)
            .read_to_end(&mut content)
            .map_err(|error| format!("{shown} can't be read: {error}"))?;
        if content.len() as u64 > MAX_MEMBER {
            return Err(format!(
                "{shown} is larger than the limit of {}",
                ByteSize(MAX_MEMBER)
            ));
        }
        Ok(content)
    }
}

fn parse_manifest(content: &[u8]) -> Result<Manifest, String> {
    #[derive(Deserialize)]
    struct Signature {
        format: String,
        version: u32,
    }

    let damaged = |error| format!("{}: {}", manifest::FILE, json_error::describe(&error));
    let Signature { format, version } = serde_json::from_slice(content).map_err(damaged)?;
    if format != manifest::FORMAT {
        return Err(format!("its {} is not mazearena's", manifest::FILE));
    }
    if version > manifest::VERSION {
        return Err(format!(
            "this bundle is of version {version}, newer than {}; upgrade mazearena",
            manifest::VERSION
        ));
    }
    serde_json::from_slice(content).map_err(damaged)
}
