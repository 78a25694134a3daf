//! The sorted keys of a map, an object or an object type.

use std::ops::Deref;
use std::sync::Arc;

use smol_str::SmolStr;

/// Distinct keys in order. Values of one shape, and their type, share one copy.
#[derive(Clone, Debug, Eq)]
pub(crate) struct Keys(Arc<[SmolStr]>);

impl Keys {
    /// Sorts entries by key and splits them. The last entry for a key wins.
    pub fn split<T>(mut entries: Vec<(SmolStr, T)>) -> (Self, Vec<T>) {
        if !entries.is_sorted_by(|(a, _), (b, _)| a < b) {
            entries.reverse();
            entries.sort_by(|(a, _), (b, _)| a.cmp(b));
            entries.dedup_by(|(a, _), (b, _)| a == b);
        }
        let keys = entries.iter_mut().map(|(key, _)| std::mem::take(key)).collect();
        let mut values = Vec::with_capacity(entries.len());
        values.extend(entries.into_iter().map(|(_, value)| value));
        (Self(keys), values)
    }

    #[inline]
    pub fn position(&self, key: &str) -> Option<usize> {
        // Most keys differ in length, which a scan sees without comparing bytes.
        const SCANNED: usize = 12;
        if self.len() <= SCANNED {
            self.iter().position(|candidate| candidate == key)
        } else {
            self.binary_search_by(|candidate| candidate.as_str().cmp(key)).ok()
        }
    }

    pub(super) fn weight(&self) -> u64 {
        self.iter().map(|key| (size_of::<SmolStr>() + key.len()) as u64).sum()
    }
}

impl PartialEq for Keys {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Deref for Keys {
    type Target = [SmolStr];

    #[inline]
    fn deref(&self) -> &[SmolStr] {
        &self.0
    }
}
