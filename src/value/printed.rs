//! How long a value is in print, which indentation and escapes can make far longer than it is held.

use super::{Repr, Value};
use crate::diagnostic::{Limit, Limits, Result};

/// The longest escape of one byte.
const ESCAPE: u64 = 6;
/// What it takes to list an unknown part, or one step of its path or needs, beside their text.
const LISTED: u64 = 64;

impl Value {
    /// Refuses a result that would pass the size limit as text, or as a list of its unknown parts.
    #[inline]
    pub(crate) fn check_printable(&self, limits: &Limits) -> Result<()> {
        let summary = self.summary();
        let worst = summary.weight.saturating_mul(ESCAPE + 2 * u64::from(summary.depth));
        if summary.has_unknown || worst > limits.get(Limit::ValueSize) {
            self.printed_length(limits)?;
        }
        Ok(())
    }

    /// About how many bytes it prints as, unless that passes the size limit.
    pub(crate) fn printed_length(&self, limits: &Limits) -> Result<u64> {
        let mut room = limits.get(Limit::ValueSize);
        self.print_into(&mut room, 0, 0).ok_or_else(|| limits.exceeded(Limit::ValueSize))?;
        Ok(limits.get(Limit::ValueSize) - room)
    }

    /// Takes its length from `room`, where it is indented by `indent` and has a path of `path` bytes.
    fn print_into(&self, room: &mut u64, indent: u64, path: u64) -> Option<()> {
        let length = match &self.bare().0 {
            Repr::String(text) => text_length(text, indent),
            Repr::Number(number) => number.weight() + 8 * u64::from(number.effort()),
            Repr::Unknown(unknown) => {
                let needs = unknown.needs.addresses().iter().map(|need| LISTED + need.len() as u64);
                8 * LISTED + path + needs.sum::<u64>()
            }
            Repr::Collection(collection) => {
                for (index, part) in collection.values().iter().enumerate() {
                    let key = collection.names().get(index).map_or(0, |key| text_length(key, 0));
                    *room = room.checked_sub(key)?;
                    part.print_into(room, indent + 2, path + LISTED + key)?;
                }
                indent
            }
            _ => 0,
        };
        *room = room.checked_sub(indent + length)?;
        Some(())
    }
}

fn text_length(text: &str, indent: u64) -> u64 {
    let length = |byte| match byte {
        b'\n' => 2 + indent,
        b'"' | b'\\' => 2,
        ..b' ' | b'<' | b'>' | b'&' | 0x7f => ESCAPE,
        _ => 1,
    };
    text.bytes().map(length).sum()
}
