//! The sorted keys of a map, an object or an object type.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::ops::Deref;
use std::sync::Arc;

use smol_str::SmolStr;

/// Distinct keys in order. Values of one shape, and their type, share one copy.
#[derive(Clone, Debug, Eq)]
pub(crate) struct Keys(Arc<[SmolStr]>);

thread_local! {
    /// Keys that were made lately. Objects come in runs of one shape, which can then share them.
    static RECENT: RefCell<[Option<Keys>; 64]> = const { RefCell::new([const { None }; _]) };
}

impl Keys {
    /// Sorts entries by key and splits them. The last entry for a key wins.
    pub fn split<T>(mut entries: Vec<(SmolStr, T)>) -> (Self, Vec<T>) {
        (Self::take(&mut entries), entries.drain(..).map(|(_, value)| value).collect())
    }

    /// Leaves the last entry for each key, in order, and takes their keys.
    pub(super) fn take<T>(entries: &mut Vec<(SmolStr, T)>) -> Self {
        const MOST_SHARED: usize = 32;
        const LONGEST_SHARED: usize = 4096;
        if !entries.is_sorted_by(|(a, _), (b, _)| order(a, b).is_lt()) {
            entries.reverse();
            entries.sort_by(|(a, _), (b, _)| order(a, b));
            entries.dedup_by(|(a, _), (b, _)| a == b);
        }
        let bytes: usize = entries.iter().take(MOST_SHARED).map(|(key, _)| key.len()).sum();
        let fresh = |entries: &mut [(SmolStr, T)]| {
            Self(entries.iter_mut().map(|(key, _)| std::mem::take(key)).collect())
        };
        if entries.len() > MOST_SHARED || bytes > LONGEST_SHARED {
            return fresh(entries);
        }
        let shared = RECENT.try_with(|recent| {
            let recent = &mut *recent.borrow_mut();
            match &mut recent[(bytes + 7 * entries.len()) % recent.len()] {
                Some(keys) if keys.iter().eq(entries.iter().map(|(key, _)| key)) => keys.clone(),
                slot => slot.insert(fresh(entries)).clone(),
            }
        });
        shared.unwrap_or_else(|_| fresh(entries))
    }

    #[inline]
    pub fn position(&self, key: &str) -> Option<usize> {
        // Most keys differ in length, which a scan sees without comparing bytes.
        const SCANNED: usize = 12;
        if self.len() <= SCANNED {
            self.iter().position(|candidate| candidate == key)
        } else {
            self.binary_search_by(|candidate| order(candidate, key)).ok()
        }
    }

    pub(super) fn weight(&self) -> u64 {
        self.iter().map(|key| (size_of::<SmolStr>() + key.len()) as u64).sum()
    }
}

/// The order of keys. The first byte mostly decides it, which spares a call.
#[inline]
fn order(a: &str, b: &str) -> Ordering {
    a.as_bytes().first().cmp(&b.as_bytes().first()).then_with(|| a.cmp(b))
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
