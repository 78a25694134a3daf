//! Variables and outputs before 0.12, where every value is a string, a list or a map.

use super::block::Block;
use super::declare::Declarer;
use super::{Formula, Variable, misconfigured};
use crate::diagnostic::{Error, Place, Result, Source, with_stack};
use crate::eval::Run;
use crate::syntax::ast::{Ast, NodeId, NodeKind};
use crate::syntax::parse_template;
use crate::value::legacy::Sort;
use crate::value::{Type, Value};

/// A name may start with a digit, but is ASCII.
pub(super) fn is_name(label: &str) -> bool {
    let allowed = |next: char| next.is_ascii_alphanumeric() || matches!(next, '_' | '-');
    !label.is_empty() && !label.starts_with('-') && label.chars().all(allowed)
}

impl Declarer<'_> {
    /// A variable with no `type` takes that of its default, or else is a string.
    pub(super) fn read_legacy_variable(&mut self, mut block: Block) -> Result<Variable> {
        block.take("description");
        let marks = self.refused_marks(&block);
        let declared = block.take("type").map(|ty| read_sort(&ty)).transpose()?;
        let default =
            block.take("default").map(|default| self.read_default(&default)).transpose()?;
        self.errors.extend(block.leftovers(&["type", "default", "description"]));
        let given = default.as_ref().map(|(value, _)| Sort::of(value));
        let sort = declared.or(given).unwrap_or(Sort::Text);
        if let Some((given, (_, place))) =
            given.filter(|&given| given != sort).zip(default.as_ref())
        {
            let note = format!("this is the default of `var.{}`", block.labels[0]);
            return Err(sort.mismatch(given).placed(place).with_note(note));
        }
        let ty = match sort {
            Sort::List => Type::list(Type::Dynamic),
            Sort::Map => Type::map(Type::Dynamic),
            _ => Type::String,
        };
        Ok(Variable {
            constraint: ty.into(),
            legacy_sort: Some(sort),
            parses_text: sort != Sort::Text,
            default: default.map(|(value, place)| (value.with_marks(marks), place)),
            nullable: true,
            is_early: false,
            marks,
            rules: Vec::new(),
        })
    }

    fn read_default(&self, default: &Formula) -> Result<(Value, Place)> {
        let mut pending = vec![default.expr.root];
        while let Some(id) = pending.pop() {
            if let NodeKind::Literal(literal) = &default.ast.node(id).kind
                && literal.as_str().is_some_and(|text| interpolates(text, self.run))
            {
                return Err(misconfigured(
                    "a default cannot hold an interpolation",
                    &default.ast.place(id),
                ));
            }
            default.ast.for_each_child(id, |child| pending.push(child));
        }
        Ok((default.constant(self.run)?.spelled_out(), default.place()))
    }
}

/// Text that does not parse as a template counts as plain.
fn interpolates(text: &str, run: Run<'_>) -> bool {
    let (profile, limits) = (run.environment.dialect.profile(), &run.environment.limits);
    text.contains("${")
        && parse_template(Source::new("", text), profile, limits)
            .is_ok_and(|(ast, expr)| !matches!(ast.node(expr.root).kind, NodeKind::Literal(_)))
}

fn read_sort(ty: &Formula) -> Result<Sort> {
    match ty.keyword() {
        Some("string") => Ok(Sort::Text),
        Some("list") => Ok(Sort::List),
        Some("map") => Ok(Sort::Map),
        _ => Err(misconfigured(
            r#"in this dialect a type is "string", "list" or "map""#,
            &ty.place(),
        )),
    }
}

/// What a variable of this sort is when it is given `value`. Nothing is converted to another sort.
pub(super) fn accept(value: &Value, sort: Sort) -> Result<Value> {
    let value = match value.as_slice() {
        Some([only]) if sort == Sort::Map && Sort::of(only) == Sort::Map => only,
        _ => value,
    };
    match Sort::of(value.bare()) {
        given if given == sort || value.is_unknown() => Ok(value.spelled_out()),
        given => Err(sort.mismatch(given)),
    }
}

/// What an output with this formula and value stores.
pub(crate) fn output(formula: &Formula, value: Value, is_root: bool) -> Result<Value> {
    if value.as_bool().is_some() || value.as_number().is_some() {
        let error = Error::new("in this dialect an output is a string, a list or a map");
        return Err(error.placed(&formula.place()).with_hint("put it in quotes"));
    }
    Ok(if is_root {
        as_written(&formula.ast, formula.expr.root, &value)
    } else {
        value.spelled_out()
    })
}

/// A map written inside a map is a block, and an output shows it as a list of that one block.
fn as_written(ast: &Ast, id: NodeId, value: &Value) -> Value {
    let inner = |id, part: &Value| with_stack(|| as_written(ast, id, part));
    match (&ast.node(id).kind, value.as_collection()) {
        (&NodeKind::Object(pairs), Some(map)) => {
            let written = ast.children(pairs).chunks_exact(2).filter_map(|pair| {
                let NodeKind::Literal(key) = &ast.node(pair[0]).kind else { return None };
                let part = inner(pair[1], map.get(key.as_str()?)?);
                let is_block = matches!(ast.node(pair[1]).kind, NodeKind::Object(_));
                Some((key.as_str()?.into(), if is_block { Value::tuple([part]) } else { part }))
            });
            let computed = map.entries().map(|(key, part)| (key.clone(), part.clone()));
            Value::object_of(computed.chain(written).collect())
        }
        (&(NodeKind::Spliced(items) | NodeKind::Tuple(items)), Some(list))
            if items.range().len() == list.values().len() =>
        {
            Value::tuple(
                ast.children(items).iter().zip(list.values()).map(|(&id, part)| inner(id, part)),
            )
        }
        _ => value.clone(),
    }
}
