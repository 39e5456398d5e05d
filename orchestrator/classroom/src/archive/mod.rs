//! Unpacks what a team sent: a zip, a tarball or one file. Only plain files and folders come out,
//! beneath one folder.

mod bot_folder;
mod destination;
mod failures;
mod format;
mod inner;
mod single_file;
mod tar_file;
#[cfg(test)]
mod tests;
mod upload;
mod zip_file;

pub(crate) use self::destination::{
    Allowance, EntryKind, MAX_BYTES, MAX_ENTRIES, UnpackFolder, is_litter,
};
pub(crate) use self::failures::{host_fault, placing_failure, refused};
pub(crate) use self::inner::{InnerArchives, is_archive_name};
pub use self::upload::{MAX_UPLOAD, unpack};
pub(crate) use self::zip_file::Zip;
