//! The results of recent splats of long lists.
//!
//! Modules write `element(aws_subnet.a[*].id, count.index)` in each instance of a block, which
//! would take time in the square of their number.

use std::cell::RefCell;

use smol_str::SmolStr;

use crate::value::{Collection, Value};

#[derive(Default)]
pub(crate) struct RecentSplats(RefCell<Vec<Splat>>);

struct Splat {
    /// Kept alive, so that its address identifies it.
    source: Value,
    attributes: Vec<SmolStr>,
    result: Value,
}

impl RecentSplats {
    /// A shorter list is quicker to walk again than to remember.
    pub const SHORTEST: usize = 16;
    const KEPT: usize = 8;

    pub fn find(&self, source: &Collection, attributes: &[SmolStr]) -> Option<Value> {
        let is_same = |splat: &&Splat| {
            splat.source.as_collection().is_some_and(|kept| std::ptr::eq(kept, source))
                && splat.attributes == attributes
        };
        self.0.borrow().iter().find(is_same).map(|splat| splat.result.clone())
    }

    pub fn keep(&self, source: Value, attributes: Vec<SmolStr>, result: Value) {
        let mut splats = self.0.borrow_mut();
        splats.truncate(Self::KEPT - 1);
        splats.insert(0, Splat { source, attributes, result });
    }
}
