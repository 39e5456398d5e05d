//! A file's fingerprints, which new names, comments and layout do not change.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::source::{SourceFile, Token, TokenKind};

/// The tokens in a run. Shorter stretches of shared code are taken for chance.
const RUN_TOKENS: usize = 16;
/// Of each so many runs in a row, one is kept.
const WINDOW: usize = 6;
/// The words that a copier can't rename, in any of the languages.
const KEYWORDS: &str = "and as async await break case catch class const continue def del do elif \
    else enum except finally fn for from function if impl import in is lambda let loop match new \
    not or pass raise return static struct switch throw try var void while with yield len range \
    True False None true false null";

/// The hash of a run of tokens.
pub(super) type Fingerprint = u64;

/// A token as it is compared.
fn plain(token: &Token) -> &str {
    match token.kind {
        TokenKind::Word if KEYWORDS.split(' ').any(|keyword| keyword == token.text) => &token.text,
        TokenKind::Word => "name",
        TokenKind::Number => "number",
        TokenKind::Quoted => "string",
        TokenKind::Symbol => &token.text,
    }
}

/// A file's tokens, less the strings that stand alone on their lines, which are Python's comments.
fn plain_tokens(source: &SourceFile) -> Vec<&str> {
    let is_docstring = |line: &&[Token]| matches!(line, [only] if only.quoted().is_some());
    let lines = source.lines().filter(|line| !is_docstring(line));
    lines.flatten().map(plain).collect()
}

fn hashes_of(tokens: &[&str]) -> Vec<Fingerprint> {
    let hash = |run: &[&str]| {
        let mut hasher = DefaultHasher::new();
        run.hash(&mut hasher);
        hasher.finish()
    };
    tokens.windows(RUN_TOKENS).map(hash).collect()
}

/// The hash of every run in a file.
pub(super) fn run_hashes(source: &SourceFile) -> Vec<Fingerprint> {
    hashes_of(&plain_tokens(source))
}

/// The least hash in each window of a file's runs, leaving out runs that touch the `starter`'s code.
pub(super) fn fingerprints(
    source: &SourceFile,
    starter: &HashSet<Fingerprint>,
) -> Vec<Fingerprint> {
    let tokens = plain_tokens(source);
    let hashes = hashes_of(&tokens);
    // Where two teams add code at one place in the starter, the runs that span the join are alike.
    let mut is_given = vec![false; tokens.len()];
    for (start, hash) in hashes.iter().enumerate() {
        if starter.contains(hash) {
            is_given[start..start + RUN_TOKENS].fill(true);
        }
    }
    let is_own = |start: usize| !is_given[start..start + RUN_TOKENS].contains(&true);
    let own: Vec<Fingerprint> = (0..hashes.len())
        .filter(|&start| is_own(start))
        .map(|start| hashes[start])
        .collect();
    own.windows(WINDOW)
        .filter_map(|window| window.iter().min().copied())
        .collect()
}
