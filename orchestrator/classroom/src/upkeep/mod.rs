//! Running a class for years: starting a term, backing its data up, and archiving its events.

mod archive;
mod archive_pages;
mod backup;
mod init;
mod new_folder;

pub use self::archive::archive;
pub use self::backup::backup;
pub use self::init::init;
