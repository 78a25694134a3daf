//! Warnings about expressions that are valid but cannot do what they seem to.
//!
//! Each holds for every input, so nothing here looks at a variable's value, or even its default.

mod checks;
mod infer;
mod outline;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::diagnostic::{Error, with_stack};
use crate::eval::Run;
use crate::function::Budget;
use crate::module::Module;
use crate::module::load::{Content, Definition, Formula, Item, ItemId, ItemKind, Repetition, Rule};
use infer::Inference;
use outline::Outline;

impl Module {
    /// What is certainly a mistake, though Terraform accepts it, in this module and its local children:
    ///
    /// - `==` or `!=` between types that are never equal;
    /// - an argument of `try` or `can` that never succeeds;
    /// - a condition that is never a bool.
    ///
    /// There are none in 0.7 and 0.11, which convert such values.
    pub fn warnings(&self) -> Vec<Error> {
        let environment = &self.0.engine.0;
        if environment.dialect.is_legacy() {
            return Vec::new();
        }
        let budget = Budget::new(&environment.limits);
        let mut run = Run::new(environment, &budget);
        run.speculative = true;
        let mut seen = HashSet::default();
        let mut warnings = Vec::new();
        for node in self.0.tree.nodes.iter().filter(|node| !node.path.contains(".terraform/")) {
            if seen.insert(&node.path) {
                let mut linter = Linter {
                    run,
                    definition: &node.definition,
                    locals: HashMap::default(),
                    warnings: &mut warnings,
                };
                node.definition.enumerate().for_each(|(id, item)| linter.item(id, item));
            }
        }
        warnings.sort_by_cached_key(|warning| {
            warning.place().map(|place| (place.source().name().to_owned(), place.span()))
        });
        warnings
    }
}

/// Checks one folder.
struct Linter<'a> {
    run: Run<'a>,
    definition: &'a Definition,
    locals: HashMap<ItemId, Outline>,
    warnings: &'a mut Vec<Error>,
}

/// `each` and the iterators of `dynamic` blocks, innermost last.
type Iterators = Vec<(SmolStr, Outline)>;

impl Linter<'_> {
    fn item(&mut self, id: ItemId, item: &Item) {
        let mut iterators = Iterators::new();
        if let Some(formula) = item.repetition().formula() {
            let source = self.formula(formula, &iterators);
            if let Repetition::ForEach(_) = item.repetition() {
                iterators.push(("each".into(), source.iterator()));
            }
        }
        match &item.kind {
            ItemKind::Variable(variable) => self.rules(&variable.rules, &iterators),
            ItemKind::Local(formula) => drop(self.local(id, formula)),
            ItemKind::Output(output) => {
                self.formula(&output.value, &iterators);
                self.rules(&output.preconditions, &iterators);
            }
            ItemKind::Call(call) => {
                for (argument, _) in &call.arguments {
                    self.formula(&argument.value, &iterators);
                }
            }
            ItemKind::Resource(resource) => {
                for content in [&resource.content].into_iter().chain(&resource.provisioning) {
                    self.content(content, &mut iterators);
                }
                self.rules(&resource.preconditions, &iterators);
                self.rules(&resource.postconditions, &iterators);
            }
            ItemKind::Check(rules) => self.rules(rules, &iterators),
            ItemKind::Provider(_, content) => self.content(content, &mut iterators),
            ItemKind::Broken(_) => {}
        }
    }

    fn content(&mut self, content: &Content, iterators: &mut Iterators) {
        for argument in &content.arguments {
            self.formula(&argument.value, iterators);
        }
        for nested in &content.blocks {
            let outer = iterators.len();
            if let Some((name, for_each)) = &nested.dynamic {
                let iterator = self.formula(for_each, iterators).iterator();
                iterators.push((name.clone(), iterator));
            }
            with_stack(|| self.content(&nested.content, iterators));
            iterators.truncate(outer);
        }
    }

    fn rules(&mut self, rules: &[Rule], iterators: &Iterators) {
        for Rule { condition, message, .. } in rules {
            let verdict = self.formula(condition, iterators);
            self.warnings.extend(checks::condition(&verdict, &condition.place()));
            self.formula(message, iterators);
        }
    }

    /// Checks a local the first time that it is asked for.
    fn local(&mut self, id: ItemId, formula: &Formula) -> Outline {
        if let Some(outline) = self.locals.get(&id) {
            return outline.clone();
        }
        // This stands in for it inside a cycle.
        self.locals.insert(id, Outline::ANY);
        // `try` does not catch the failure of a local.
        let outline = Outline { failure: None, ..self.formula(formula, &Iterators::new()) };
        self.locals.insert(id, outline.clone());
        outline
    }

    fn formula(&mut self, formula: &Formula, iterators: &Iterators) -> Outline {
        Inference { linter: self, formula, iterators, bound: Vec::new() }.node(formula.expr.root)
    }
}
