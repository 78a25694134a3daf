//! Walks a module in two dialects side by side.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::cause::{self, Evaluation};
use super::sameness::Sameness;
use super::{Answers, Comparer, Comparison, Difference, hazards, within_limits};
use crate::diagnostic::{Error, Place, Result};
use crate::eval::{Reference, Run};
use crate::module::load::{Formula, Item, ItemId, ItemKind, Purpose};
use crate::module::solve::{Cell, FrameId, InstanceId, ROOT, Site, Solver};
use crate::module::{Configuration, Inputs};
use crate::value::{Marks, Type, Value};

/// The same thing on both sides.
type Pair<T> = [T; 2];

/// Tells one place from another, whichever dialect read the file.
type Position = (String, u32);

fn position(place: &Place) -> Position {
    (place.source().name().into(), place.span().start)
}

pub(super) fn compare(comparer: &Comparer, folder: &Path, inputs: &Inputs) -> Result<Comparison> {
    let load = |side: usize| {
        within_limits(
            comparer.0[side]
                .load_module(folder)
                .and_then(|module| module.instantiate(inputs.clone())),
        )
    };
    let configurations: Pair<Configuration> = match [load(0)?, load(1)?] {
        [Ok(from), Ok(to)] => [from, to],
        [Err(error), Err(_)] => return Err(error),
        [Err(error), _] => return unloadable(comparer, 0, error),
        [_, Err(error)] => return unloadable(comparer, 1, error),
    };
    let solvers = configurations.each_ref().map(|configuration| &configuration.0);
    let budgets = comparer.budgets();
    let runs = [0, 1].map(|side| Run::new(&solvers[side].module.0.engine.0, &budgets[side]));
    let mut walk = Walk {
        comparer,
        solvers,
        runs,
        findings: Vec::new(),
        differing: HashSet::default(),
        warned: HashSet::default(),
        warnings: Vec::new(),
    };
    walk.diagnostics();
    let counterparts: HashMap<_, _> = solvers[1]
        .frames_under(ROOT, runs[1])?
        .into_iter()
        .map(|frame| (solvers[1].frame(frame).prefix, frame))
        .collect();
    for frame in solvers[0].frames_under(ROOT, runs[0])? {
        if let Some(&other) = counterparts.get(&solvers[0].frame(frame).prefix) {
            walk.frame([frame, other])?;
        }
    }
    Ok(walk.finish())
}

/// Each file that one side cannot read is a difference, and nothing else can be compared.
fn unloadable(comparer: &Comparer, side: usize, error: Error) -> Result<Comparison> {
    let errors = error.clone().into_all();
    let differences =
        Vec::from_iter(errors.iter().filter_map(|error| one_sided(comparer, side, error)));
    if differences.is_empty() {
        Err(error)
    } else {
        Ok(Comparison { differences, ..Comparison::default() })
    }
}

fn one_sided(comparer: &Comparer, side: usize, error: &Error) -> Option<Difference> {
    let [from, to] = [0, 1].map(|which| (which == side).then(|| Err(error.clone())));
    Some(comparer.refusal(None, Answers { place: error.place()?, from, to }))
}

/// The ways to explain one differing expression, each with the address that it merely passes on.
type Finding = Vec<(Difference, Option<String>)>;

struct Walk<'a> {
    comparer: &'a Comparer,
    solvers: Pair<&'a Solver>,
    runs: Pair<Run<'a>>,
    findings: Vec<Finding>,
    /// The addresses whose own definitions differ.
    differing: HashSet<String>,
    warned: HashSet<Position>,
    warnings: Vec<Error>,
}

impl<'a> Walk<'a> {
    /// The errors that one dialect finds without evaluating anything, and the other does not.
    fn diagnostics(&mut self) {
        let errors = self.solvers.map(|solver| solver.module.diagnostics());
        let line = |error: &Error| {
            error.place().map(|place| (place.source().name().to_owned(), place.start().line))
        };
        for side in [0, 1] {
            let shared = HashSet::from_iter(errors[1 - side].iter().map(line));
            let own = errors[side].iter().filter(|error| !shared.contains(&line(error)));
            self.findings.extend(
                own.filter_map(|error| Some(vec![(one_sided(self.comparer, side, error)?, None)])),
            );
        }
    }

    fn frame(&mut self, frames: Pair<FrameId>) -> Result<()> {
        let [from, to] = [0, 1].map(|side| self.solvers[side].definition(frames[side]));
        let counterparts: HashMap<_, _> =
            to.enumerate().map(|(id, item)| (&item.address, id)).collect();
        for (id, item) in from.enumerate() {
            let address = self.solvers[0].address(frames[0], id);
            let other = counterparts.get(&item.address).map(|&other| (other, &to.item(other).kind));
            match (&item.kind, other) {
                (ItemKind::Broken(_), _) | (_, None | Some((_, ItemKind::Broken(_)))) => {
                    self.differing.insert(without_keys(&address));
                }
                (ItemKind::Variable(_), Some((other, _))) => {
                    self.variable(frames, [id, other], address)?
                }
                (_, Some((other, _))) => self.item(frames, [id, other], &address)?,
            }
        }
        Ok(())
    }

    /// A bool stored as `"1"` is no difference yet: that depends on how it is used.
    fn variable(
        &mut self,
        frames: Pair<FrameId>,
        ids: Pair<ItemId>,
        address: String,
    ) -> Result<()> {
        let value = |side: usize| {
            within_limits(
                self.solvers[side].get(Cell::Item(frames[side], ids[side]), self.runs[side]),
            )
        };
        let values = [value(0)?, value(1)?];
        let dialects = self.comparer.dialects();
        if Sameness::between(dialects).as_condition().holds(&values[0], &values[1])
            || !self.differing.insert(without_keys(&address))
        {
            return Ok(());
        }
        let merging = (0..2).find(|&side| {
            dialects[side].is_legacy()
                && values
                    .iter()
                    .all(|value| value.as_ref().is_ok_and(|value| value.entries().is_some()))
        });
        let both_answer = values.iter().all(Result::is_ok);
        let answers =
            Answers::of(self.solvers[0].item(frames[0], ids[0]).place.clone(), values, Marks::NONE);
        let mut difference = self.comparer.refusal(Some(address), answers);
        if let Some(side) = merging {
            difference.reason = format!(
                "{} merges a map with its default and its other sources; {} takes the last",
                dialects[side],
                dialects[1 - side]
            );
        } else if both_answer {
            difference.reason = format!(
                "{} and {} read or convert this variable's value differently",
                dialects[0], dialects[1]
            );
        }
        self.findings.push(vec![(difference, None)]);
        Ok(())
    }

    fn item(&mut self, frames: Pair<FrameId>, ids: Pair<ItemId>, address: &str) -> Result<()> {
        let items = [0, 1].map(|side| self.solvers[side].item(frames[side], ids[side]));
        let counterparts: HashMap<_, _> = arguments(items[1])
            .into_iter()
            .map(|argument| (position(&argument.formula.place()), argument.formula))
            .collect();
        let instances = self.instances(frames, ids)?;
        for argument in arguments(items[0]) {
            let Some(other) = counterparts.get(&position(&argument.formula.place())) else {
                continue;
            };
            let formulas = [&argument.formula, other];
            let is_repetition = items[0]
                .repetition()
                .formula()
                .is_some_and(|own| position(&own.place()) == position(&other.place()));
            // These have rules of their own for what the formula may give.
            let checked = |side: usize| match &items[side].kind {
                ItemKind::Output(output) if output.value.expr.root == formulas[side].expr.root => {
                    Some(Cell::Item(frames[side], ids[side]))
                }
                _ => is_repetition.then_some(Cell::Expansion(frames[side], ids[side])),
            };
            let outside = [[0, 1].map(|side| self.solvers[side].site(frames[side]))];
            let mut finding = Vec::new();
            for sites in if is_repetition { &outside[..] } else { &instances } {
                finding = self.formula(formulas, sites, &argument, [0, 1].map(checked), address)?;
                if !finding.is_empty() {
                    let target = argument
                        .passed
                        .as_ref()
                        .map_or(address.into(), |name| format!("{address}.var.{name}"));
                    self.differing.insert(without_keys(&target));
                    break;
                }
            }
            self.warn(formulas, frames, &finding)?;
            self.findings.extend((!finding.is_empty()).then_some(finding));
        }
        Ok(())
    }

    /// The scopes of the instances that both sides have, or of any instance if they are not known.
    fn instances(&self, frames: Pair<FrameId>, ids: Pair<ItemId>) -> Result<Vec<Pair<Site<'a>>>> {
        let expansion = |side: usize| {
            within_limits(self.solvers[side].expansion(frames[side], ids[side], self.runs[side]))
        };
        let count = |side| expansion(side).map(|expansion| expansion.ok()?.count());
        let Some((from, to)) = count(0)?.zip(count(1)?) else {
            return Ok(vec![
                [0, 1].map(|side| self.solvers[side].any_instance_site(frames[side], ids[side])),
            ]);
        };
        let site = |side: usize, position| {
            self.solvers[side].instance_site(
                InstanceId { frame: frames[side], item: ids[side], position },
                self.runs[side],
            )
        };
        (0..from.min(to)).map(|position| Ok([site(0, position)?, site(1, position)?])).collect()
    }

    fn formula(
        &self,
        formulas: Pair<&Formula>,
        sites: &Pair<Site<'_>>,
        argument: &Argument,
        checked: Pair<Option<Cell>>,
        address: &str,
    ) -> Result<Finding> {
        let evaluate = |side: usize| {
            let mut site = sites[side].clone();
            let values = argument.iterators.iter().map(|name| Value::unknown(Type::Dynamic, name));
            site.iterators = (argument.iterators.clone(), values.collect());
            let mut evaluation = Evaluation::of(formulas[side], &site, self.runs[side])?;
            if let Some(cell) = checked[side] {
                evaluation.result = within_limits(self.solvers[side].get(cell, self.runs[side]))?
                    .and(evaluation.result);
            }
            Ok::<_, Error>(evaluation)
        };
        let evaluations = [evaluate(0)?, evaluate(1)?];
        let prefix = self.solvers[0].frame(sites[0].frame).prefix;
        let partings = cause::partings(&evaluations);
        let explain = |parting: &cause::Parting<'_>| {
            let passed_on = parting
                .reference()
                .map(|reference| without_keys(&format!("{prefix}{}", target(&reference))));
            (parting.difference(Some(address.into())), passed_on)
        };
        Ok(partings.iter().map(explain).collect())
    }

    fn warn(
        &mut self,
        formulas: Pair<&Formula>,
        frames: Pair<FrameId>,
        finding: &Finding,
    ) -> Result<()> {
        if !self.warned.insert(position(&formulas[0].place())) {
            return Ok(());
        }
        let accept = |side: usize, name: &str, value| match self.solvers[side]
            .definition(frames[side])
            .variable(name)
        {
            Some(variable) => {
                variable.accept(value, self.runs[side].rules()).map(|value| value.unmarked())
            }
            None => Err(Error::new("there is no such variable")),
        };
        let known = Vec::from_iter(finding.iter().map(|(difference, _)| difference.clone()));
        let warnings = hazards::find(formulas, self.runs, &known, &accept)?;
        self.warnings.extend(warnings);
        Ok(())
    }

    /// Keeps the first explanation of each finding that does not lead to another finding.
    fn finish(self) -> Comparison {
        let mut comparison = Comparison { warnings: self.warnings, ..Comparison::default() };
        let mut reported = HashSet::default();
        for finding in self.findings {
            let mut own = finding.into_iter().filter(|(_, passed_on)| {
                passed_on.as_ref().is_none_or(|address| !self.differing.contains(address))
            });
            match own.next() {
                Some((difference, _)) => {
                    let failure = [&difference.cause.from, &difference.cause.to]
                        .into_iter()
                        .find_map(|answer| answer.as_ref()?.as_ref().err()?.place());
                    if reported
                        .insert(position(failure.as_ref().unwrap_or(&difference.cause.place)))
                    {
                        comparison.differences.push(difference);
                    }
                }
                None => comparison.downstream += 1,
            }
        }
        comparison.differences.sort_by_cached_key(|difference| position(&difference.cause.place));
        comparison
    }
}

/// A formula of an item that gives a value.
struct Argument {
    formula: Formula,
    iterators: Vec<smol_str::SmolStr>,
    /// The variable of a child module that it is for.
    passed: Option<smol_str::SmolStr>,
}

fn arguments(item: &Item) -> Vec<Argument> {
    let mut found = Vec::new();
    item.for_each_formula(&mut |formula, context, purpose| {
        let passed = match (purpose, &item.kind) {
            (Purpose::Passed(position), ItemKind::Call(call)) => {
                Some(call.arguments[position].0.name.clone())
            }
            (Purpose::Value | Purpose::Expansion, _) => None,
            _ => return,
        };
        found.push(Argument {
            formula: formula.clone(),
            iterators: context.iterators.to_vec(),
            passed,
        });
    });
    found
}

/// The address of the definition that a reference reads, within its module.
fn target(reference: &Reference<'_>) -> String {
    match reference.root() {
        "module" => {
            let output = reference.name(2).or(reference.name(3)).unwrap_or_default();
            format!("{}.output.{output}", reference.address(2))
        }
        "data" | "ephemeral" => reference.address(3),
        _ => reference.address(2),
    }
}

/// `module.a["x"].var.b` as `module.a.var.b`.
fn without_keys(address: &str) -> String {
    let mut parts = address.split('[');
    let first = parts.next().unwrap_or_default();
    parts.fold(first.into(), |plain, part| {
        plain + part.rsplit_once(']').map_or("", |(_, rest)| rest)
    })
}
