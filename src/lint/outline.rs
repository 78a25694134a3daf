//! What is certain of an expression's value, whatever the inputs are.

use crate::diagnostic::{Error, Place};
use crate::value::{Type, Value};

#[derive(Clone)]
pub(super) struct Outline {
    /// [`Type::Dynamic`] stands for any part that is not certain.
    pub ty: Type,
    /// The type of each element, where that is certain though `ty` is not.
    pub element: Type,
    pub never_null: bool,
    /// The value, if it is written out or computed from nothing else.
    pub constant: Option<Value>,
    /// The variable whose declaration gives the type.
    pub declared: Option<Place>,
    /// Why evaluating it always fails, if it does.
    pub failure: Option<Error>,
}

impl Outline {
    pub const ANY: Self = Self::of(Type::Dynamic);

    /// A value of this type, or a null.
    pub const fn of(ty: Type) -> Self {
        Self {
            ty,
            element: Type::Dynamic,
            never_null: false,
            constant: None,
            declared: None,
            failure: None,
        }
    }

    /// A value of this type that is not null.
    pub fn present(ty: Type) -> Self {
        /// Locals that each hold the last one twice would give types of any size.
        const LARGEST_TYPE: u64 = 20_000;
        Self {
            never_null: true,
            ..Self::of(if ty.weight() > LARGEST_TYPE { Type::Dynamic } else { ty })
        }
    }

    pub fn constant(value: &Value) -> Self {
        Self { never_null: !value.is_null(), constant: Some(value.clone()), ..Self::of(value.ty()) }
    }

    pub fn failing(failure: Error) -> Self {
        Self { failure: Some(failure), ..Self::ANY }
    }

    /// A part of this value that has the type `ty`.
    pub fn part(&self, ty: &Type) -> Self {
        Self { declared: self.declared.clone(), ..Self::of(ty.clone()) }
    }

    /// What a loop over it binds as the value.
    pub fn each(&self) -> Self {
        match self.ty.parts() {
            [] => self.part(&self.element),
            [first, others @ ..] if others.iter().all(|other| other == first) => self.part(first),
            _ => Self::ANY,
        }
    }

    /// `each`, or the iterator of a `dynamic` block, when this is the `for_each`.
    pub fn iterator(&self) -> Self {
        let Self { ty, declared, .. } = self.each();
        Self { declared, ..Self::present(Type::object([("key", Type::Dynamic), ("value", ty)])) }
    }

    /// What holds of a conditional that has these branches.
    pub fn either(a: Self, b: Self) -> Self {
        let is_empty =
            |outline: &Self| outline.ty.members().is_some_and(|members| members.types().is_empty());
        match (a, b) {
            (a, b) if a.ty == b.ty && a.ty != Type::Dynamic && !a.ty.has_dynamic() => {
                Self { never_null: a.never_null && b.never_null, ..a.part(&a.ty) }
            }
            (empty, other) | (other, empty) if is_empty(&empty) && other.has_one_element_type() => {
                let Self { ty, declared, .. } = other.each();
                Self { element: ty, declared, ..Self::ANY }
            }
            _ => Self::ANY,
        }
    }

    /// Whether making a list or map of it would leave its elements as they are.
    fn has_one_element_type(&self) -> bool {
        self.ty.parts().len() == 1 || !self.each().ty.has_dynamic()
    }
}
