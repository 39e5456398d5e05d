//! What a class's teams do for themselves: get on the roster, hand in a bot, and practise.

pub mod archive;
mod practice;
pub mod roster;
mod upload;
mod upload_files;

pub use practice::practise;
pub use upload::{check_upload, check_uploads_left_waiting};
pub use upload_files::{IncomingUpload, unchecked_uploads};
