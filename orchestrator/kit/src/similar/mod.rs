//! Finds teams whose source is alike. Each team's code is cut into overlapping runs of tokens, a
//! few of those are kept as its fingerprints, and teams are compared by the ones that they share.
//! The method is winnowing, from Schleimer, Wilkerson and Aiken's paper on MOSS.

mod fingerprints;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use mazearena_bots::starter;
use mazearena_games::GAMES;
use serde::Serialize;

use self::fingerprints::{Fingerprint, fingerprints, run_hashes};
use crate::source::{Language, SourceFile, SourceTree};

/// A team with fewer fingerprints of its own has written too little to be compared.
const MIN_FINGERPRINTS: usize = 8;

/// Two teams whose source is alike.
#[derive(Debug, Serialize)]
pub struct SimilarPair {
    pub teams: [String; 2],
    /// The share of the smaller team's fingerprints that the other has too, from 0 to 1.
    pub similarity: f64,
    /// Whether their source files are the same, apart from names of files, comments and spacing.
    pub identical: bool,
    /// Whether neither has added anything to speak of to the starter.
    pub only_starter: bool,
    /// The file of each that shares most with the other.
    pub files: Option<[String; 2]>,
}

/// Code that every team was given, and that therefore shows nothing.
pub struct Starter(HashSet<Fingerprint>);

impl Starter {
    /// Every starter that `new` writes.
    pub fn built_in() -> Starter {
        let mut texts = BTreeMap::new();
        for game in GAMES {
            for language in starter::LANGUAGES {
                for transport in starter::TRANSPORTS {
                    let files =
                        starter::files(language, transport, *game, None).unwrap_or_default();
                    texts.extend(files.into_iter().map(|(path, text)| (text, path)));
                }
            }
        }
        let mut hashes = HashSet::new();
        for (text, path) in &texts {
            if let Some(language) = Language::of(path) {
                hashes.extend(run_hashes(&SourceFile::new(path, language, text)));
            }
        }
        Starter(hashes)
    }

    /// Adds the source in `folder`, and says whether there was any.
    pub fn add(&mut self, folder: &Path) -> bool {
        let sources = SourceTree::read(folder).sources;
        self.0.extend(sources.iter().flat_map(run_hashes));
        !sources.is_empty()
    }
}

/// One team's source, ready to be compared.
pub struct TeamSource {
    id: String,
    /// Of all its tokens; `None` if it has no source.
    digest: Option<u64>,
    paths: Vec<String>,
    /// Each fingerprint that is not the starter's, with the index of a path that has it.
    fingerprints: HashMap<Fingerprint, usize>,
}

impl TeamSource {
    pub fn read(id: String, folder: &Path, starter: &Starter) -> TeamSource {
        let sources = SourceTree::read(folder).sources;
        let mut own = HashMap::new();
        for (index, source) in sources.iter().enumerate() {
            let found = fingerprints(source, &starter.0);
            own.extend(found.into_iter().map(|fingerprint| (fingerprint, index)));
        }
        TeamSource {
            id,
            digest: digest_of(&sources),
            paths: sources.into_iter().map(|source| source.path).collect(),
            fingerprints: own,
        }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn has_source(&self) -> bool {
        self.digest.is_some()
    }
}

fn digest_of(sources: &[SourceFile]) -> Option<u64> {
    let mut files: Vec<Vec<&str>> = sources
        .iter()
        .map(|source| source.tokens.iter().map(|token| &*token.text).collect())
        .collect();
    files.retain(|tokens| !tokens.is_empty());
    files.sort();
    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    (!files.is_empty()).then(|| hasher.finish())
}

/// The pairs that are at least as alike as `threshold`, most alike first.
pub fn similar_pairs(teams: &[TeamSource], threshold: f64) -> Vec<SimilarPair> {
    let mut holders: HashMap<Fingerprint, Vec<usize>> = HashMap::new();
    let mut pairs = Vec::new();
    for (index, team) in teams.iter().enumerate() {
        let mut shared = vec![0; index];
        for &fingerprint in team.fingerprints.keys() {
            let holders = holders.entry(fingerprint).or_default();
            for &earlier in &*holders {
                shared[earlier] += 1;
            }
            holders.push(index);
        }
        for (earlier, shared) in teams.iter().zip(shared) {
            pairs.extend(compare(earlier, team, shared, threshold));
        }
    }
    pairs.sort_by(|a, b| {
        let by_similarity = b.similarity.total_cmp(&a.similarity);
        by_similarity
            .then(a.only_starter.cmp(&b.only_starter))
            .then(b.identical.cmp(&a.identical))
            .then_with(|| a.teams.cmp(&b.teams))
    });
    pairs
}

/// The pair, if the `shared` fingerprints of two teams bring it up to `threshold`.
fn compare(a: &TeamSource, b: &TeamSource, shared: usize, threshold: f64) -> Option<SimilarPair> {
    let identical = a.has_source() && a.digest == b.digest;
    let smaller = a.fingerprints.len().min(b.fingerprints.len());
    let similarity = if identical {
        1.0
    } else if smaller < MIN_FINGERPRINTS || shared == 0 {
        return None;
    } else {
        (shared as f64 / smaller as f64 * 100.0).floor() / 100.0
    };
    (similarity >= threshold).then(|| SimilarPair {
        teams: [a.id.clone(), b.id.clone()],
        similarity,
        identical,
        only_starter: smaller == 0,
        files: most_alike_files(a, b),
    })
}

fn most_alike_files(a: &TeamSource, b: &TeamSource) -> Option<[String; 2]> {
    let mut counts: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    for (fingerprint, &in_a) in &a.fingerprints {
        if let Some(&in_b) = b.fingerprints.get(fingerprint) {
            *counts.entry((in_a, in_b)).or_default() += 1;
        }
    }
    let ((in_a, in_b), _) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    Some([a.paths[in_a].clone(), b.paths[in_b].clone()])
}
