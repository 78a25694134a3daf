//! Replaces the expressions of a document with their values, and leaves every other byte alone.
//!
//! It splices text at the spans of our own parser, since hcl-edit refuses some valid files.

use super::literal::Layout;
use crate::diagnostic::{Class, Error, ErrorKind, Limit, Result, Source, Span, with_stack};
use crate::engine::Engine;
use crate::eval::{Run, Scope};
use crate::function::Budget;
use crate::syntax::ast::{Ast, Attribute, Block, Body, Expr, NodeId, NodeKind};
use crate::syntax::{parse_body, parse_expression, parse_expression_at};
use crate::value::write_string;
use crate::value::{Type, Value};

impl Engine {
    /// The text of a document with each expression whose value is known replaced by that value.
    ///
    /// Comments and layout stay, and so does whatever is unknown, sensitive or fails. Terraform's
    /// type constraints, meta-arguments and checks are left as written. For a file of a module,
    /// use [`Configuration::fold`](crate::Configuration::fold).
    ///
    /// Fails on a syntax error or a limit, and on an engine that has the system clock or randomness.
    ///
    /// ```
    /// use hcl_eval::{Engine, Source, Vars};
    ///
    /// let source = Source::new("job.hcl", "ports = [base + 1, later] # public\n");
    /// let folded = Engine::default().fold(source, &Vars::new().set("base", 8000))?;
    /// assert_eq!(folded, "ports = [8001, later] # public\n");
    /// # Ok::<(), hcl_eval::Error>(())
    /// ```
    pub fn fold(&self, source: Source, scope: &dyn Scope) -> Result<String> {
        self.require_native_syntax()?;
        if !self.0.host.is_repeatable() {
            let message = "folding with the system clock or randomness would freeze their values";
            return Err(ErrorKind::Input(message.into()).into());
        }
        let (ast, body) = parse_body(source, self.dialect().profile(), &self.0.limits)?;
        let budget = Budget::new(&self.0.limits);
        let run = Run::new(&self.0, &budget);
        let mut folder = Folder { run, scope, ast: &ast, iterators: Vec::new(), edits: Vec::new() };
        folder.body(&body, Inside::File)?;
        folder.splice()
    }
}

/// What the names in a body mean to Terraform.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inside {
    File,
    /// Locals, and anything else whose values keep their own types.
    Values,
    /// An output, a module call, or a resource that takes values of any type.
    Call,
    Resource,
    /// A block that a provider defines, whose schema converts each value.
    Nested,
    Dynamic,
    Provisioner,
}

struct Folder<'a> {
    run: Run<'a>,
    scope: &'a dyn Scope,
    ast: &'a Ast,
    /// The iterators of the enclosing `dynamic` blocks, which hide the scope's names.
    iterators: Vec<&'a str>,
    edits: Vec<(Span, Replacement)>,
}

enum Replacement {
    Key(Value),
    Value { value: Value, typed: bool },
}

impl<'a> Folder<'a> {
    fn body(&mut self, body: &Body, inside: Inside) -> Result<()> {
        for attribute in &body.attributes {
            let name = self.ast.name(attribute.name);
            let typed = match (inside, name) {
                (Inside::Call | Inside::Resource, "depends_on" | "provider" | "providers")
                | (Inside::Provisioner, "when" | "on_failure") => continue,
                (Inside::Dynamic, _) => continue,
                (Inside::Resource, "for_each") => true,
                (Inside::Resource | Inside::Nested | Inside::Provisioner, _) => false,
                (Inside::File | Inside::Values | Inside::Call, _) => true,
            };
            self.node(attribute.value.root, typed)?;
        }
        body.blocks.iter().try_for_each(|block| with_stack(|| self.block(block, inside)))
    }

    fn block(&mut self, block: &Block, outer: Inside) -> Result<()> {
        let label = block.labels.first().map_or("", |&label| self.ast.name(label));
        let inside = match (outer, self.ast.name(block.kind)) {
            (Inside::File, "terraform" | "variable" | "check" | "moved" | "import" | "removed")
            | (Inside::Call | Inside::Resource, "lifecycle" | "precondition") => return Ok(()),
            (Inside::File, "output") if self.is_declared_secret(block) => return Ok(()),
            (Inside::File, "output" | "module") => Inside::Call,
            (Inside::File, "resource") if label == "terraform_data" => Inside::Call,
            (Inside::File, "resource" | "data" | "ephemeral" | "action" | "provider") => {
                Inside::Resource
            }
            (Inside::Call | Inside::Resource, "provisioner") => Inside::Provisioner,
            (_, "dynamic") => return self.dynamic(block, label),
            (Inside::File | Inside::Values, _) => Inside::Values,
            _ => Inside::Nested,
        };
        self.body(&block.body, inside)
    }

    fn dynamic(&mut self, block: &Block, label: &'a str) -> Result<()> {
        if let Some(collection) = self.attribute(block, "for_each") {
            self.node(collection.value.root, true)?;
        }
        let named = self.attribute(block, "iterator").and_then(|iterator| {
            self.ast.references(iterator.value.references).first().map(|site| site.root)
        });
        self.iterators.push(named.map_or(label, |name| self.ast.name(name)));
        self.body(&block.body, Inside::Dynamic)?;
        self.iterators.pop();
        Ok(())
    }

    fn attribute<'b>(&self, block: &'b Block, name: &str) -> Option<&'b Attribute> {
        block.body.attributes.iter().find(|attribute| self.ast.name(attribute.name) == name)
    }

    fn is_declared_secret(&self, output: &Block) -> bool {
        let mut flags = ["sensitive", "ephemeral"].iter().filter_map(|n| self.attribute(output, n));
        flags.any(|flag| {
            let written = &self.ast.node(flag.value.root).kind;
            !matches!(written, NodeKind::Literal(value) if value.as_bool() == Some(false))
        })
    }

    /// Folds tuples and objects part by part, so that the comments inside them stay.
    fn node(&mut self, id: NodeId, typed: bool) -> Result<()> {
        let (ast, span) = (self.ast, self.ast.node(id).span);
        match ast.node(id).kind {
            NodeKind::Tuple(items) => {
                for &item in ast.children(items) {
                    with_stack(|| self.node(item, typed))?;
                }
            }
            NodeKind::Object(pairs) => {
                for &[key, value] in ast.children(pairs).as_chunks().0 {
                    let text = self.value(key)?.and_then(|key| key.convert(&Type::String).ok());
                    let edit = |text| (ast.node(key).span, Replacement::Key(text));
                    self.edits.extend(text.filter(|text| !text.is_null()).map(edit));
                    with_stack(|| self.node(value, typed))?;
                }
            }
            _ => {
                let value = self.value(id)?;
                self.edits.extend(value.map(|value| (span, Replacement::Value { value, typed })));
            }
        }
        Ok(())
    }

    /// The value of a node, if it may be written in place of the node and is not there already.
    fn value(&self, id: NodeId) -> Result<Option<Value>> {
        let is_text = |part: &NodeId| matches!(self.ast.node(*part).kind, NodeKind::Literal(_));
        match self.ast.node(id).kind {
            NodeKind::Literal(_) | NodeKind::AmbiguousKey(_) => return Ok(None),
            NodeKind::Template(parts) if self.ast.children(parts).iter().all(is_text) => {
                return Ok(None);
            }
            _ => {}
        }
        let environment = self.run.environment;
        // Parsed alone, it has only its own references, so a sibling's cannot make it fail.
        let (source, span) = (self.ast.source.clone(), self.ast.node(id).span);
        let (ast, expr) =
            parse_expression_at(source, span, environment.dialect.profile(), &environment.limits)?;
        if ast
            .references(expr.references)
            .iter()
            .any(|r| self.iterators.contains(&ast.name(r.root)))
        {
            return Ok(None);
        }
        let value = self.evaluate(&ast, expr)?;
        Ok(value.filter(|value| value.is_known() && value.deep_marks().is_empty()))
    }

    fn evaluate(&self, ast: &Ast, expr: Expr) -> Result<Option<Value>> {
        unless_it_fails(self.run.evaluate(ast, expr, self.scope))
    }

    fn splice(mut self) -> Result<String> {
        let (text, limits) = (self.ast.source.text(), &self.run.environment.limits);
        let newline = if text.split('\n').next().is_some_and(|line| line.ends_with('\r')) {
            "\r\n"
        } else {
            "\n"
        };
        let (mut out, mut copied, mut indent) = (String::with_capacity(text.len()), 0, "");
        self.edits.sort_by_key(|(span, _)| *span);
        for (span, replacement) in &self.edits {
            let before = &text[copied..span.start as usize];
            if let Some((_, line)) = before.rsplit_once('\n') {
                indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
            }
            out.push_str(before);
            let mut literal = String::new();
            let is_faithful = match replacement {
                Replacement::Key(key) => {
                    write_string(&mut literal, key.as_str().unwrap_or_default());
                    true
                }
                &Replacement::Value { ref value, typed } => {
                    self.run.budget.spend_on(value)?;
                    Layout { typed, indent, newline, limits }.write(&mut literal, value, 0)?;
                    self.reads_back(&literal, value, typed)?
                }
            };
            self.run.budget.spend(literal.len() as u64 / 4)?;
            out.push_str(if is_faithful { &literal } else { &text[span.range()] });
            limits.check(Limit::ValueSize, out.len() as u64)?;
            copied = span.end as usize;
        }
        Ok(out + &text[copied..])
    }

    /// No literal gives an infinity, nor some collections that hold null.
    fn reads_back(&self, literal: &str, value: &Value, typed: bool) -> Result<bool> {
        let environment = self.run.environment;
        let source = Source::new("<folded value>", literal);
        let parsed = parse_expression(source, environment.dialect.profile(), &environment.limits);
        let Some((ast, expr)) = unless_it_fails(parsed)? else { return Ok(false) };
        Ok(self.evaluate(&ast, expr)?.is_some_and(|reread| {
            reread.to_json_text() == value.to_json_text()
                && (!typed || value.ty().conforms_to(&reread.ty()))
        }))
    }
}

fn unless_it_fails<T>(result: Result<T>) -> Result<Option<T>> {
    let is_limit = |error: &Error| error.class() == Class::Limit;
    result.map(Some).or_else(|error| if is_limit(&error) { Err(error) } else { Ok(None) })
}
