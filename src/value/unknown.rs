//! Values that are not known yet: what is known of them, and what they wait for.

use std::sync::Arc;

use smol_str::SmolStr;
use unicode_segmentation::UnicodeSegmentation;

use super::{Number, Path, Repr, Type, Value};

#[derive(Clone)]
pub(crate) struct Unknown {
    pub ty: Type,
    pub refinement: Refinement,
    pub needs: Needs,
    /// For a resource or nested block, an object of the attributes that are known to be set.
    /// Its one need is then its own address, and any other attribute waits for an address under it.
    pub attributes: Option<Value>,
}

/// What is certain about an unknown. Bounds are inclusive.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Refinement {
    pub not_null: bool,
    pub prefix: SmolStr,
    pub least: Option<Number>,
    pub most: Option<Number>,
    pub shortest: usize,
    pub longest: Option<usize>,
}

impl Refinement {
    pub fn not_null() -> Self {
        Self { not_null: true, ..Self::default() }
    }

    /// A string that starts with `text`, less a last character that what follows could combine with.
    pub fn starting_with(text: &str) -> Self {
        const LONGEST: usize = 128;
        let text = &text[..text.floor_char_boundary(LONGEST)];
        let last = text.graphemes(true).next_back().unwrap_or_default();
        let is_delimiter = last.len() == 1 && "-_:;/\\,.(){}[]|?!~ \t@#$%^&*+\"'".contains(last);
        let prefix = if is_delimiter { text } else { &text[..text.len() - last.len()] };
        Self { prefix: super::compose(prefix), ..Self::not_null() }
    }

    /// Whether a known, non-null value of the right type could be the one.
    pub(super) fn admits(&self, value: &Value) -> bool {
        match &value.0 {
            Repr::String(text) => text.starts_with(self.prefix.as_str()),
            Repr::Number(number) => {
                self.least.as_ref().is_none_or(|least| least.compare(number).is_le())
                    && self.most.as_ref().is_none_or(|most| most.compare(number).is_ge())
            }
            _ => {
                let known = value.refinement();
                known.longest.is_none_or(|longest| longest >= self.shortest)
                    && self.longest.is_none_or(|longest| longest >= known.shortest)
            }
        }
    }
}

/// The addresses that an unknown waits for, sorted and distinct.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Needs(Option<Arc<[SmolStr]>>);

impl Needs {
    pub fn one(address: impl Into<SmolStr>) -> Self {
        Self(Some(Arc::new([address.into()])))
    }

    /// All that any part of these values waits for.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        fn gather<'a>(value: &'a Value, found: &mut Vec<&'a Needs>) {
            match &value.bare().0 {
                Repr::Unknown(unknown)
                    if unknown.needs.0.is_some() && found.last() != Some(&&unknown.needs) =>
                {
                    found.push(&unknown.needs);
                }
                Repr::Collection(collection) if collection.summary.has_unknown => {
                    collection.values().iter().for_each(|part| gather(part, found));
                }
                _ => {}
            }
        }
        let mut found = Vec::new();
        values.into_iter().for_each(|value| gather(value, &mut found));
        match found[..] {
            [only] => only.clone(),
            _ => {
                found.sort_unstable_by_key(|needs| needs.addresses().as_ptr());
                found.dedup_by_key(|needs| needs.addresses().as_ptr());
                found.iter().flat_map(|needs| needs.addresses()).cloned().collect()
            }
        }
    }

    /// How many addresses were copied to make it, if nothing else shares them.
    pub fn unshared(&self) -> u64 {
        let own = self.0.as_ref().filter(|addresses| Arc::strong_count(addresses) == 1);
        own.map_or(0, |addresses| addresses.len() as u64)
    }

    pub fn addresses(&self) -> &[SmolStr] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl FromIterator<SmolStr> for Needs {
    fn from_iter<I: IntoIterator<Item = SmolStr>>(addresses: I) -> Self {
        let mut addresses = Vec::from_iter(addresses);
        addresses.sort();
        addresses.dedup();
        Self((!addresses.is_empty()).then(|| addresses.into()))
    }
}

impl Value {
    /// A value of type `ty` that will be known once `address` is.
    pub fn unknown(ty: Type, address: &str) -> Self {
        Self::pending(ty, Refinement::default(), Needs::one(address))
    }

    /// An unknown that waits for nothing yet. [`Value::waiting_for`] says what for.
    pub(crate) fn unknown_of(ty: Type) -> Self {
        Self::pending(ty, Refinement::default(), Needs::default())
    }

    /// An unknown, or the value itself where the refinement leaves little else.
    pub(crate) fn pending(ty: Type, mut refinement: Refinement, needs: Needs) -> Self {
        let length = refinement
            .longest
            .filter(|&longest| longest == refinement.shortest && refinement.not_null);
        let elements = |element: &Type, count| {
            vec![Self::pending(element.clone(), Refinement::default(), needs.clone()); count]
        };
        match (&ty, length, &refinement.least) {
            (Type::Dynamic, ..) => refinement = Refinement::default(),
            (Type::Number, _, Some(least))
                if refinement.not_null && refinement.least == refinement.most =>
            {
                return least.clone().into();
            }
            (Type::Map(element), Some(0), _) => {
                return Self::map_of((**element).clone(), Vec::new());
            }
            (Type::List(element), Some(count), _)
            | (Type::Set(element), Some(count @ (0 | 1)), _) => {
                return Self::collection(ty.clone(), None, elements(element, count));
            }
            _ => {}
        }
        Self(Repr::Unknown(Arc::new(Unknown { ty, refinement, needs, attributes: None })))
    }

    /// A resource or block at `address`, of which only the attributes in an object are known.
    pub(crate) fn open_object(address: &str, attributes: Value) -> Self {
        let (refinement, needs) = (Refinement::not_null(), Needs::one(address));
        Self(Repr::Unknown(Arc::new(Unknown {
            ty: Type::Dynamic,
            refinement,
            needs,
            attributes: Some(attributes),
        })))
    }

    /// The unknown, if the value as a whole is one, marked or not.
    #[inline]
    pub(crate) fn as_unknown(&self) -> Option<&Unknown> {
        if let Repr::Unknown(unknown) = &self.bare().0 { Some(unknown) } else { None }
    }

    /// Whether the value as a whole is unknown. A known collection may still have unknown parts.
    #[inline]
    pub(crate) fn is_unknown(&self) -> bool {
        self.as_unknown().is_some()
    }

    /// Whether it cannot turn out to be an error, as an unknown part may. A declared resource cannot.
    pub(crate) fn is_settled(&self) -> bool {
        self.is_known() || self.as_unknown().is_some_and(|unknown| unknown.attributes.is_some())
    }

    /// What is certain about the value, whether or not it is known.
    pub(crate) fn refinement(&self) -> Refinement {
        let known = Refinement::not_null();
        match &self.bare().0 {
            Repr::Unknown(unknown) => unknown.refinement.clone(),
            Repr::Null(_) => Refinement::default(),
            Repr::String(text) => Refinement { prefix: text.clone(), ..known },
            Repr::Number(number) => {
                Refinement { least: Some(number.clone()), most: Some(number.clone()), ..known }
            }
            Repr::Collection(collection) if collection.has_known_length() => {
                let length = collection.values().len();
                Refinement { shortest: length, longest: Some(length), ..known }
            }
            _ => known,
        }
    }

    /// Whether some unknown part of it waits for nothing yet.
    pub(crate) fn has_unexplained_part(&self) -> bool {
        match &self.bare().0 {
            Repr::Unknown(unknown) => unknown.needs.0.is_none(),
            Repr::Collection(parts) => {
                parts.summary.has_unknown && parts.values().iter().any(Self::has_unexplained_part)
            }
            _ => false,
        }
    }

    /// Makes each unknown part that waits for nothing yet wait for `needs`.
    pub(crate) fn waiting_for(&self, needs: &Needs) -> Self {
        self.replace_unknowns(&mut |value, unknown| match unknown.needs.0 {
            None => {
                Self(Repr::Unknown(Arc::new(Unknown { needs: needs.clone(), ..unknown.clone() })))
            }
            Some(_) => value.clone(),
        })
    }

    /// Replaces each unknown part with a value of the same type.
    fn replace_unknowns(&self, replace: &mut impl FnMut(&Value, &Unknown) -> Value) -> Self {
        match &self.0 {
            Repr::Unknown(unknown) => replace(self, unknown),
            Repr::Marked(marks, inner) => inner.replace_unknowns(replace).with_marks(*marks),
            Repr::Collection(collection) if collection.summary.has_unknown => collection
                .with_values(
                    collection.values().iter().map(|part| part.replace_unknowns(replace)).collect(),
                ),
            _ => self.clone(),
        }
    }

    /// Every address that some part of it waits for, in order.
    pub fn needs(&self) -> Vec<String> {
        Needs::of([self]).addresses().iter().map(SmolStr::to_string).collect()
    }

    /// Each unknown part, with the addresses it waits for.
    ///
    /// A sensitive part that holds unknowns counts as one, so that its keys stay hidden.
    pub fn unknowns(&self) -> Vec<(Path, Vec<String>)> {
        let parts = self.outermost(|value| !value.is_known()).into_iter();
        parts.map(|(path, part)| (path, part.needs())).collect()
    }
}
