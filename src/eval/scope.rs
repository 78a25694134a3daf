//! Where the names in an expression get their values.

use std::fmt;

use super::Provenance;
use crate::diagnostic::{Error, ErrorKind, Place, Result};
use crate::function::Budget;
use crate::syntax::ast::{Ast, NodeKind, ReferenceSite, Step, StepKind};
use crate::value::Value;

/// Answers the references in an expression. The root names are yours to choose.
///
/// ```
/// use hcl_eval::{Declaration, Engine, Reference, Result, Scope, Value};
///
/// struct Hosts;
///
/// impl Scope for Hosts {
///     fn declare(&self, reference: &Reference<'_>) -> Result<Declaration<'_>> {
///         match (reference.root(), reference.name(1)) {
///             ("host", Some(_)) => Ok(Declaration::OnDemand { names: 2 }),
///             _ => Err(reference.undeclared(1)),
///         }
///     }
///
///     fn value(&self, reference: &Reference<'_>) -> Result<Value> {
///         Ok(format!("{}.internal", reference.name(1).unwrap_or_default()).into())
///     }
/// }
///
/// assert_eq!(Engine::default().compile("host.db")?.eval(&Hosts)?.as_str(), Some("db.internal"));
/// # Ok::<(), hcl_eval::Error>(())
/// ```
pub trait Scope {
    /// Says whether a reference is declared. Asked before evaluation, for every branch.
    fn declare(&self, reference: &Reference<'_>) -> Result<Declaration<'_>>;

    /// Computes what was declared [`Declaration::OnDemand`]. Asked only when it is needed, and once
    /// for each address in an evaluation. `try` does not catch an error from here.
    fn value(&self, reference: &Reference<'_>) -> Result<Value> {
        Err(reference.undeclared(1))
    }

    /// Where a reference has its value from. Asked only for a [`Trace`](crate::Trace).
    fn provenance(&self, _reference: &Reference<'_>) -> Option<Provenance<'_>> {
        None
    }

    /// Whether a provider of this name is in use, so that its functions are unknown and not missing.
    fn has_provider(&self, _name: &str) -> bool {
        false
    }

    /// Whether to ask [`Scope::value`] for each reference, even to the same address.
    ///
    /// For a scope that keeps its own cache, or that looks at what follows the address.
    fn answers_each_reference(&self) -> bool {
        false
    }
}

/// The scope in which nothing is declared.
impl Scope for () {
    fn declare(&self, reference: &Reference<'_>) -> Result<Declaration<'_>> {
        Err(reference.undeclared(2))
    }
}

/// How a [`Scope`] provides a reference. `names` counts the leading names that make up its
/// address, such as 2 for `var.tags.team`; the evaluator follows the rest.
#[derive(Clone, Copy, Debug)]
pub enum Declaration<'a> {
    /// The value is at hand.
    Ready {
        /// The value at the address.
        value: &'a Value,
        /// How many names the address has.
        names: usize,
    },
    /// [`Scope::value`] computes it.
    OnDemand {
        /// How many names the address has.
        names: usize,
    },
}

/// A free variable and the steps after it. Displays up to the first computed step, as `var.rules[0].port`.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub(crate) ast: &'a Ast,
    pub(crate) site: &'a ReferenceSite,
    pub(crate) speculative: bool,
    /// The budget of the evaluation that asks, which what it asks for shares.
    pub(crate) budget: Option<&'a Budget>,
}

impl<'a> Reference<'a> {
    pub(crate) fn new(ast: &'a Ast, site: &'a ReferenceSite) -> Self {
        Self { ast, site, speculative: false, budget: None }
    }

    /// The first name, such as `var`.
    #[inline]
    pub fn root(&self) -> &'a str {
        self.ast.name(self.site.root)
    }

    /// The name at `position`, where the root is 0, if the step there is an attribute.
    #[inline]
    pub fn name(&self, position: usize) -> Option<&'a str> {
        let Some(step) = position.checked_sub(1) else { return Some(self.root()) };
        if let StepKind::Attribute(name) = self.steps().get(step)?.kind {
            Some(self.ast.name(name))
        } else {
            None
        }
    }

    /// Up to `names` leading names, joined with dots.
    pub fn address(&self, names: usize) -> String {
        Vec::from_iter((0..names).map_while(|position| self.name(position))).join(".")
    }

    /// Where it stands.
    pub fn place(&self) -> Place {
        self.ast.source.place(self.site.span)
    }

    /// Whether it is in a branch not taken, where only its type and marks matter.
    ///
    /// A scope may then answer with an unknown of the right type, and save the work.
    pub fn is_speculative(&self) -> bool {
        self.speculative
    }

    /// The error for an address, made of this many leading names, that is not declared.
    pub fn undeclared(&self, names: usize) -> Error {
        ErrorKind::Undeclared { address: self.address(names).into() }.into()
    }

    pub(crate) fn is_type_keyword(&self) -> bool {
        self.steps().is_empty() && matches!(self.root(), "string" | "number" | "bool" | "any")
    }

    pub(crate) fn steps(&self) -> &'a [Step] {
        self.ast.steps(self.site.steps)
    }

    /// The key of the step at `position`, if it is an index by a literal.
    pub(crate) fn literal_key(&self, position: usize) -> Option<&'a Value> {
        let StepKind::Index(key) = self.steps().get(position.checked_sub(1)?)?.kind else {
            return None;
        };
        if let NodeKind::Literal(key) = &self.ast.node(key).kind { Some(key) } else { None }
    }
}

impl fmt::Display for Reference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.root())?;
        for position in 1.. {
            match (self.name(position), self.literal_key(position)) {
                (Some(name), _) => write!(f, ".{name}")?,
                (_, Some(key)) => write!(f, "[{}]", key.to_json_text())?,
                _ => break,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Reference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
