//! The variables of the open `for` loops.

use crate::value::{Kind, Number, Value};

/// Each open loop has two slots, key then value, and the outermost has 0 and 1.
#[derive(Default)]
pub(super) struct Bound(Vec<Position>);

/// An element is read where it lies. A copy would write to a count that other threads share.
struct Position {
    source: Value,
    index: usize,
    key: Value,
}

impl Bound {
    /// Begins a loop over a collection. Any other value stands for both variables.
    pub fn open(&mut self, source: Value) {
        self.0.push(Position { key: source.clone(), source, index: 0 });
    }

    pub fn close(&mut self) {
        self.0.pop();
    }

    /// Moves the innermost loop to an element.
    #[inline]
    pub fn visit(&mut self, index: usize) {
        if let Some(position) = self.0.last_mut()
            && let Some(collection) = position.source.as_collection()
        {
            position.index = index;
            position.key = match collection.names().get(index) {
                Some(name) => Value::composed(name.clone()),
                None => Number::from_length(index).into(),
            };
        }
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Option<&Value> {
        let Position { source, index, key } = self.0.get(slot as usize / 2)?;
        match source.as_collection() {
            Some(source) if slot % 2 == 1 || source.kind == Kind::Set => {
                source.values().get(*index)
            }
            _ => Some(key),
        }
    }
}
