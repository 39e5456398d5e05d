//! Finds which student of the roster each row of a gradebook is. A mark in the wrong row is worse
//! than none, so a row that could be two students is nobody's.

use std::collections::{BTreeMap, BTreeSet};

use mazearena_league::store::Student;

use crate::students::{ids_of, letters_of, orders_of};

/// The indexes of some of the roster's students.
type Students = BTreeSet<usize>;

/// How a row was found to be a student's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Found {
    ById(usize),
    ByName(usize),
}

impl Found {
    pub fn student(self) -> usize {
        let (Found::ById(student) | Found::ByName(student)) = self;
        student
    }
}

#[derive(Default)]
struct Index(BTreeMap<String, Students>);

impl Index {
    fn add(&mut self, key: String, student: usize) {
        if !key.is_empty() {
            self.0.entry(key).or_default().insert(student);
        }
    }

    fn find(&self, keys: impl IntoIterator<Item = String>) -> Students {
        let found = keys.into_iter().filter_map(|key| self.0.get(&key));
        found.flatten().copied().collect()
    }
}

/// A spreadsheet drops the zeros at the start of a number, and may add a point at its end.
fn key_of(id: &str) -> String {
    let id = id.strip_suffix(".0").unwrap_or(id);
    id.trim_start_matches(['\'', '0']).to_lowercase()
}

fn only(students: &Students) -> Option<usize> {
    students.first().copied().filter(|_| students.len() == 1)
}

/// For each of `rows`, the one of `roster` that it is, if that can be told.
pub(super) fn match_rows(rows: &[Student], roster: &[Student]) -> Vec<Option<Found>> {
    let mut by_id = Index::default();
    let mut by_email = Index::default();
    let mut by_name = Index::default();
    for (index, student) in roster.iter().enumerate() {
        ids_of(student)
            .into_iter()
            .for_each(|id| by_id.add(key_of(id), index));
        student
            .email
            .iter()
            .for_each(|email| by_email.add(key_of(email), index));
        orders_of(&student.name)
            .into_iter()
            .for_each(|name| by_name.add(name, index));
    }

    let find = |row: &Student| {
        let with_email = by_email.find(row.email.as_deref().map(key_of));
        let with_id = by_id.find(ids_of(row).into_iter().map(key_of));
        let with_name = by_name.find([letters_of(&row.name)]);
        if let Some(student) = only(&with_email).or(only(&(&with_id & &with_name))) {
            return Some(Found::ById(student));
        }
        match (with_id.is_empty(), with_name.is_empty()) {
            (false, true) => only(&with_id).map(Found::ById),
            (true, false) => only(&with_name).map(Found::ByName),
            _ => None,
        }
    };
    let mut found: Vec<Option<Found>> = rows.iter().map(find).collect();

    // Where the two files have the same kind of id, a row with another id is a namesake's.
    let do_ids_compare = found.iter().any(|one| matches!(one, Some(Found::ById(_))));
    for (one, row) in found.iter_mut().zip(rows) {
        if let Some(Found::ByName(student)) = *one
            && do_ids_compare
            && !ids_of(row).is_empty()
            && !ids_of(&roster[student]).is_empty()
        {
            *one = None;
        }
    }
    drop_rival_claims(&mut found, rows, roster);
    found
}

/// Of several rows that claim one student, only those that have both the id and the name keep it. A
/// platform may list a student twice, once for each section.
fn drop_rival_claims(found: &mut [Option<Found>], rows: &[Student], roster: &[Student]) {
    let mut claims: BTreeMap<usize, usize> = BTreeMap::new();
    for one in found.iter().flatten() {
        *claims.entry(one.student()).or_default() += 1;
    }
    for (one, row) in found.iter_mut().zip(rows) {
        one.take_if(|one| {
            let student = one.student();
            let has_name = orders_of(&roster[student].name).contains(&letters_of(&row.name));
            claims[&student] > 1 && !(has_name && *one == Found::ById(student))
        });
    }
}
