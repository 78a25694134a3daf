//! The three warnings.

use std::mem::discriminant;

use super::outline::Outline;
use crate::diagnostic::{Error, Place, quote};
use crate::value::{BinaryOperator, Type, Value};

/// `==` or `!=` between types that are never equal. `places` are the whole, the left and the right.
pub(super) fn comparison(
    operator: BinaryOperator,
    [left, right]: &[Outline; 2],
    places: &[Place; 3],
) -> Option<Error> {
    let differ = discriminant(&left.ty) != discriminant(&right.ty)
        && ![&left.ty, &right.ty].contains(&&Type::Dynamic);
    // Two nulls are equal, whatever their types.
    if !differ || !left.never_null && !right.never_null {
        return None;
    }
    let (symbol, verdict) =
        if operator == BinaryOperator::Equal { ("==", false) } else { ("!=", true) };
    let message =
        format!("this is always {verdict}: {} never equals {}", left.ty.noun(), right.ty.noun());
    let is_written = |outline: &Outline| {
        outline.declared.is_none() && (outline.constant.is_some() || outline.ty.members().is_some())
    };
    let (subject, other, place) = if is_written(left) && !is_written(right) {
        (right, left, &places[2])
    } else {
        (left, right, &places[1])
    };
    let name = quote(place.source(), place.span());
    let converted = other.constant.as_ref().and_then(|constant| constant.convert(&subject.ty).ok());
    let hint = match (converted, subject.ty.kind(), other.ty.members()) {
        (Some(value), None, _) if value.deep_marks().is_empty() => {
            format!("write `{name} {symbol} {}`", value.abridged())
        }
        (_, Some(_), Some(members)) if members.types().is_empty() => {
            format!("write `length({name}) {symbol} 0`")
        }
        _ => format!(
            "`{symbol}` converts nothing; give both sides one type, with a function such as `tostring` or `tolist`"
        ),
    };
    Some(with_declaration(Error::new(message).placed(&places[0]).with_hint(hint), subject))
}

/// A condition that is never a bool.
pub(super) fn condition(verdict: &Outline, place: &Place) -> Option<Error> {
    let name = quote(place.source(), place.span());
    let is_unconvertible =
        |text: &Value| text.deep_marks().is_empty() && text.convert(&Type::Bool).is_err();
    let (found, hint) = match &verdict.ty {
        Type::String if verdict.constant.as_ref().is_some_and(is_unconvertible) => (
            r#"a string other than "true" or "false""#,
            "write `true` or `false`, or compare it with `==`".into(),
        ),
        Type::Dynamic | Type::Bool | Type::String => return None,
        Type::Number => ("a number", format!("compare it, as in `{name} != 0`")),
        Type::Object(_) => ("an object", format!("compare it, as in `{name} != null`")),
        ty => (ty.noun(), format!("test its length, as in `length({name}) > 0`")),
    };
    let warning = Error::new(format!("this condition is never a bool: it is {found}"));
    Some(with_declaration(warning.placed(place).with_hint(hint), verdict))
}

/// An argument of `try` or `can` that always ends in `failure`.
pub(super) fn attempt(catcher: &str, failure: &Error) -> Error {
    let mut warning = Error::new(format!("this argument of `{catcher}` never succeeds: {failure}"));
    if let Some(place) = failure.place() {
        warning = warning.placed(&place);
    }
    for (place, label) in failure.related() {
        warning = warning.with_related(place.clone(), label.to_owned());
    }
    let remedy = match failure.related().next() {
        Some(_) => "remove this argument, or make the declared type allow it",
        None => "correct this argument, or remove it",
    };
    warning.with_hint(failure.hints().next().unwrap_or(remedy).to_owned())
}

pub(super) fn with_declaration(warning: Error, outline: &Outline) -> Error {
    match &outline.declared {
        Some(place) => warning.with_related(place.clone(), "its type is declared here"),
        None => warning,
    }
}
