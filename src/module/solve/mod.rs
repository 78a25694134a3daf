//! Computes the values of a configuration, each on demand and once.
//!
//! Nothing here looks for cycles: the graph has found them all, and marked where to stop.

mod audit;
mod content;
mod dependencies;
mod expansion;
mod items;
mod list;
mod merge;
mod provenance;
mod site;
mod sourceless;
mod supply;

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

pub(crate) use site::Site;

use super::inputs::Ladder;
use super::load::{Definition, Item, ItemId, NodeId};
use super::recording::{Recording, Snapshot};
use super::{Inputs, Module};
use crate::diagnostic::{Class, Error, Result};
use crate::eval::Run;
use crate::function::Budget;
use crate::value::Value;

/// An index into the solver's frames.
pub(crate) type FrameId = u32;

pub(crate) const ROOT: FrameId = 0;

/// One instance of a module.
#[derive(Clone)]
pub(crate) struct Frame {
    pub node: NodeId,
    /// What comes before the addresses in it, such as `module.a["x"].`.
    pub prefix: SmolStr,
    /// The instance of the module call that made it.
    pub caller: Option<InstanceId>,
    /// It stands for any instance with any inputs, so its variables and resources are unknown.
    pub is_hypothetical: bool,
}

/// An instance of a resource or module call, by its position in the block's expansion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct InstanceId {
    pub frame: FrameId,
    pub item: ItemId,
    pub position: u32,
}

/// Something that is computed once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cell {
    /// What a reference to the whole item gives.
    Item(FrameId, ItemId),
    /// The value of a block's `count` or `for_each`.
    Expansion(FrameId, ItemId),
    /// A module call with only one output, so that the others need not be computed.
    Projection(FrameId, ItemId, ItemId),
    /// An object of a resource instance's arguments, as the source gives them.
    Arguments(InstanceId),
    /// A resource instance with all that is known of it.
    Instance(InstanceId),
}

struct Memo {
    result: Result<Value>,
    /// It was computed for a branch not taken, with stand-ins for what host functions return.
    is_provisional: bool,
}

pub(crate) struct Solver {
    pub module: Module,
    pub ladder: Ladder,
    workspace: Value,
    recording: Option<Arc<dyn Recording>>,
    supplied: supply::Supplied,
    cells: RefCell<HashMap<Cell, Memo>>,
    /// The errors of single arguments, which leave the rest of their instance standing.
    faults: RefCell<HashMap<InstanceId, Vec<Error>>>,
    frames: RefCell<Frames>,
    census: RefCell<expansion::Census>,
    index: RefCell<list::Index>,
    audit: OnceCell<audit::Audit>,
}

#[derive(Default)]
struct Frames {
    all: Vec<Frame>,
    called: HashMap<InstanceId, FrameId>,
    hypothetical: HashMap<NodeId, FrameId>,
}

impl Cell {
    fn owner(self) -> (FrameId, ItemId) {
        match self {
            Self::Item(frame, item)
            | Self::Expansion(frame, item)
            | Self::Projection(frame, item, _) => (frame, item),
            Self::Arguments(instance) | Self::Instance(instance) => (instance.frame, instance.item),
        }
    }
}

impl Solver {
    pub(super) fn new(module: Module, inputs: Inputs) -> Result<Self> {
        let environment = &*module.0.engine.0;
        let ladder = Ladder::build(
            &module.0,
            &inputs,
            Run::new(environment, &Budget::new(&environment.limits)),
        )?;
        let root =
            Frame { node: 0, prefix: SmolStr::default(), caller: None, is_hypothetical: false };
        Ok(Self {
            module,
            ladder,
            workspace: inputs.workspace.as_deref().unwrap_or("default").into(),
            recording: inputs.recording,
            supplied: supply::Supplied::default(),
            cells: RefCell::default(),
            faults: RefCell::default(),
            frames: RefCell::new(Frames { all: vec![root], ..Frames::default() }),
            census: RefCell::default(),
            index: RefCell::default(),
            audit: OnceCell::new(),
        })
    }

    pub fn get(&self, cell: Cell, run: Run<'_>) -> Result<Value> {
        if let Some(memo) =
            self.cells.borrow().get(&cell).filter(|memo| run.speculative || !memo.is_provisional)
        {
            // Each reader keeps a copy of an error, which may quote a long value.
            let copied = memo.result.as_ref().err().filter(|error| !is_limit(error));
            run.budget.spend_bytes(copied.map_or(0, Error::weight))?;
            return memo.result.clone();
        }
        let (frame, item) = cell.owner();
        let result = match self.module.0.graph.cycle(self.node_of(frame), item) {
            Some(cycle) => Err(cycle.clone()),
            None => run.budget.spend(1).and_then(|()| self.compute(cell, run)),
        };
        let result = result.map_err(|error| self.attribute(error, frame, item));
        // A request with more of its budget left may get further.
        if !result.as_ref().is_err_and(is_limit) || run.budget.spend(1).is_ok() {
            let is_provisional = run.speculative && !result.as_ref().is_ok_and(Value::is_known);
            self.cells.borrow_mut().insert(cell, Memo { result: result.clone(), is_provisional });
            self.supplied.watch(cell, &result);
        }
        result
    }

    fn compute(&self, cell: Cell, run: Run<'_>) -> Result<Value> {
        match cell {
            Cell::Item(frame, item) => self.item_value(frame, item, run),
            Cell::Expansion(frame, item) => self.expand(frame, item, run),
            Cell::Projection(frame, call, output) => {
                self.call_value(frame, call, Some(output), run)
            }
            Cell::Arguments(instance) => self.arguments(instance, run),
            Cell::Instance(instance) => self.instance_value(instance, run),
        }
    }

    pub fn frame(&self, id: FrameId) -> Frame {
        self.frames.borrow().all[id as usize].clone()
    }

    fn node_of(&self, frame: FrameId) -> NodeId {
        self.frames.borrow().all[frame as usize].node
    }

    pub fn definition(&self, frame: FrameId) -> &Definition {
        &self.module.0.tree.node(self.node_of(frame)).definition
    }

    pub fn item(&self, frame: FrameId, item: ItemId) -> &Item {
        self.definition(frame).item(item)
    }

    /// The address of a block, from the root.
    pub fn address(&self, frame: FrameId, item: ItemId) -> String {
        [self.frame(frame).prefix.as_str(), &self.item(frame, item).address].concat()
    }

    /// Says which instance of a module an error arose in.
    fn attribute(&self, error: Error, frame: FrameId, item: ItemId) -> Error {
        let is_called = self.frame(frame).caller.is_some();
        error.in_instance(&if is_called { self.address(frame, item) } else { String::new() })
    }

    fn snapshot(&self) -> Option<&Snapshot> {
        self.recording.as_ref().map(|recording| recording.snapshot())
    }

    /// The frame of a node in which nothing is known but what holds for any input.
    pub fn hypothetical_frame(&self, node: NodeId) -> FrameId {
        let Frames { all, hypothetical, .. } = &mut *self.frames.borrow_mut();
        *hypothetical.entry(node).or_insert_with(|| {
            all.push(Frame {
                node,
                prefix: self.module.0.tree.node(node).prefix.clone(),
                caller: None,
                is_hypothetical: true,
            });
            all.len() as FrameId - 1
        })
    }
}

fn is_limit(error: &Error) -> bool {
    error.class() == Class::Limit
}

/// `None` for an error that someone else reports. A limit still stops everything.
fn tolerate<T>(result: Result<T>) -> Result<Option<T>> {
    result.map(Some).or_else(|error| if is_limit(&error) { Err(error) } else { Ok(None) })
}
