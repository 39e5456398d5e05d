//! A score, which may be a fraction.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Every whole number up to this is exact as a float.
const MAX_EXACT: f64 = (1u64 << 53) as f64;
/// How many decimals people are shown.
const SHOWN_DECIMALS: usize = 3;
/// Sums of scores are compared in billionths.
const TIDY_PARTS: f64 = 1e9;

/// A finite number. A whole one is written as an integer, in JSON too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score(f64);

impl Score {
    pub const ZERO: Score = Score(0.0);

    pub fn new(value: f64) -> Score {
        // Adding zero turns a negative zero, which would sort apart, into the plain one.
        Score(value + 0.0)
    }

    pub fn value(self) -> f64 {
        self.0
    }

    /// The nearest whole number.
    pub fn rounded(self) -> i64 {
        self.0.round() as i64
    }

    /// The score as an integer, if it is one.
    pub fn whole(self) -> Option<i64> {
        (self.0.fract() == 0.0 && self.0.abs() <= MAX_EXACT).then_some(self.0 as i64)
    }

    /// A sum without its rounding errors, so that 0.1 + 0.2 is level with 0.3.
    pub fn tidied(self) -> Score {
        match self.whole() {
            Some(_) => self,
            None => Score::new((self.0 * TIDY_PARTS).round() / TIDY_PARTS),
        }
    }

    /// An integer that sorts as the score does.
    pub fn sort_key(self) -> i64 {
        let magnitude = self.0.abs().to_bits() as i64;
        if self.0 < 0.0 { -magnitude } else { magnitude }
    }
}

impl From<i64> for Score {
    fn from(whole: i64) -> Score {
        Score(whole as f64)
    }
}

impl Eq for Score {}

impl Ord for Score {
    fn cmp(&self, other: &Score) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Score) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<i64> for Score {
    fn eq(&self, whole: &i64) -> bool {
        *self == Score::from(*whole)
    }
}

impl PartialOrd<i64> for Score {
    fn partial_cmp(&self, whole: &i64) -> Option<Ordering> {
        Some(self.cmp(&Score::from(*whole)))
    }
}

impl Add for Score {
    type Output = Score;

    fn add(self, other: Score) -> Score {
        Score::new(self.0 + other.0)
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Score) {
        *self = *self + other;
    }
}

impl Sub for Score {
    type Output = Score;

    fn sub(self, other: Score) -> Score {
        Score::new(self.0 - other.0)
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Score>>(scores: I) -> Score {
        scores.fold(Score::ZERO, Add::add)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = format!("{:.SHOWN_DECIMALS$}", self.0);
        match decimals.trim_end_matches('0').trim_end_matches('.') {
            "-0" => out.pad("0"),
            shortest => out.pad(shortest),
        }
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.whole() {
            Some(whole) => serializer.serialize_i64(whole),
            None => serializer.serialize_f64(self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Score, D::Error> {
        f64::deserialize(deserializer).map(Score::new)
    }
}

impl JsonSchema for Score {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Score".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "number"})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_score_is_written_as_an_integer() {
        let scores = [10.0, -0.0, 0.5, 1.0 / 3.0, -0.0001].map(Score::new);
        let shown = scores.map(|score| score.to_string());
        assert_eq!(shown, ["10", "0", "0.5", "0.333", "0"]);
        let json = serde_json::to_string(&scores).unwrap();
        assert_eq!(json, "[10,0,0.5,0.3333333333333333,-0.0001]");
        assert_eq!(serde_json::from_str::<[Score; 5]>(&json).unwrap(), scores);
    }

    #[test]
    fn equal_sums_are_level_once_tidied() {
        let sum = |parts: &[f64]| parts.iter().copied().map(Score::new).sum::<Score>();
        assert_ne!(sum(&[0.1, 0.2]), sum(&[0.3]));
        assert_eq!(sum(&[0.1, 0.2]).tidied(), sum(&[0.3]));
        assert_eq!(sum(&[1.0 / 7.0; 7]).tidied(), 1);
        assert_eq!(sum(&[999_999_999_999_999.0]).tidied(), 999_999_999_999_999);
    }

    #[test]
    fn keys_sort_as_scores_do() {
        let rising = [-1e12, -1.5, -1e-9, 0.0, 1e-9, 0.25, 3.0].map(Score::new);
        assert!(rising.is_sorted_by(|low, high| low.sort_key() < high.sort_key()));
    }
}
