//! Checks every reference in a definition, and records which items each item refers to.

use smol_str::SmolStr;

use super::{
    Content, Context, Definition, Edge, Formula, Item, ItemId, ItemKind, Rule, Target,
    misconfigured,
};
use crate::diagnostic::{Error, with_stack};
use crate::dialect::ModuleProfile;
use crate::eval::Reference;
use crate::syntax::ast::{Ast, Expr, NodeId, NodeKind, StepKind};

/// What an expression is for, as far as that changes what its references mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Value,
    /// It runs once the item has its value, so it may refer to the item.
    Afterwards,
    Ordering,
    /// `count` or `for_each`.
    Expansion,
    /// The argument of a module call at this position.
    Passed(usize),
}

type Visit<'a> = dyn FnMut(&Formula, Context<'_>, Purpose) + 'a;

impl Item {
    /// Visits every expression of the item that is evaluated in the module's scope.
    pub fn for_each_formula(&self, visit: &mut Visit<'_>) {
        let inside = Context { repetition: self.repetition(), ..Context::PLAIN };
        let with_self = Context { has_self: true, ..inside };
        self.repetition()
            .formula()
            .into_iter()
            .for_each(|formula| visit(formula, Context::PLAIN, Purpose::Expansion));
        match &self.kind {
            ItemKind::Variable(variable) => {
                visit_rules(&variable.rules, inside, Purpose::Afterwards, visit)
            }
            ItemKind::Local(formula) => visit(formula, inside, Purpose::Value),
            ItemKind::Output(output) => {
                visit(&output.value, inside, Purpose::Value);
                visit_rules(&output.preconditions, inside, Purpose::Value, visit);
                output.depends_on.iter().for_each(|list| visit(list, inside, Purpose::Ordering));
            }
            ItemKind::Call(call) => {
                call.depends_on
                    .iter()
                    .for_each(|list| visit(list, Context::PLAIN, Purpose::Ordering));
                for (position, (argument, _)) in call.arguments.iter().enumerate() {
                    visit(&argument.value, inside, Purpose::Passed(position));
                }
            }
            ItemKind::Resource(resource) => {
                visit_content(&resource.content, inside, Purpose::Value, visit);
                visit_rules(&resource.preconditions, inside, Purpose::Value, visit);
                visit_rules(&resource.postconditions, with_self, Purpose::Afterwards, visit);
                resource.ordering.iter().for_each(|list| visit(list, inside, Purpose::Ordering));
                resource.triggers.iter().for_each(|list| visit(list, inside, Purpose::Value));
                resource
                    .provisioning
                    .iter()
                    .for_each(|step| visit_content(step, with_self, Purpose::Afterwards, visit));
            }
            ItemKind::Check(assertions) => visit_rules(assertions, inside, Purpose::Value, visit),
            ItemKind::Provider(_, content) => visit_content(content, inside, Purpose::Value, visit),
            ItemKind::Broken(_) => {}
        }
    }
}

fn visit_rules(rules: &[Rule], context: Context<'_>, purpose: Purpose, visit: &mut Visit<'_>) {
    rules
        .iter()
        .flat_map(|rule| [&rule.condition, &rule.message])
        .for_each(|formula| visit(formula, context, purpose));
}

fn visit_content(content: &Content, context: Context<'_>, purpose: Purpose, visit: &mut Visit<'_>) {
    content.arguments.iter().for_each(|argument| visit(&argument.value, context, purpose));
    for nested in &content.blocks {
        let mut iterators = context.iterators.to_vec();
        if let Some((iterator, for_each)) = &nested.dynamic {
            visit(for_each, context, purpose);
            iterators.push(iterator.clone());
        }
        with_stack(|| {
            visit_content(
                &nested.content,
                Context { iterators: &iterators, ..context },
                purpose,
                visit,
            )
        });
    }
}

/// Each suggestion looks at every name, so a flood of errors would take quadratic time.
pub(crate) const MOST_ERRORS: usize = 500;

pub(super) fn link(definition: &mut Definition, profile: &ModuleProfile, errors: &mut Vec<Error>) {
    let mut found: Vec<(Purpose, Edge)> = Vec::new();
    for id in 0..definition.items.len() as ItemId {
        definition.item(id).for_each_formula(&mut |formula, context, purpose| {
            for reference in formula.references() {
                if errors.len() >= MOST_ERRORS {
                    return;
                }
                match definition.resolve(&reference, context, profile) {
                    Ok((Target::Item(item), _)) if item == id && purpose == Purpose::Afterwards => {
                    }
                    Ok((Target::Item(item), names))
                        if purpose == Purpose::Ordering
                            && matches!(definition.item(item).kind, ItemKind::Resource(_))
                            && (reference.name(names).is_some()
                                || reference.steps().len() > names) =>
                    {
                        errors.push(misconfigured(
                            "`depends_on` takes a whole resource, not an attribute",
                            &reference.place(),
                        ));
                    }
                    Ok((Target::Item(item), names)) => found.push((
                        purpose,
                        edge(definition, formula, &reference, item, names, purpose),
                    )),
                    Ok(_) => {}
                    Err(_)
                        if purpose == Purpose::Ordering
                            && !profile.checks_output_ordering
                            && matches!(definition.item(id).kind, ItemKind::Output(_)) => {}
                    Err(error) => errors.push(error.placed(&reference.place())),
                }
            }
        });
        let item = &mut definition.items[id as usize];
        for (purpose, edge) in found.drain(..) {
            match (purpose, &mut item.kind) {
                (Purpose::Passed(position), ItemKind::Call(call)) => {
                    call.arguments[position].1.push(edge)
                }
                _ => item.edges.push(edge),
            }
        }
        if errors.len() >= MOST_ERRORS {
            // Without its edges nothing proves that an item is free of cycles.
            item.kind = ItemKind::Broken(errors[0].clone());
        }
    }
}

fn edge(
    definition: &Definition,
    formula: &Formula,
    reference: &Reference<'_>,
    item: ItemId,
    names: usize,
    purpose: Purpose,
) -> Edge {
    let target = definition.item(item);
    let shares_keys = purpose == Purpose::Expansion
        && matches!(formula.kind(), NodeKind::Reference(_))
        && reference.steps().len() < names
        && matches!(target.repetition(), super::Repetition::ForEach(_));
    let key = match reference.steps().get(names - 1).map(|step| step.kind) {
        Some(StepKind::Index(key))
            if target.repetition().formula().is_some() && stands_alone(&formula.ast, key) =>
        {
            Some(Formula { ast: formula.ast.clone(), expr: Expr { root: key, ..formula.expr } })
        }
        _ => None,
    };
    Edge {
        item,
        output: target.output_read_by(reference).map(SmolStr::from),
        key,
        shares_keys,
        is_ordering: purpose == Purpose::Ordering,
    }
}

/// Whether a key uses no variable of a `for`, so that it can be evaluated apart.
fn stands_alone(ast: &Ast, key: NodeId) -> bool {
    let mut pending = vec![key];
    while let Some(id) = pending.pop() {
        if let NodeKind::Bound(_) = ast.node(id).kind {
            return false;
        }
        ast.for_each_child(id, |child| pending.push(child));
    }
    true
}

impl Item {
    /// The one output that a reference to this module call reads, if it does not read them all.
    pub fn output_read_by<'a>(&self, reference: &Reference<'a>) -> Option<&'a str> {
        let ItemKind::Call(call) = &self.kind else { return None };
        let name_at = |position| {
            reference.name(position).or_else(|| reference.literal_key(position)?.as_str())
        };
        match (call.repetition.formula(), reference.steps().get(1)?.kind) {
            (None, _) => name_at(2),
            (Some(_), StepKind::Splat | StepKind::AttributeSplat(_))
                if !matches!(call.repetition, super::Repetition::Count(_)) =>
            {
                None
            }
            (Some(_), StepKind::AttributeSplat(0)) => None,
            (Some(_), _) => name_at(3),
        }
    }
}
