//! Appends JSON to a buffer, for the messages and log lines that are written every step.

use mazearena_text::json_error::cause;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::map_error::MapError;

/// Appending JSON pieces to a byte buffer.
pub trait Append {
    /// Appends text that is already JSON.
    fn raw(&mut self, json: &str) -> &mut Self;
    /// Appends an integer.
    fn int(&mut self, number: impl itoa::Integer) -> &mut Self;
    /// Appends any value, escaped as needed.
    fn value(&mut self, value: &(impl Serialize + ?Sized)) -> &mut Self;
    /// Appends `[a,b,…]`, writing each item with `write`.
    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl FnMut(&mut Self, T),
    ) -> &mut Self;
}

impl Append for Vec<u8> {
    #[inline]
    fn raw(&mut self, json: &str) -> &mut Self {
        self.extend_from_slice(json.as_bytes());
        self
    }

    #[inline]
    fn int(&mut self, number: impl itoa::Integer) -> &mut Self {
        // Most numbers have a digit or two, for which a loop beats a call to memcpy.
        for digit in itoa::Buffer::new().format(number).bytes() {
            self.push(digit);
        }
        self
    }

    fn value(&mut self, value: &(impl Serialize + ?Sized)) -> &mut Self {
        serde_json::to_writer(&mut *self, value)
            .expect("our types have string keys, and a Vec takes any bytes");
        self
    }

    #[inline]
    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        self.push(b'[');
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.push(b',');
            }
            write(self, item);
        }
        self.push(b']');
        self
    }
}

/// `value` as a JSON tree.
pub fn tree(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("our types have string keys")
}

/// Reads a map in the form that logs hold.
pub(crate) fn from_log<T: DeserializeOwned>(map: &Value) -> Result<T, MapError> {
    T::deserialize(map).map_err(|error| MapError(format!("the map is damaged: {}", cause(&error))))
}
