//! What a student is known by, in forms that can be compared across platforms.

use mazearena_league::store::Student;
use unicode_normalization::UnicodeNormalization;

/// A user name is often the start of an address.
pub(crate) fn ids_of(student: &Student) -> Vec<&str> {
    let all = student
        .id
        .iter()
        .chain(&student.other_ids)
        .chain(&student.email);
    let with_start = |id| [id, str::split(id, '@').next().unwrap_or_default()];
    all.map(String::as_str).flat_map(with_start).collect()
}

/// A name in lower case, without its accents, spaces and punctuation.
pub(crate) fn letters_of(name: &str) -> String {
    let lowercase = name.to_lowercase().replace('đ', "d");
    lowercase
        .nfkd()
        .filter(|symbol| symbol.is_alphanumeric())
        .collect()
}

/// A name's letters with each of its words first, since platforms differ on where a surname goes.
pub(crate) fn orders_of(name: &str) -> Vec<String> {
    let mut words: Vec<&str> = name
        .split([' ', ','])
        .filter(|word| !word.is_empty())
        .collect();
    let mut orders = Vec::new();
    for _ in 0..words.len() {
        orders.push(letters_of(&words.concat()));
        words.rotate_left(1);
    }
    orders
}
