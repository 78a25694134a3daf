//! `format` and `formatlist`.

mod number;
mod verb;

use super::catalogue::{Row, row};
use super::string::{graphemes, textual};
use crate::codec::{JsonStyle, write_json};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::dialect::Dialects;
use crate::function::{Call, DYNAMIC, Function, NULL, Raw, Rest, UNKNOWN};
use crate::value::{Refinement, Repr, Type, Value};
use verb::Verb;

pub(super) const ROWS: &[Row] = &[
    row("format(spec, values...)", Dialects::TYPED, || textual(Function::new(format))).doc(
        "Writes the values as the `%` verbs in the spec say.",
        r#"format("%s-%03d", "web", 7)"#,
    ),
    row("formatlist(spec, values...)", Dialects::TYPED, || {
        Function::new(formatlist).returning(Type::list(Type::String))
    })
    .doc(
        "Formats once for each element of the lists among the values.",
        r#"formatlist("%s:%d", ["a", "b"], 80)"#,
    ),
];

type Operand<'a> = Raw<'a, { NULL | UNKNOWN | DYNAMIC }>;

fn format(call: &Call, spec: &str, Rest(operands): Rest<Operand>) -> Result<Value> {
    if operands.iter().all(|operand| operand.is_known()) {
        let mut out = String::with_capacity(spec.len() + 32);
        render(call, spec, operands.len(), |index| operands[index].0, &mut out)?;
        return Ok(out.into());
    }
    Ok(unknown_text(call, spec.split_once('%').map_or("", |(literal, _)| literal)))
}

/// An unknown string that is certain to begin with `prefix`.
pub(super) fn unknown_text(call: &Call, prefix: &str) -> Value {
    call.unknown(Type::String, Refinement::starting_with(prefix))
}

fn formatlist(call: &Call, spec: &str, Rest(operands): Rest<Operand>) -> Result<Value> {
    let (mut length, mut waits) = (None, false);
    for (index, operand) in operands.iter().enumerate() {
        let own = match operand.as_collection() {
            Some(collection) if collection.kind.has_keys() => continue,
            Some(collection) => collection.has_known_length().then_some(collection.values().len()),
            None if !operand.is_unknown() => continue,
            None => match operand.ty() {
                Type::Tuple(members) => Some(members.types().len()),
                Type::Dynamic | Type::List(_) | Type::Set(_) => None,
                _ => continue,
            },
        };
        waits |= own.is_none() || operand.is_unknown();
        if own.is_some_and(|own| *length.get_or_insert(own) != own) {
            return Err(
                Error::new("the lists must all have the same length").in_argument(index + 1)
            );
        }
    }
    if waits {
        return Ok(Value::unknown_of(Type::list(Type::String)));
    }
    let (mut lines, mut line, mut bytes) = (Vec::new(), String::new(), 0);
    for position in 0..length.unwrap_or(1) {
        let operand = |index: usize| {
            operands[index].0.as_slice().map_or(operands[index].0, |list| &list[position])
        };
        call.budget.spend(operands.len() as u64 + spec.len() as u64 / 8)?;
        if (0..operands.len()).all(|index| operand(index).is_known()) {
            line.clear();
            render(call, spec, operands.len(), operand, &mut line)?;
            bytes += line.len() as u64;
            call.reserve(bytes)?;
            lines.push(line.as_str().into());
        } else {
            lines.push(unknown_text(call, ""));
        }
    }
    Ok(Value::list_of(Type::String, lines))
}

/// Writes `spec` with its verbs filled from `count` known operands.
fn render<'a>(
    call: &Call,
    mut spec: &str,
    count: usize,
    operand: impl Fn(usize) -> &'a Value,
    out: &mut String,
) -> Result<()> {
    let (mut next, mut used) = (0, 0);
    while let Some(percent) = spec.bytes().position(|byte| byte == b'%') {
        out.push_str(&spec[..percent]);
        spec = &spec[percent + 1..];
        if let Some(rest) = spec.strip_prefix('%') {
            out.push('%');
            spec = rest;
            continue;
        }
        let verb;
        (verb, spec) = Verb::parse(spec)?;
        let index = verb.argument.unwrap_or(next);
        if index >= count {
            return Err(Error::new("the spec has more verbs than there are values").in_argument(0));
        }
        (next, used) = (index + 1, used.max(index + 1));
        let places = verb.precision.filter(|_| !"sqvt".contains(verb.letter)).unwrap_or(0);
        call.limits()
            .check_text(out.len().saturating_add(verb.width).saturating_add(places) as u64)?;
        call.budget.spend(1 + places as u64 / 8)?;
        call.budget.spend_on(operand(index))?;
        write(call, &verb, operand(index), out).map_err(|error| error.in_argument(next))?;
    }
    if used < count {
        return Err(Error::new("no verb in the spec uses this value").in_argument(used + 1));
    }
    out.push_str(spec);
    Ok(())
}

fn write(call: &Call, verb: &Verb, value: &Value, out: &mut String) -> Result<()> {
    let profile = &call.profile().functions;
    let start = out.len();
    let converted = |ty: Type| match call.rules().convert(value, &ty)? {
        null if null.is_null() => Err(Error::from(ErrorKind::mismatch(ty.noun(), "null"))),
        converted => Ok(converted),
    };
    match (verb.letter, &value.0) {
        ('d' | 'b' | 'o' | 'x' | 'X', Repr::Number(number)) => {
            return number::integer(call, verb, number, out);
        }
        ('f' | 'e' | 'E' | 'g' | 'G', Repr::Number(number)) => {
            return number::float(call, verb, number, out);
        }
        ('d' | 'b' | 'o' | 'x' | 'X' | 'f' | 'e' | 'E' | 'g' | 'G', _) => {
            return write(call, verb, &converted(Type::Number)?, out);
        }
        ('t', _) => return converted(Type::Bool)?.to_text().map(|text| out.push_str(&text)),
        ('s' | 'q', Repr::String(text)) => {
            let most = verb.precision.filter(|&most| most > 0);
            let text =
                most.map_or(text.as_str(), |most| graphemes::split_at(text, most, profile).0);
            match verb.letter {
                's' => out.push_str(text),
                _ => write_json(out, &text.into(), JsonStyle::encoded(profile))?,
            }
        }
        ('s' | 'q', _) => return write(call, verb, &converted(Type::String)?, out),
        ('v', Repr::String(text)) if !verb.sharp => out.push_str(text),
        ('v', Repr::Number(number)) if !verb.sharp => {
            number::float(call, &Verb { letter: 'g', ..Verb::default() }, number, out)?;
        }
        ('v', _) => write_json(out, value, JsonStyle::encoded(profile))?,
        (letter, _) => {
            return Err(Error::new(format!("there is no verb `%{letter}`")).in_argument(0));
        }
    }
    if verb.width > 0 {
        let length = graphemes::count(&out[start..], profile);
        verb.pad(out, start, length, if verb.zero { '0' } else { ' ' });
    }
    Ok(())
}
