//! The finding for a bot that imports something which is not there.

use std::path::Path;

use mazearena_text::{MAX_CONFIG_BYTES, printable, read_text};

use super::report::Finding;
use super::stderr;
use crate::source::{SourceTree, file_name, stem_of};

const CODE: &str = "missing-module";
/// Modules whose packages have other names.
const PACKAGES: [(&str, &str); 5] = [
    ("cv2", "opencv-python"),
    ("sklearn", "scikit-learn"),
    ("skimage", "scikit-image"),
    ("PIL", "pillow"),
    ("yaml", "PyYAML"),
];

/// `folder` is the bot's snapshot.
pub(super) fn finding(stderr: &str, folder: &Path) -> Option<Finding> {
    let line = stderr::missing_module(stderr)?;
    let error = stderr::key_line(stderr).filter(|key| key.contains(line.trim()));
    let problem = format!(
        "It needs a module that is missing here: {}",
        error.as_deref().unwrap_or(line.trim())
    );
    if let Some(module) = python_module(line) {
        return Some(finding_for_python(problem, module, folder));
    }
    let advice = "Bots run with no network and nothing is installed for them. Use the standard \
                  library, put the module in the bot's folder, or ask the organiser to install it.";
    Some(Finding::error(CODE, problem, advice))
}

fn python_module(line: &str) -> Option<&str> {
    let (_, name) = line.split_once("No module named '")?;
    name.split('\'').next()
}

fn finding_for_python(problem: String, module: &str, folder: &Path) -> Finding {
    let tree = SourceTree::read(folder);
    let last_name = module.rsplit('.').next().unwrap_or(module);
    let mut parts = tree
        .sources
        .iter()
        .flat_map(|source| source.path.split('/'));
    let differs_in_case =
        |part: &&str| stem_of(part) != last_name && stem_of(part).eq_ignore_ascii_case(last_name);
    if let Some(part) = parts.find(differs_in_case) {
        let name = printable(file_name(part), 100);
        let advice = format!(
            "Its folder has `{name}`, but capital letters matter here. Import it as `{}`, or \
             rename it to match the import.",
            stem_of(&name)
        );
        return Finding::error(CODE, problem, advice);
    }

    let top_name = module.split('.').next().unwrap_or(module);
    let known = PACKAGES.iter().find(|(name, _)| *name == top_name);
    let package = known.map_or(top_name, |(_, package)| package);
    let listed = if is_required(package, &tree, folder) {
        "which its requirements.txt lists"
    } else {
        "if that is what it means"
    };
    let cause = format!("The organiser has not allowed the package `{package}`, {listed}.");
    let otherwise = "Otherwise, do without it, or put the module in the bot's folder.";
    let advice = format!(
        "{cause} To allow it, the organiser lists it in a file, runs `mazearena packages FILE`, \
         and sets the `python` rule that this prints. {otherwise}"
    );
    Finding::error(CODE, problem, advice).on_site(format!("{cause} Ask for it. {otherwise}"))
}

fn is_required(package: &str, tree: &SourceTree, folder: &Path) -> bool {
    let plain = |name: &str| name.to_lowercase().replace('_', "-");
    let is_in_name = |symbol: char| symbol.is_alphanumeric() || "-_.".contains(symbol);
    let names_package = |line: &str| {
        let name = line.trim().split(|symbol| !is_in_name(symbol)).next();
        name.is_some_and(|name| plain(name) == plain(package))
    };
    tree.named(&["requirements.txt"])
        .filter_map(|path| read_text(&folder.join(path), MAX_CONFIG_BYTES).ok())
        .any(|text| text.lines().any(names_package))
}
