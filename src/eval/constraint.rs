//! Reads an expression such as `list(object({ port = optional(number, 80) }))` as a type constraint.

use super::Run;
use crate::diagnostic::{Error, ErrorKind, Result, with_stack};
use crate::syntax::ast::{Ast, Expr, NodeId, NodeKind};
use crate::syntax::is_identifier;
use crate::value::{Constraint, Defaults, Keys, Kind, Type, Value};

pub(crate) fn read_constraint(run: Run<'_>, ast: &Ast, expr: Expr) -> Result<Constraint> {
    Reader { run, ast, expr }.read(expr.root).map_err(|error| error.in_source(&ast.source))
}

struct Reader<'a> {
    run: Run<'a>,
    ast: &'a Ast,
    expr: Expr,
}

impl Reader<'_> {
    fn read(&self, id: NodeId) -> Result<Constraint> {
        with_stack(|| self.read_node(id)).map_err(|error| error.at(self.ast.node(id).span))
    }

    fn read_node(&self, id: NodeId) -> Result<Constraint> {
        let Some((name, arguments)) = self.as_call(id) else {
            return self.read_keyword(id).map(Constraint::from);
        };
        let kind = match (name, arguments) {
            ("list", [_]) => Kind::List,
            ("set", [_]) => Kind::Set,
            ("map", [_]) => Kind::Map,
            ("tuple", &[elements]) => return self.read_tuple(elements),
            ("object", &[attributes]) => return self.read_object(attributes),
            ("list" | "set" | "map" | "tuple" | "object", _) => {
                return Err(Error::new(format!("`{name}` takes one argument")));
            }
            ("optional", _) => {
                return Err(Error::new("`optional` is only for an attribute of an object type"));
            }
            _ => return Err(not_a_type(name)),
        };
        let Constraint { ty, defaults } = self.read(arguments[0])?;
        Ok(Constraint {
            ty: Type::collection(kind, ty),
            defaults: defaults.map(|inner| Defaults::Elements(inner.into())),
        })
    }

    fn as_call(&self, id: NodeId) -> Option<(&str, &[NodeId])> {
        let NodeKind::Call { name, arguments, .. } = self.ast.node(id).kind else { return None };
        Some((self.ast.name(name), self.ast.children(arguments)))
    }

    fn read_keyword(&self, id: NodeId) -> Result<Type> {
        let site = match self.ast.node(id).kind {
            NodeKind::Reference(index) => {
                Some(self.ast.reference(index)).filter(|site| site.steps.range().is_empty())
            }
            _ => None,
        };
        match site.map(|site| self.ast.name(site.root)) {
            Some("string") => Ok(Type::String),
            Some("number") => Ok(Type::Number),
            Some("bool") => Ok(Type::Bool),
            Some("any") => Ok(Type::Dynamic),
            Some(name @ ("list" | "set" | "map" | "tuple" | "object")) => {
                Err(Error::new(format!("`{name}` needs an argument that says what it holds")))
            }
            Some(name) => Err(not_a_type(name)),
            None => Err(Error::new(
                "expected a type such as `string` or `list(number)`, without quotes",
            )),
        }
    }

    fn read_tuple(&self, id: NodeId) -> Result<Constraint> {
        let NodeKind::Tuple(elements) = self.ast.node(id).kind else {
            return Err(Error::new("`tuple` takes a list of types, such as `[string, number]`"));
        };
        let elements = self.ast.children(elements).iter().map(|&element| self.read(element));
        let (types, defaults): (_, Vec<_>) =
            elements.map(|read| read.map(|it| (it.ty, it.defaults))).collect::<Result<_>>()?;
        let has_defaults = defaults.iter().any(Option::is_some);
        Ok(Constraint {
            ty: Type::structure(None, types),
            defaults: has_defaults.then_some(Defaults::Tuple(defaults)),
        })
    }

    fn read_object(&self, id: NodeId) -> Result<Constraint> {
        let NodeKind::Object(pairs) = self.ast.node(id).kind else {
            return Err(Error::new(
                "`object` takes the type of each attribute, such as `{ name = string }`",
            ));
        };
        let mut attributes = Vec::new();
        for &[key, value] in self.ast.children(pairs).as_chunks().0 {
            attributes.push((self.attribute_name(key)?.into(), self.read_attribute(value)?));
        }
        let count = attributes.len();
        let (keys, attributes) = Keys::split(attributes);
        if keys.len() < count && self.run.rules().0.optional_attributes {
            return Err(Error::new("an object type names each attribute once"));
        }
        let (types, defaults): (_, Vec<_>) = attributes
            .into_iter()
            .map(|(stand_in, it): (_, Constraint)| (it.ty, (stand_in, it.defaults)))
            .collect();
        let has_defaults =
            defaults.iter().any(|(stand_in, inner)| stand_in.is_some() || inner.is_some());
        Ok(Constraint {
            ty: Type::structure(Some(keys), types),
            defaults: has_defaults.then_some(Defaults::Object(defaults)),
        })
    }

    fn attribute_name(&self, id: NodeId) -> Result<&str> {
        let node = self.ast.node(id);
        let is_quoted = self.ast.source.text()[node.span.start as usize..].starts_with('"');
        match &node.kind {
            NodeKind::Literal(name) if !is_quoted => {
                name.as_str().filter(|name| is_identifier(name))
            }
            _ => None,
        }
        .ok_or_else(|| {
            Error::new("an attribute of an object type is a plain name, without quotes")
                .at(node.span)
        })
    }

    /// An attribute's stand-in, if it is optional, and its type.
    fn read_attribute(&self, id: NodeId) -> Result<(Option<Value>, Constraint)> {
        let Some(("optional", arguments)) = self.as_call(id) else {
            return Ok((None, self.read(id)?));
        };
        let refusal = match arguments {
            _ if !self.run.rules().0.optional_attributes => {
                "this dialect has no optional attributes"
            }
            [] | [_, _, _, ..] => "`optional` takes a type, and perhaps a default",
            [ty, default @ ..] => {
                let constraint = self.read(*ty)?;
                let default = default.first().map_or(Ok(Value::NULL), |&default| {
                    self.run.constant(self.ast, self.expr, default)
                })?;
                let stand_in = constraint
                    .apply(&default, self.run.rules())
                    .map_err(|error| error.at(self.ast.node(id).span))?;
                self.run.budget.spend(stand_in.weight() / 4)?;
                return Ok((Some(stand_in), constraint));
            }
        };
        Err(Error::new(refusal).at(self.ast.node(id).span))
    }
}

fn not_a_type(name: &str) -> Error {
    let names = ["string", "number", "bool", "any", "list", "set", "map", "tuple", "object"];
    Error::new(format!("`{name}` is not a type")).suggesting(name, names)
}

impl Run<'_> {
    /// Evaluates the part `id` of `expr` where neither references nor functions are available.
    pub fn constant(self, ast: &Ast, expr: Expr, id: NodeId) -> Result<Value> {
        let mut pending = vec![id];
        while let Some(next) = pending.pop() {
            let what = match ast.node(next).kind {
                NodeKind::Reference(_) => "a reference",
                NodeKind::Call { .. } => "a function call",
                _ => {
                    ast.for_each_child(next, |child| pending.push(child));
                    continue;
                }
            };
            let message = format!("{what} is not allowed here: the value must be a constant");
            return Err(Error::from(ErrorKind::Invalid(message.into())).placed(&ast.place(next)));
        }
        self.evaluate(ast, expr.part_without_references(id), &())
    }
}
