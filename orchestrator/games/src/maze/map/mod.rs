//! A maze's map, and the three forms in which people write one.

mod draft;
mod drawing;
mod format;
mod metadata;
mod model;
mod spreadsheet;

pub use self::format::MapFormat;
pub use self::model::{Map, Start};
