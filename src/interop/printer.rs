//! An hcl-edit expression as text that means what the tree means.
//!
//! hcl-edit's own printer does not promise that: it adds no parentheses to a tree that was built
//! by hand, and lets some `${` in text through unescaped.

use hcl_edit::expr::{Expression as Tree, ForExpr, FuncCall, ObjectKey, TraversalOperator};
use hcl_edit::template::{Directive, Element, Strip, Template};
use hcl_edit::{Decorated, Ident};

use crate::diagnostic::{Limit, Limits, Result, with_stack};
use crate::value::{write_string, write_text};

pub(super) fn print(tree: &Tree, limits: &Limits) -> Result<String> {
    let mut printer = Printer { out: String::new(), limits, depth: 0 };
    printer.expression(tree)?;
    Ok(printer.out)
}

struct Printer<'a> {
    out: String,
    limits: &'a Limits,
    depth: u64,
}

impl Printer<'_> {
    fn put(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self) -> Result<&mut Self>) -> Result<&mut Self> {
        self.depth += 1;
        self.limits.check(Limit::Nesting, self.depth)?;
        with_stack(|| write(self).map(drop))?;
        self.depth -= 1;
        Ok(self)
    }

    fn expression(&mut self, tree: &Tree) -> Result<&mut Self> {
        self.nested(|printer| printer.node(tree))
    }

    fn operand(&mut self, tree: &Tree) -> Result<&mut Self> {
        match tree {
            Tree::BinaryOp(_) | Tree::Conditional(_) => self.parenthesized(tree),
            _ => self.expression(tree),
        }
    }

    fn parenthesized(&mut self, tree: &Tree) -> Result<&mut Self> {
        Ok(self.put("(").expression(tree)?.put(")"))
    }

    fn node(&mut self, tree: &Tree) -> Result<&mut Self> {
        Ok(match tree {
            Tree::Null(_) => self.put("null"),
            Tree::Bool(value) => self.put(&value.value().to_string()),
            // The spelling has the digits that hcl-edit's 64 bits lose.
            Tree::Number(number) => match number.as_repr() {
                Some(spelling) => self.put(spelling),
                None => self.put(&number.value().to_string()),
            },
            Tree::String(text) => self.string(text),
            Tree::Variable(name) => self.put(name.as_str()),
            Tree::Parenthesis(inner) => self.parenthesized(inner.inner())?,
            Tree::Array(items) => self.put("[").list(items.iter())?.put("]"),
            Tree::Object(entries) => {
                self.put("{");
                for (key, value) in entries {
                    match key {
                        ObjectKey::Ident(name) => self.string(name.as_str()),
                        ObjectKey::Expression(key) => self.operand(key)?,
                    };
                    self.put(" = ").expression(value.expr())?.put(", ");
                }
                self.put("}")
            }
            Tree::StringTemplate(parts) => self.put("\"").template(parts)?.put("\""),
            Tree::HeredocTemplate(heredoc) => self.put("\"").template(&heredoc.template)?.put("\""),
            Tree::UnaryOp(unary) => self.put(unary.operator.as_str()).operand(&unary.expr)?,
            Tree::BinaryOp(binary) => {
                self.operand(&binary.lhs_expr)?.put(" ").put(binary.operator.as_str());
                self.put(" ").operand(&binary.rhs_expr)?
            }
            Tree::Conditional(choice) => {
                self.operand(&choice.cond_expr)?.put(" ? ").operand(&choice.true_expr)?;
                self.put(" : ").operand(&choice.false_expr)?
            }
            Tree::FuncCall(call) => self.call(call)?,
            Tree::ForExpr(spec) => self.for_expression(spec)?,
            Tree::Traversal(traversal) => {
                match &traversal.expr {
                    target @ (Tree::Variable(_) | Tree::FuncCall(_)) => self.expression(target)?,
                    target => self.parenthesized(target)?,
                };
                traversal.operators.iter().try_fold(self, |printer, step| printer.step(step))?
            }
        })
    }

    fn string(&mut self, text: &str) -> &mut Self {
        write_string(&mut self.out, text);
        self
    }

    fn list<'t>(&mut self, items: impl Iterator<Item = &'t Tree>) -> Result<&mut Self> {
        items.enumerate().try_fold(self, |printer, (index, item)| {
            printer.put(if index == 0 { "" } else { ", " }).expression(item)
        })
    }

    fn call(&mut self, call: &FuncCall) -> Result<&mut Self> {
        for namespace in &call.name.namespace {
            self.put(namespace.as_str()).put("::");
        }
        self.put(call.name.name.as_str()).put("(").list(call.args.iter())?;
        Ok(self.put(if call.args.expand_final() { " ...)" } else { ")" }))
    }

    fn step(&mut self, step: &TraversalOperator) -> Result<&mut Self> {
        Ok(match step {
            TraversalOperator::AttrSplat(_) => self.put(".*"),
            TraversalOperator::FullSplat(_) => self.put("[*]"),
            TraversalOperator::GetAttr(name) => self.put(".").put(name.as_str()),
            TraversalOperator::Index(key) => self.put("[").expression(key)?.put("]"),
            TraversalOperator::LegacyIndex(index) => self.put(&format!(".{} ", index.value())),
        })
    }

    fn loop_head(
        &mut self,
        key: Option<&Decorated<Ident>>,
        value: &Ident,
        collection: &Tree,
    ) -> Result<&mut Self> {
        self.put("for ");
        if let Some(key) = key {
            self.put(key.as_str()).put(", ");
        }
        self.put(value.as_str()).put(" in ").operand(collection)
    }

    fn for_expression(&mut self, spec: &ForExpr) -> Result<&mut Self> {
        let (open, close) = if spec.key_expr.is_some() { ("{", "}") } else { ("[", "]") };
        let head = &spec.intro;
        self.put(open).loop_head(head.key_var.as_ref(), &head.value_var, &head.collection_expr)?;
        self.put(" : ");
        if let Some(key) = &spec.key_expr {
            self.expression(key)?.put(" => ");
        }
        self.expression(&spec.value_expr)?.put(if spec.grouping { " ..." } else { "" });
        if let Some(filter) = &spec.cond {
            self.put(" if ").expression(&filter.expr)?;
        }
        Ok(self.put(close))
    }

    fn template(&mut self, template: &Template) -> Result<&mut Self> {
        template.iter().try_fold(self, |printer, element| match element {
            Element::Literal(text) => {
                // A last `$` or `%` would join what follows.
                let kept = text.trim_end_matches(['$', '%']);
                write_text(&mut printer.out, kept);
                let escaped = |sign| if sign == '$' { "\\u0024" } else { "\\u0025" };
                Ok(text[kept.len()..].chars().map(escaped).fold(printer, Self::put))
            }
            Element::Interpolation(part) => {
                Ok(printer.open("${", part.strip).expression(&part.expr)?.close(part.strip))
            }
            Element::Directive(directive) => printer.nested(|printer| printer.directive(directive)),
        })
    }

    fn directive(&mut self, directive: &Directive) -> Result<&mut Self> {
        Ok(match directive {
            Directive::If(choice) => {
                let head = &choice.if_expr;
                self.open("%{", head.strip).put("if ").expression(&head.cond_expr)?;
                self.close(head.strip).template(&head.template)?;
                if let Some(other) = &choice.else_expr {
                    self.keyword("else", other.strip).template(&other.template)?;
                }
                self.keyword("endif", choice.endif_expr.strip)
            }
            Directive::For(spec) => {
                let head = &spec.for_expr;
                self.open("%{", head.strip);
                self.loop_head(head.key_var.as_ref(), &head.value_var, &head.collection_expr)?;
                self.close(head.strip).template(&head.template)?;
                self.keyword("endfor", spec.endfor_expr.strip)
            }
        })
    }

    fn keyword(&mut self, keyword: &str, strip: Strip) -> &mut Self {
        self.open("%{", strip).put(keyword).close(strip)
    }

    fn open(&mut self, marker: &str, strip: Strip) -> &mut Self {
        self.put(marker).put(if strip.strip_start() { "~" } else { "" })
    }

    fn close(&mut self, strip: Strip) -> &mut Self {
        self.put(if strip.strip_end() { "~}" } else { "}" })
    }
}
