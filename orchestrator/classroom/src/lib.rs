//! A class: its roster, the bots that it hands in or uploads, their packages, and practice.

pub mod adopt;
pub mod archive;
pub mod packages;
mod practice;
pub mod roster;
mod upload;
mod upload_files;

pub use practice::practise;
pub use upload::{check_upload, check_uploads_left_waiting};
pub use upload_files::{IncomingUpload, unchecked_uploads};
