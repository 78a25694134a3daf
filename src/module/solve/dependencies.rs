//! The resource instances that an instance refers to, through whatever lies between.

use std::sync::Arc;

use smol_str::SmolStr;

use super::{FrameId, InstanceId, Site, Solver, tolerate};
use crate::diagnostic::{Result, with_stack};
use crate::eval::Run;
use crate::module::load::{Edge, ItemId, ItemKind};

/// A resource, and the position of one instance of it unless all are meant.
pub(super) type Dependency = (FrameId, ItemId, Option<u32>);

/// What the dependencies are remembered of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Through {
    /// A variable, local or output.
    Item(FrameId, ItemId),
    /// The calls that lead to a frame, whose `count`, `for_each` and `depends_on` hold for all in it.
    Callers(FrameId),
    /// Every resource in a frame and under it.
    Contents(FrameId),
}

impl Solver {
    /// The addresses that an instance depends on, in groups that instances share.
    pub(super) fn dependencies(
        &self,
        instance: InstanceId,
        notes: &mut Vec<String>,
        run: Run<'_>,
    ) -> Result<Vec<Arc<[SmolStr]>>> {
        let mut found = self.reach(Through::Callers(instance.frame), run)?.to_vec();
        self.follow(
            &self.item(instance.frame, instance.item).edges,
            &self.instance_site(instance, run)?,
            &mut found,
            run,
        )?;
        settle(&mut found);
        found.sort_by_key(|&(frame, item, _)| self.module.0.graph.rank(self.node_of(frame), item));
        let dependents = self.expansion(instance.frame, instance.item, run)?.count().unwrap_or(1);
        let group = |dependency: Dependency| {
            let addresses = self.addresses_of(dependency, run)?;
            let group = abridge(
                addresses,
                dependents as usize,
                || self.address(dependency.0, dependency.1),
                notes,
            );
            run.budget.spend(group.len() as u64).map(|()| group)
        };
        found.into_iter().map(group).collect()
    }

    fn addresses_of(
        &self,
        dependency @ (frame, item, position): Dependency,
        run: Run<'_>,
    ) -> Result<Arc<[SmolStr]>> {
        if let Some(addresses) = self.index.borrow().addresses.get(&dependency) {
            return Ok(addresses.clone());
        }
        let expansion = tolerate(self.expansion(frame, item, run))?
            .filter(|expansion| expansion.count().is_some());
        let addresses: Arc<[SmolStr]> = match (expansion, position) {
            (_, Some(position)) => {
                [self.instance_address(InstanceId { frame, item, position }, run)?].into()
            }
            (Some(expansion), _) => expansion
                .instances(frame, item)
                .map(|it| self.instance_address(it, run))
                .collect::<Result<_>>()?,
            (None, _) => [self.address(frame, item).into()].into(),
        };
        self.index.borrow_mut().addresses.insert(dependency, addresses.clone());
        Ok(addresses)
    }

    fn reach(&self, through: Through, run: Run<'_>) -> Result<Arc<[Dependency]>> {
        if let Some(found) = self.index.borrow().reached.get(&through) {
            run.budget.spend(1 + found.len() as u64 / 4)?;
            return Ok(found.clone());
        }
        let mut found = Vec::new();
        with_stack(|| self.explore(through, &mut found, run))?;
        settle(&mut found);
        run.budget.spend(1 + found.len() as u64)?;
        Ok(self.index.borrow_mut().reached.entry(through).or_insert(found.into()).clone())
    }

    fn explore(&self, through: Through, found: &mut Vec<Dependency>, run: Run<'_>) -> Result<()> {
        let (Through::Item(frame, _) | Through::Callers(frame) | Through::Contents(frame)) =
            through;
        let caller = self.frame(frame).caller;
        let (edges, caller) = match (through, caller) {
            (Through::Contents(_), _) => {
                for inner in self.frames_under(frame, run)? {
                    let resources = self
                        .definition(inner)
                        .enumerate()
                        .filter(|(_, item)| matches!(item.kind, ItemKind::Resource(_)));
                    found.extend(resources.map(|(id, _)| (inner, id, None)));
                }
                return Ok(());
            }
            (Through::Item(_, id), _)
                if self.module.0.graph.cycle(self.node_of(frame), id).is_some() =>
            {
                return Ok(());
            }
            (Through::Item(_, id), _)
                if !matches!(self.item(frame, id).kind, ItemKind::Variable(_)) =>
            {
                return self.follow(&self.item(frame, id).edges, &self.site(frame), found, run);
            }
            (_, None) => return Ok(()),
            (Through::Item(_, id), Some(caller)) => {
                let passed =
                    self.item(caller.frame, caller.item).passed(&self.item(frame, id).name);
                (passed.map_or(&[][..], |(_, edges)| edges), caller)
            }
            (Through::Callers(_), Some(caller)) => {
                found.extend(self.reach(Through::Callers(caller.frame), run)?.iter());
                (&self.item(caller.frame, caller.item).edges[..], caller)
            }
        };
        self.follow(edges, &self.instance_site(caller, run)?, found, run)
    }

    fn follow(
        &self,
        edges: &[Edge],
        site: &Site<'_>,
        found: &mut Vec<Dependency>,
        run: Run<'_>,
    ) -> Result<()> {
        let frame = site.frame;
        for edge in edges {
            run.budget.spend(1)?;
            match self.item(frame, edge.item).kind {
                ItemKind::Resource(_) => {
                    found.push((frame, edge.item, self.picked(edge, site, run)?))
                }
                ItemKind::Call(_) => self.follow_into_call(edge, site, found, run)?,
                _ => found.extend(self.reach(Through::Item(frame, edge.item), run)?.iter()),
            }
        }
        Ok(())
    }

    fn follow_into_call(
        &self,
        edge: &Edge,
        site: &Site<'_>,
        found: &mut Vec<Dependency>,
        run: Run<'_>,
    ) -> Result<()> {
        let (frame, call) = (site.frame, edge.item);
        let node = self.module.0.tree.child(self.node_of(frame), call);
        let children = match (node, self.picked(edge, site, run)?) {
            (Some(node), Some(position)) => {
                vec![self.called_frame(InstanceId { frame, item: call, position }, node, run)?]
            }
            _ => self.called_frames(frame, call, run)?,
        };
        if children.is_empty() {
            found.extend(self.reach(Through::Item(frame, call), run)?.iter());
        }
        for child in children {
            found.extend(self.reach(Through::Callers(child), run)?.iter());
            if edge.is_ordering && edge.output.is_none() {
                found.extend(self.reach(Through::Contents(child), run)?.iter());
            }
            for &output in self.definition(child).outputs_named(edge.output.as_deref()) {
                found.extend(self.reach(Through::Item(child, output), run)?.iter());
            }
        }
        Ok(())
    }

    /// The position of the one instance that a reference picks, if that can be told.
    fn picked(&self, edge: &Edge, site: &Site<'_>, run: Run<'_>) -> Result<Option<u32>> {
        let key = match &edge.key {
            Some(key) => tolerate(key.evaluate(run, site))?,
            None if edge.shares_keys => Some(site.key.clone()),
            None => return Ok(None),
        };
        let expansion = tolerate(self.expansion(site.frame, edge.item, run))?;
        // Which instance a sensitive key picks is a secret too.
        Ok(key
            .filter(|key| key.marks().is_empty())
            .zip(expansion)
            .and_then(|(key, expansion)| expansion.position(&key)))
    }
}

/// The instances of a block, or just its address where listing them for each dependent would be too much.
pub(super) fn abridge(
    instances: Arc<[SmolStr]>,
    dependents: usize,
    block: impl FnOnce() -> String,
    notes: &mut Vec<String>,
) -> Arc<[SmolStr]> {
    const MOST_PAIRS: usize = 1_000_000;
    if instances.len() == 1 || instances.len().saturating_mul(dependents) <= MOST_PAIRS {
        return instances;
    }
    let block = block();
    notes.push(format!("in `depends_on`, `{block}` stands for its {} instances", instances.len()));
    [block.into()].into()
}

/// Drops repeats, and single instances of a resource that is there as a whole.
fn settle(found: &mut Vec<Dependency>) {
    found.sort_unstable();
    found.dedup_by(|later, earlier| later == earlier || (later.0, later.1, None) == *earlier);
}
