//! Values that a host supplies for unknown addresses, and what has to be computed again for each.
//!
//! Supplying only fills gaps, so a value changes only if an unknown in it waits for the address.

use std::cell::RefCell;
use std::collections::BTreeMap;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::{Cell, Solver};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::value::{Repr, Value};

#[derive(Default)]
pub(super) struct Supplied {
    /// By the address that an attribute is under, then by its name.
    values: HashMap<SmolStr, BTreeMap<SmolStr, Offer>>,
    /// The cells whose values wait for each address. Not kept until something is supplied.
    waiting: RefCell<Option<HashMap<SmolStr, Vec<Cell>>>>,
}

struct Offer {
    value: Value,
    /// Whether it filled a gap; `None` until something is found at its address.
    taken: std::cell::Cell<Option<bool>>,
}

/// Splits before the last attribute or index that is outside quotes.
fn split(address: &str) -> (&str, &str) {
    let (mut last, mut in_quotes, mut escaped) = (0, false, false);
    for (at, byte) in address.bytes().enumerate() {
        match byte {
            b'"' if !escaped => in_quotes = !in_quotes,
            b'.' | b'[' if !in_quotes => last = at,
            _ => {}
        }
        escaped = byte == b'\\' && !escaped;
    }
    address.split_at(last)
}

impl Solver {
    pub fn supply(&mut self, address: &str, value: Value) {
        let (parent, step) = split(address);
        let offer = Offer { value, taken: None.into() };
        let is_repeat = self
            .supplied
            .values
            .entry(parent.into())
            .or_default()
            .insert(step.into(), offer)
            .is_some();
        self.audit.take();
        let cells = self.cells.get_mut();
        if is_repeat {
            // What the earlier value made known no longer says that it depends on it.
            cells.clear();
            self.faults.get_mut().clear();
            let frames = self.frames.get_mut();
            (frames.called, frames.hypothetical) = Default::default();
            (*self.census.get_mut(), *self.index.get_mut()) = Default::default();
        }
        if self.supplied.waiting.get_mut().is_none() {
            *self.supplied.waiting.get_mut() = Some(HashMap::default());
            cells.iter().for_each(|(&cell, memo)| self.supplied.watch(cell, &memo.result));
        }
        let waiting = self.supplied.waiting.get_mut().get_or_insert_default();
        for cell in
            [address, parent].into_iter().filter_map(|address| waiting.remove(address)).flatten()
        {
            let stale = cells.remove(&cell);
            if let (Cell::Expansion(..), Some(stale)) = (cell, stale)
                && stale.result.is_ok_and(|value| value.is_unknown())
            {
                *self.index.get_mut() = Default::default();
            }
        }
    }
}

impl Supplied {
    /// Notes what a newly computed cell waits for.
    pub fn watch(&self, cell: Cell, result: &Result<Value>) {
        fn visit(value: &Value, note: &mut impl FnMut(&SmolStr)) {
            match &value.bare().0 {
                Repr::Unknown(unknown) => {
                    unknown.needs.addresses().iter().for_each(&mut *note);
                    unknown.attributes.iter().for_each(|attributes| visit(attributes, note));
                }
                Repr::Collection(parts) if parts.summary.has_unknown => {
                    parts.values().iter().for_each(|part| visit(part, note))
                }
                _ => {}
            }
        }
        let (Some(waiting), Ok(value)) = (&mut *self.waiting.borrow_mut(), result) else { return };
        visit(value, &mut |address| {
            let cells = waiting.entry(address.clone()).or_default();
            if cells.last() != Some(&cell) {
                cells.push(cell);
            }
        });
    }

    fn offer(&self, address: &str) -> Option<&Offer> {
        let (parent, step) = split(address);
        self.values.get(parent)?.get(step)
    }

    pub fn has(&self, address: &str) -> bool {
        self.offer(address).is_some()
    }

    /// The value supplied for an address, if there is one and a gap for it.
    pub fn take_whole(&self, address: &str, is_gap: bool) -> Option<Value> {
        let offer = self.offer(address)?;
        offer.taken.set(Some(is_gap));
        is_gap.then(|| offer.value.clone())
    }

    /// Fills the gaps in the instance at `address`, and in its nested blocks.
    pub fn complete(&self, value: Value, address: &str) -> Value {
        if self.values.is_empty() { value } else { self.fill(&value, address) }
    }

    fn fill(&self, value: &Value, address: &str) -> Value {
        let own = own_attributes(value, address);
        let whole = self.take_whole(address, value.is_unknown());
        let Some(parts) = own.unwrap_or(value).bare().as_collection() else {
            return whole.map_or_else(|| value.clone(), |whole| whole.with_marks(value.marks()));
        };
        let offers = self.values.get(address);
        if !parts.kind.is_structure()
            || offers.is_none() && whole.is_none() && !parts.summary.has_unknown
        {
            return value.clone();
        }
        if !parts.kind.has_keys() {
            let elements = parts
                .values()
                .iter()
                .enumerate()
                .map(|(index, part)| self.fill(part, &format!("{address}[{index}]")));
            return Value::tuple(elements).with_marks(value.marks());
        }
        // Later entries win, so what is known overrides an object supplied for the whole.
        let given = whole.iter().filter_map(Value::as_collection).flat_map(|whole| whole.entries());
        let mut entries = Vec::from_iter(given.map(|(name, value)| (name.clone(), value.clone())));
        for (step, offer) in offers.into_iter().flatten().filter(|_| own.is_some()) {
            if let Some(name) = step.strip_prefix('.').filter(|name| parts.get(name).is_none()) {
                offer.taken.set(Some(true));
                entries.push((name.into(), offer.value.clone()));
            }
        }
        for (name, part) in parts.entries() {
            let is_settled = part.is_known() && offers.is_none();
            entries.push((
                name.clone(),
                if is_settled {
                    part.clone()
                } else {
                    self.fill(part, &format!("{address}.{name}"))
                },
            ));
        }
        let object = Value::object_of(entries);
        if own.is_some() && whole.is_none() { Value::open_object(address, object) } else { object }
            .with_marks(value.marks())
    }

    /// A warning for each supplied value that had no effect.
    pub fn unheeded(&self) -> Vec<Error> {
        let offers = self.values.iter().flat_map(|(parent, offers)| {
            offers.iter().map(move |(step, offer)| (parent, step, offer))
        });
        let mut messages = Vec::from_iter(offers.filter_map(|(parent, step, offer)| {
            let reason = if offer.taken.get() == Some(false) {
                "is ignored: that value is already known"
            } else {
                "is unused: nothing waits for that address"
            };
            (offer.taken.get() != Some(true))
                .then(|| format!("the override of `{parent}{step}` {reason}"))
        }));
        messages.sort();
        messages.into_iter().map(|message| ErrorKind::Input(message.into()).into()).collect()
    }
}

/// The known attributes of a value, if it is the open object at `address` and not some other one.
pub(super) fn own_attributes<'a>(value: &'a Value, address: &str) -> Option<&'a Value> {
    let unknown = value.as_unknown()?;
    unknown.attributes.as_ref().filter(|_| unknown.needs.addresses() == [address])
}
