//! A class: its roster, the bots that it hands in or uploads, their packages, practice, and
//! marks.

pub mod adopt;
pub mod archive;
mod file_names;
pub mod grading;
pub mod packages;
mod page;
mod practice;
pub mod roster;
mod students;
pub mod upkeep;
mod upload;
mod upload_files;

pub use file_names::file_names;
pub use practice::practise;
pub use upload::{check_upload, check_uploads_left_waiting};
pub use upload_files::{IncomingUpload, unchecked_uploads};
