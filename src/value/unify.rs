//! Which types convert to which, and the one type that several can all convert to.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::{Kind, Rules, Type};

const FEW: usize = 4;

impl Rules {
    /// Whether some value of type `from` converts to `want`.
    pub fn can_convert(self, from: &Type, want: &Type) -> bool {
        match (from, want) {
            (Type::Dynamic, _) | (_, Type::Dynamic) => true,
            _ if from == want => true,
            (Type::String, other) | (other, Type::String) => other.is_primitive(),
            (Type::Tuple(own), Type::Tuple(wanted)) => {
                own.types.len() == wanted.types.len()
                    && own
                        .types
                        .iter()
                        .zip(&wanted.types)
                        .all(|(from, want)| self.can_convert(from, want))
            }
            (Type::Object(own), Type::Object(wanted)) => wanted
                .attributes()
                .all(|(name, want)| own.get(name).is_some_and(|from| self.can_convert(from, want))),
            (Type::Map(own), Type::Object(wanted)) if self.0.unifies_mixed_collections => {
                wanted.types.iter().all(|want| self.can_convert(own, want))
            }
            (Type::List(own) | Type::Set(own), Type::List(element) | Type::Set(element))
            | (Type::Map(own), Type::Map(element)) => self.can_convert(own, element),
            (Type::Tuple(own), Type::List(element) | Type::Set(element))
            | (Type::Object(own), Type::Map(element)) => match (&**element, want.kind()) {
                (Type::Dynamic, Some(kind)) => self.common_element(from, kind).is_some(),
                _ => own.types.iter().all(|from| self.can_convert(from, element)),
            },
            _ => false,
        }
    }

    /// The element type that a tuple or object takes on as a list, set or map of `any`.
    pub(super) fn common_element(self, structure: &Type, kind: Kind) -> Option<Type> {
        let parts = structure.parts();
        if parts.is_empty() {
            return Some(Type::Dynamic);
        }
        let hides_a_type = |common: &Type| {
            *common == Type::Dynamic && parts.iter().any(|part| *part != Type::Dynamic)
        };
        let is_strict = kind != Kind::Map && self.0.unifies_mixed_collections;
        self.unify(parts).filter(|common| !(is_strict && hides_a_type(common)))
    }

    /// The type that all of `types` convert to, as the two results of a conditional must.
    pub fn unify(self, types: &[Type]) -> Option<Type> {
        let first = types.first()?;
        if types.iter().all(|ty| ty == first) {
            return Some(first.clone());
        }
        // Hashing pays only for many types; a conditional has two.
        let mut distinct = SmallVec::<[&Type; FEW]>::new();
        let mut seen = foldhash::HashSet::default();
        for ty in types {
            let (early, full) = (&distinct[..distinct.len().min(FEW)], distinct.len() >= FEW);
            if !early.contains(&ty) && (!full || seen.insert(ty)) {
                distinct.push(ty);
            }
        }
        match distinct[..] {
            [Type::Dynamic, only] | [only, Type::Dynamic] if only.is_primitive() => {
                Some(only.clone())
            }
            _ => self.unify_distinct(&distinct),
        }
    }

    fn unify_distinct(self, types: &[&Type]) -> Option<Type> {
        let has = |kind| types.iter().any(|ty| ty.kind() == Some(kind));
        let has_dynamic = types.contains(&&Type::Dynamic);
        let only = |kinds: &[Kind]| {
            kinds.iter().all(|&kind| has(kind))
                && types
                    .iter()
                    .all(|ty| ty.kind().map_or(**ty == Type::Dynamic, |kind| kinds.contains(&kind)))
        };
        let kinds = [Kind::List, Kind::Set, Kind::Map, Kind::Tuple, Kind::Object];
        if let Some(kind) = kinds
            .into_iter()
            .filter(|kind| kind.is_structure() || self.0.unifies_mixed_collections)
            .find(|&kind| only(&[kind]))
        {
            return match kind.is_structure() {
                _ if has_dynamic => Some(Type::Dynamic),
                true if types.iter().all(|ty| ty.has_layout_of(types[0])) => {
                    self.unify_structures(types, kind)
                }
                _ => self.unify_as_collection(types, kind),
            };
        }
        for (collection, structure) in [(Kind::Map, Kind::Object), (Kind::List, Kind::Tuple)] {
            if self.0.unifies_mixed_collections && only(&[collection, structure]) {
                let (structures, rest): (Vec<&Type>, _) =
                    types.iter().partition(|ty| ty.kind() == Some(structure));
                let unified =
                    self.unify_as_collection(&structures, collection).and_then(|as_collection| {
                        self.unify(&Vec::from_iter(
                            rest.into_iter().cloned().chain([as_collection]),
                        ))
                    });
                if unified.as_ref().is_some_and(|unified| unified.kind() == Some(collection)) {
                    return unified;
                }
            }
        }
        if has(Kind::Object) && has(Kind::Tuple) {
            return None;
        }
        by_preference(types).into_iter().find(|want| self.all_convert(types, want)).cloned()
    }

    fn unify_structures(self, types: &[&Type], kind: Kind) -> Option<Type> {
        let members = types[0].members()?;
        let column = |index: usize| {
            self.unify(&Vec::from_iter(types.iter().map(|ty| ty.parts()[index].clone())))
        };
        let unified = Type::structure(
            members.keys.clone(),
            (0..members.types.len()).map(column).collect::<Option<_>>()?,
        );
        if self.all_convert(types, &unified) {
            Some(unified)
        } else {
            self.unify_as_collection(types, kind)
        }
    }

    fn unify_as_collection(self, types: &[&Type], kind: Kind) -> Option<Type> {
        let element =
            self.unify(&Vec::from_iter(types.iter().flat_map(|ty| ty.parts()).cloned()))?;
        Some(Type::collection(kind, element)).filter(|unified| self.all_convert(types, unified))
    }

    fn all_convert(self, types: &[&Type], want: &Type) -> bool {
        types.iter().all(|ty| self.can_convert(ty, want))
    }
}

/// Puts each type after all that are preferred to it, and otherwise keeps their order.
fn by_preference<'a>(types: &[&'a Type]) -> Vec<&'a Type> {
    // Ranking is quadratic, so each type meets only the first few. More than that is no real input.
    const RIVALS: usize = 32;
    let mut ranked = types.to_vec();
    ranked.sort_by_cached_key(|ty| {
        types.iter().take(RIVALS).filter(|rival| preference(rival, ty).is_lt()).count()
    });
    ranked.drain(RIVALS.min(ranked.len() - 1)..ranked.len() - 1);
    ranked
}

/// `Less` when `a` makes the better common type; `Equal` when neither does.
fn preference(a: &Type, b: &Type) -> Ordering {
    let rank = |ty: &Type| match ty {
        Type::String | Type::List(_) | Type::Map(_) => 0,
        Type::Bool | Type::Number | Type::Tuple(_) | Type::Object(_) => 1,
        Type::Set(_) => 2,
        Type::Dynamic => 3,
    };
    let family = |ty: &Type| ty.kind().map(Kind::has_keys);
    if a.kind().is_some() && a.has_layout_of(b) {
        let mut orders = a
            .parts()
            .iter()
            .zip(b.parts())
            .map(|(a, b)| preference(a, b))
            .filter(|order| order.is_ne());
        let first = orders.next().unwrap_or(Ordering::Equal);
        if orders.all(|order| order == first) { first } else { Ordering::Equal }
    } else if family(a) == family(b) || *a == Type::Dynamic || *b == Type::Dynamic {
        rank(a).cmp(&rank(b))
    } else {
        Ordering::Equal
    }
}
