//! What a class's teams do for themselves: get on the roster, hand in a bot, and practise.

pub mod archive;
mod practice;
pub mod roster;
mod upload;

pub use practice::practise;
pub use upload::{CheckedUpload, UploadedFile, take_upload};
