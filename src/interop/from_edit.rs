//! Evaluates what a tool has parsed with hcl-edit.
//!
//! Its tree becomes ours by way of text, so that there is one grammar and one evaluator.

use std::collections::BTreeMap;

use hcl_edit::Span as _;
use hcl_edit::expr::Expression as Tree;
use hcl_edit::structure::{Block, Body, Structure};

use super::printer::print;
use crate::diagnostic::{Error, ErrorKind, Limit, Result, Source, Span, with_stack};
use crate::engine::{Engine, Expression};
use crate::eval::{Run, Scope};
use crate::function::Budget;
use crate::syntax::{parse_expression, parse_expression_at};
use crate::value::Value;

impl Engine {
    /// Compiles an expression that hcl-edit parsed, or that you built or changed.
    ///
    /// Given the `source` that it was parsed from, errors point there, at hcl-edit's own offsets.
    /// Without one, or once the expression is changed, they point into a printed copy of it.
    ///
    /// ```
    /// use hcl_eval::{Engine, Source, edit};
    ///
    /// let source = Source::new("main.tf", "name = \"web\"\nport = 80 + true\n");
    /// let body = edit::parser::parse_body(source.text())?;
    /// let port = &body.get_attribute("port").unwrap().value;
    /// let error = Engine::default().compile_edit(port, Some(&source))?.eval(&()).unwrap_err();
    /// assert_eq!(error.place().unwrap().to_string(), "main.tf:2:13");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn compile_edit(&self, tree: &Tree, source: Option<&Source>) -> Result<Expression> {
        self.require_native_syntax()?;
        let (profile, limits) = (self.dialect().profile(), &self.0.limits);
        let (ast, expr) = match source.and_then(|source| Some((source, spelling(tree, source)?))) {
            Some((source, span)) => parse_expression_at(source.clone(), span, profile, limits)?,
            None => parse_expression(Source::expression(print(tree, limits)?), profile, limits)?,
        };
        Ok(Expression { engine: self.clone(), ast, expr })
    }

    /// Evaluates every attribute of an hcl-edit body, as [`Engine::compile_edit`] reads each.
    ///
    /// The result is an object. Blocks stand under their kind and then each of their labels, as a
    /// tuple of objects. No name has a meaning of its own: for Terraform's, load a module.
    ///
    /// ```
    /// use hcl_eval::{Engine, edit};
    ///
    /// let body = edit::parser::parse_body("size = 2 * 4\nport \"http\" { to = 80 }\n")?;
    /// let value = Engine::default().eval_edit_body(&body, None, &())?;
    /// assert_eq!(value.to_json_text(), r#"{"port":{"http":[{"to":80}]},"size":8}"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn eval_edit_body(
        &self,
        body: &Body,
        source: Option<&Source>,
        scope: &dyn Scope,
    ) -> Result<Value> {
        let budget = Budget::new(&self.0.limits);
        BodyReader { engine: self, run: Run::new(&self.0, &budget), source, scope }.body(body, 0)
    }

    pub(super) fn require_native_syntax(&self) -> Result<()> {
        if !self.dialect().profile().syntax.interpolation_language {
            return Ok(());
        }
        let message = format!("this needs the syntax of 0.12 or later, not {}", self.dialect());
        Err(ErrorKind::Input(message.into()).into())
    }
}

/// Where `source` spells `tree`. A tree keeps its span when it is changed, so that is checked.
fn spelling(tree: &Tree, source: &Source) -> Option<Span> {
    let range = tree.span()?;
    let enclosed = format!("({}\n)", source.text().get(range.clone())?);
    let reread = with_stack(|| hcl_edit::parser::parse_expr(&enclosed)).ok()?;
    (reread.as_parenthesis()?.inner() == tree).then(|| range.into())
}

struct BodyReader<'a> {
    engine: &'a Engine,
    run: Run<'a>,
    source: Option<&'a Source>,
    scope: &'a dyn Scope,
}

/// What stands under one name of a body, or under one label.
enum Member<'a> {
    Attribute(Value),
    Blocks(Vec<Value>),
    Labelled(Members<'a>),
}

type Members<'a> = BTreeMap<&'a str, Member<'a>>;

impl BodyReader<'_> {
    fn body(&self, body: &Body, depth: u64) -> Result<Value> {
        let mut members = Members::new();
        for structure in body {
            let fits = match structure {
                Structure::Attribute(attribute) => {
                    let compiled = self.engine.compile_edit(&attribute.value, self.source)?;
                    let value = self.run.evaluate(&compiled.ast, compiled.expr, self.scope)?;
                    members.insert(attribute.key.as_str(), Member::Attribute(value)).is_none()
                }
                Structure::Block(block) => {
                    let depth = depth + 2 + block.labels.len() as u64;
                    self.run.environment.limits.check(Limit::Nesting, depth)?;
                    let value = with_stack(|| self.body(&block.body, depth))?;
                    siblings(&mut members, block).map(|blocks| blocks.push(value)).is_some()
                }
            };
            if !fits {
                return Err(self.clash(structure));
            }
        }
        object(members).within(&self.run.environment.limits)
    }

    fn clash(&self, structure: &Structure) -> Error {
        let name = match structure {
            Structure::Attribute(attribute) => &attribute.key,
            Structure::Block(block) => &block.ident,
        };
        let message = format!(
            "`{}` is already an attribute, or a block with another number of labels",
            name.as_str()
        );
        let error = Error::from(ErrorKind::Configuration(message.into()));
        match self.source.zip(name.span()) {
            Some((source, range)) if source.text().get(range.clone()) == Some(name.as_str()) => {
                error.placed(&source.place(range.into()))
            }
            _ => error,
        }
    }
}

/// The earlier blocks with the kind and labels of `block`, unless something else stands there.
fn siblings<'m, 'a>(
    mut members: &'m mut Members<'a>,
    block: &'a Block,
) -> Option<&'m mut Vec<Value>> {
    let mut name = block.ident.as_str();
    for label in &block.labels {
        match members.entry(name).or_insert(Member::Labelled(Members::new())) {
            Member::Labelled(inner) => (members, name) = (inner, label.as_str()),
            _ => return None,
        }
    }
    match members.entry(name).or_insert(Member::Blocks(Vec::new())) {
        Member::Blocks(blocks) => Some(blocks),
        _ => None,
    }
}

fn object(members: Members<'_>) -> Value {
    Value::object(members.into_iter().map(|(name, member)| match member {
        Member::Attribute(value) => (name, value),
        Member::Blocks(blocks) => (name, Value::tuple(blocks)),
        Member::Labelled(inner) => (name, object(inner)),
    }))
}
