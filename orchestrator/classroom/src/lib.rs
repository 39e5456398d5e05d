//! A class: its roster, the bots that it hands in or uploads, their packages, practice, and
//! marks.

pub mod adopt;
pub mod archive;
mod bot_status;
mod file_names;
pub mod grading;
pub mod learn;
pub mod packages;
mod page;
mod practice;
pub mod roster;
mod stage;
mod students;
pub mod submit;
pub mod upkeep;
mod upload;
mod upload_files;
mod zip_writer;

pub use bot_status::BotStatus;
pub use file_names::file_names;
pub use practice::{PracticeRequest, practise};
pub use stage::Stage;
pub use upload::{check_upload, check_uploads_left_waiting};
pub use upload_files::{IncomingUpload, unchecked_uploads};
