//! What a bot's author uses: a bot to start from, a check that explains mistakes, and ways to test a new version.

pub mod check;
