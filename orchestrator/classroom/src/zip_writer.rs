//! Making a zip file.

use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// A zip file that is being made in memory.
pub(crate) struct ZipInMemory(ZipWriter<Cursor<Vec<u8>>>);

impl Default for ZipInMemory {
    fn default() -> ZipInMemory {
        ZipInMemory(ZipWriter::new(Cursor::default()))
    }
}

impl ZipInMemory {
    pub fn add(&mut self, name: &str, content: &[u8]) -> io::Result<()> {
        let method = if name.ends_with(".zst") {
            CompressionMethod::Stored
        } else {
            CompressionMethod::Deflated
        };
        let options = SimpleFileOptions::default().compression_method(method);
        self.0.start_file(name, options)?;
        self.0.write_all(content)
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        Ok(self.0.finish()?.into_inner())
    }
}
