//! What is made for a platform.

/// A file for a platform, and what the organiser should know before importing it.
pub struct Gradebook {
    pub content: Vec<u8>,
    pub warnings: Vec<String>,
}
