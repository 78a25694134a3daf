//! The order of all items across modules, and the cycles that leave some without one.

use foldhash::HashMap;

use super::{Edge, ItemId, ItemKind, NodeId, Tree};
use crate::diagnostic::{Error, ErrorKind};

/// An item of one node. A module call has a second vertex, for all that is inside it being done.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Vertex {
    Item(NodeId, ItemId),
    Finished(NodeId),
}

pub(crate) struct Graph {
    /// Where each node's vertices start.
    offsets: Vec<usize>,
    /// Each vertex's position in an order that puts dependencies first.
    ranks: Vec<u32>,
    /// Every cycle passes through one of these, so evaluation that stops at them always ends.
    cycles: HashMap<usize, Error>,
}

const UNSEEN: u32 = u32::MAX;
const OPEN: u32 = u32::MAX - 1;

impl Graph {
    pub fn of(tree: &Tree, diagnostics: &mut Vec<Error>) -> Self {
        let mut total = 0;
        let offsets = tree.nodes.iter().map(|node| {
            total += node.definition.items.len() + 1;
            total - node.definition.items.len() - 1
        });
        let offsets = offsets.collect();
        let mut graph = Self { offsets, ranks: vec![UNSEEN; total], cycles: HashMap::default() };
        let mut next_rank = 0;
        let mut path: Vec<(Vertex, usize)> = Vec::new();
        let mut pending = vec![Vertex::Finished(0)];
        loop {
            while let Some(&(done, _)) = path.last().filter(|&&(_, start)| start == pending.len()) {
                let index = graph.index(done);
                graph.ranks[index] = next_rank;
                next_rank += 1;
                path.pop();
            }
            let Some(vertex) = pending.pop() else { return graph };
            let index = graph.index(vertex);
            match graph.ranks[index] {
                UNSEEN => {
                    graph.ranks[index] = OPEN;
                    let start = pending.len();
                    path.push((vertex, start));
                    push_dependencies(tree, vertex, &mut pending);
                    pending[start..].reverse();
                }
                OPEN => graph.note_cycle(tree, vertex, &path, diagnostics),
                _ => {}
            }
        }
    }

    fn index(&self, vertex: Vertex) -> usize {
        match vertex {
            Vertex::Item(node, item) => self.offsets[node as usize] + 1 + item as usize,
            Vertex::Finished(node) => self.offsets[node as usize],
        }
    }

    pub fn rank(&self, node: NodeId, item: ItemId) -> u32 {
        self.ranks[self.index(Vertex::Item(node, item))]
    }

    /// The error of an item that evaluation must stop at.
    #[inline]
    pub fn cycle(&self, node: NodeId, item: ItemId) -> Option<&Error> {
        if self.cycles.is_empty() {
            None
        } else {
            self.cycles.get(&self.index(Vertex::Item(node, item)))
        }
    }

    /// The last vertex of `path` leads back to `start`, which is on it.
    fn note_cycle(
        &mut self,
        tree: &Tree,
        start: Vertex,
        path: &[(Vertex, usize)],
        diagnostics: &mut Vec<Error>,
    ) {
        const MOST_SPELLED: usize = 20;
        let last = path.iter().rev().find_map(|&(vertex, _)| {
            if let Vertex::Item(..) = vertex { Some(vertex) } else { None }
        });
        let stops = [start, last.unwrap_or(start)].map(|vertex| self.index(vertex));
        if self.cycles.contains_key(&stops[1]) {
            return;
        }
        let error = match diagnostics.last() {
            Some(earlier) if self.cycles.len() >= 2 * MOST_SPELLED => earlier.clone(),
            _ => {
                let from =
                    path.iter().rposition(|&(vertex, _)| vertex == start).unwrap_or_default();
                let items = path[from..].iter().filter_map(|&(vertex, _)| match vertex {
                    Vertex::Item(node, item) => {
                        Some((tree.node(node), tree.node(node).definition.item(item)))
                    }
                    Vertex::Finished(_) => None,
                });
                let addresses = items
                    .clone()
                    .chain(items.clone().take(1))
                    .map(|(node, item)| format!("{}{}", node.prefix, item.address));
                let mut addresses = Vec::from_iter(addresses);
                if addresses.len() > 2 * MOST_SPELLED {
                    addresses.splice(MOST_SPELLED..addresses.len() - MOST_SPELLED, ["...".into()]);
                }
                let error = Error::from(ErrorKind::Cycle(addresses));
                let error = items.take(1).fold(error, |error, (_, item)| error.placed(&item.place));
                diagnostics.push(error.clone());
                error
            }
        };
        self.cycles.extend(stops.map(|stop| (stop, error.clone())));
    }
}

fn push_dependencies(tree: &Tree, vertex: Vertex, pending: &mut Vec<Vertex>) {
    let (Vertex::Item(id, _) | Vertex::Finished(id)) = vertex;
    let node = tree.node(id);
    let Vertex::Item(_, item) = vertex else {
        for (item, _) in node.definition.enumerate() {
            pending.push(Vertex::Item(id, item));
            pending.extend(tree.child(id, item).map(Vertex::Finished));
        }
        return;
    };
    let item = node.definition.item(item);
    item.edges.iter().for_each(|edge| push_targets(tree, id, edge, pending));
    if let Some((parent, call)) = node.parent {
        pending.push(Vertex::Item(parent, call));
        if let (ItemKind::Variable(_), Some((_, edges))) =
            (&item.kind, tree.node(parent).definition.item(call).passed(&item.name))
        {
            edges.iter().for_each(|edge| push_targets(tree, parent, edge, pending));
        }
    }
}

fn push_targets(tree: &Tree, node: NodeId, edge: &Edge, pending: &mut Vec<Vertex>) {
    pending.push(Vertex::Item(node, edge.item));
    let Some(child) = tree.child(node, edge.item) else { return };
    if edge.is_ordering && edge.output.is_none() {
        pending.push(Vertex::Finished(child));
    } else {
        let outputs = tree.node(child).definition.outputs_named(edge.output.as_deref());
        pending.extend(outputs.iter().map(|&output| Vertex::Item(child, output)));
    }
}
