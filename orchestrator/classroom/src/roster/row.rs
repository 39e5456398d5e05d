//! One row of a roster.

/// A row that is neither blank nor a remark.
pub(super) struct RosterRow {
    /// Where it starts, from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl RosterRow {
    /// The text in a column, unless there is none.
    pub fn cell(&self, column: usize) -> Option<&str> {
        let text = self.cells.get(column)?;
        (!text.is_empty()).then_some(text)
    }
}
