//! Evaluates the same text in two dialects, and says where and why the answers part.

mod cause;
mod hazards;
mod modules;
mod reasons;
mod sameness;

use std::path::Path;

use crate::diagnostic::{Error, Place, Result, Source, masked, quote};
use crate::dialect::Dialect;
use crate::engine::Engine;
use crate::eval::{Run, Scope};
use crate::function::Budget;
use crate::module::Inputs;
use crate::module::load::Formula;
use crate::value::{Marks, Value};
use cause::Evaluation;

/// Compares two dialects.
///
/// ```
/// use hcl_eval::{Comparer, Dialect, Engine};
///
/// let comparer = Comparer::new(&Engine::new(Dialect::V0_11), Dialect::V0_12);
/// let comparison = comparer.expression("1 + 7 / 2", [&(), &()])?;
/// assert_eq!(comparison.differences[0].cause.text(), "7 / 2");
/// assert!(comparer.expression("1 + 6 / 2", [&(), &()])?.differences.is_empty());
/// # Ok::<(), hcl_eval::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Comparer([Engine; 2]);

/// What changes between two dialects.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// The root causes, in source order.
    pub differences: Vec<Difference>,
    /// How many more expressions differ only because one that they refer to does.
    pub downstream: usize,
    /// Comparisons that agree for these inputs, but would not for some others.
    pub warnings: Vec<Error>,
}

/// An expression or declaration that does not mean the same in both dialects.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// What it belongs to, such as `local.size` or `module.net.aws_vpc.this`, if anything.
    pub address: Option<String>,
    /// The whole of it.
    pub whole: Answers,
    /// The innermost part of it at which the dialects part.
    pub cause: Answers,
    /// Why they do.
    pub reason: String,
}

/// What two dialects make of some source text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answers {
    /// Where the text stands.
    pub place: Place,
    /// The first dialect's answer. `None` if it accepts text that has no value, such as a block.
    pub from: Option<Result<Value>>,
    /// The second dialect's.
    pub to: Option<Result<Value>>,
}

impl Answers {
    /// The text, with any secret in it masked.
    pub fn text(&self) -> String {
        masked(self.place.source(), self.place.span().range())
    }

    /// The same on one short line.
    pub fn abridged(&self) -> String {
        quote(self.place.source(), self.place.span())
    }

    /// What is sensitive in one dialect is withheld in both, and `marks` says what else is.
    fn of(place: Place, answers: [Result<Value>; 2], marks: Marks) -> Self {
        let marks = answers.iter().flatten().fold(marks, |marks, value| marks | value.deep_marks());
        let [from, to] = answers.map(|answer| match answer {
            Err(error) if !marks.is_empty() => Some(Err(error.redacted())),
            answer => Some(answer.map(|value| value.with_marks(marks))),
        });
        Self { place, from, to }
    }
}

impl Comparer {
    /// From the dialect of `engine` to another, with the same limits, host and host functions.
    ///
    /// With a host that grants the clock or randomness, `uuid()` differs from itself.
    pub fn new(engine: &Engine, to: Dialect) -> Self {
        Self([engine.clone(), engine.with_dialect(to)])
    }

    /// Compares one expression, with a scope for each dialect. Fails only when a limit is passed.
    pub fn expression(&self, text: &str, scopes: [&dyn Scope; 2]) -> Result<Comparison> {
        let source = Source::expression(text);
        let place = source.place((0..text.len()).into());
        let compiled = self.0.each_ref().map(|engine| {
            let expression = engine.compile_source(source.clone())?;
            Ok::<_, Error>(Formula { ast: expression.ast, expr: expression.expr })
        });
        let budgets = self.budgets();
        let runs = self.runs(&budgets);
        let mut comparison = Comparison::default();
        match &compiled {
            [Ok(from), Ok(to)] => {
                let evaluations = [
                    Evaluation::of(from, scopes[0], runs[0])?,
                    Evaluation::of(to, scopes[1], runs[1])?,
                ];
                let partings = cause::partings(&evaluations);
                comparison.differences.extend(partings.first().map(|first| first.difference(None)));
                comparison.warnings =
                    hazards::find([from, to], runs, &comparison.differences, &|_, _, value| {
                        Ok(value)
                    })?;
            }
            _ => {
                let answer =
                    |side: usize| compiled[side].clone()?.evaluate(runs[side], scopes[side]);
                let answers = [within_limits(answer(0))?, within_limits(answer(1))?];
                if answers.iter().any(Result::is_ok) {
                    comparison
                        .differences
                        .push(self.refusal(None, Answers::of(place, answers, Marks::NONE)));
                }
            }
        }
        Ok(comparison)
    }

    /// Compares the variables, locals, outputs, counts and arguments of the module in `folder` and
    /// of its children. Fails if neither dialect can load it, or when a limit is passed.
    pub fn module(&self, folder: impl AsRef<Path>, inputs: &Inputs) -> Result<Comparison> {
        modules::compare(self, folder.as_ref(), inputs)
    }

    fn dialects(&self) -> [Dialect; 2] {
        self.0.each_ref().map(Engine::dialect)
    }

    fn budgets(&self) -> [Budget; 2] {
        self.0.each_ref().map(|engine| Budget::new(&engine.0.limits))
    }

    fn runs<'a>(&'a self, budgets: &'a [Budget; 2]) -> [Run<'a>; 2] {
        [0, 1].map(|side| Run::new(&self.0[side].0, &budgets[side]))
    }

    /// Text that one of the dialects does not accept.
    fn refusal(&self, address: Option<String>, answers: Answers) -> Difference {
        let refuser = self.dialects()[usize::from(!matches!(answers.from, Some(Err(_))))];
        Difference {
            address,
            cause: answers.clone(),
            whole: answers,
            reason: reasons::refused(refuser),
        }
    }
}

/// Keeps an error as an answer, unless it is a limit, which says nothing about a dialect.
fn within_limits<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.class() == crate::Class::Limit => Err(error),
        answer => Ok(answer),
    }
}
