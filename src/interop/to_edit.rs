//! A value as an hcl-edit expression.

use hcl_edit::Ident;
use hcl_edit::expr::{Conditional, Expression as Tree, FuncCall, ObjectKey, ObjectValue};
use hcl_edit::template::StringTemplate;

use super::literal::{conversion, is_bare_key};
use crate::diagnostic::{Error, Result, with_stack};
use crate::value::{Repr, Type, Value};

impl Value {
    /// An hcl-edit expression that evaluates to this value.
    ///
    /// Lists, sets, maps and typed nulls keep their sort through `toset` and its kin, and `${` in a
    /// string stays text. An empty or null collection loses its element type.
    ///
    /// Fails on an unknown, sensitive or ephemeral part, and on a number beyond
    /// the range of an `f64`, which hcl-edit cannot hold.
    ///
    /// ```
    /// let value = hcl_eval::eval(r#"toset(["$${a}", 1 + 1])"#)?;
    /// assert_eq!(value.to_edit()?.to_string(), r#"toset(["$${a}", "2"])"#);
    /// # Ok::<(), hcl_eval::Error>(())
    /// ```
    pub fn to_edit(&self) -> Result<Tree> {
        let bare = match &self.0 {
            // No function types this null, and without a type it could not stand in a list.
            Repr::Null(Type::Tuple(members) | Type::Object(members)) => {
                let nulls = members.types().iter().cloned().map(Self::null).collect();
                let example = Self::structure(members.keys.clone(), nulls);
                Conditional::new(true, Tree::null(), with_stack(|| example.to_edit())?).into()
            }
            Repr::Null(_) => Tree::null(),
            Repr::Bool(value) => (*value).into(),
            // Only a number that hcl-edit has parsed keeps all of its digits.
            Repr::Number(number) => (number.to_string().parse().ok().filter(Tree::is_number))
                .ok_or_else(|| Error::new("hcl-edit cannot hold this number"))?,
            Repr::String(text) => string(text),
            Repr::Collection(collection) => with_stack(|| match self.entries() {
                Some(entries) => entries.map(entry).collect::<Result<Tree>>(),
                None => collection.values().iter().map(Self::to_edit).collect(),
            })?,
            Repr::Unknown(_) => return Err(Error::new("an unknown value has no expression")),
            Repr::Marked(..) => {
                return Err(Error::new("a sensitive or ephemeral value must be unmarked first"));
            }
        };
        Ok(match conversion(self) {
            Some(name) => FuncCall::new(Ident::new(name), vec![bare].into()).into(),
            None => bare,
        })
    }
}

fn entry((key, value): (&str, &Value)) -> Result<(ObjectKey, ObjectValue)> {
    let key = if is_bare_key(key) { Ident::new(key).into() } else { string(key).into() };
    Ok((key, value.to_edit()?.into()))
}

/// hcl-edit can miss any marker but the first when it escapes a literal, so each gets its own.
fn string(text: &str) -> Tree {
    let ends = text.match_indices('{').filter(|(at, _)| text[..*at].ends_with(['$', '%']));
    let mut cuts = Vec::from_iter(ends.map(|(at, _)| at + 1));
    if cuts.pop().is_none() || cuts.is_empty() {
        return text.into();
    }
    let starts = [0].into_iter().chain(cuts.iter().copied());
    let ends = cuts.iter().copied().chain([text.len()]);
    StringTemplate::from_iter(starts.zip(ends).map(|(start, end)| &text[start..end])).into()
}
