//! The arguments and nested blocks of a resource instance.

use smol_str::SmolStr;

use super::{Cell, InstanceId, Site, Solver, is_limit, merge};
use crate::diagnostic::{Error, ErrorKind, Result, with_stack};
use crate::eval::Run;
use crate::module::load::{Content, Formula, ItemKind, Nested};
use crate::value::{Kind, Marks, Needs, Number, Refinement, Type, Value};

struct Builder<'a> {
    site: Site<'a>,
    run: Run<'a>,
    faults: Vec<Error>,
}

impl Solver {
    pub(super) fn arguments(&self, instance: InstanceId, run: Run<'_>) -> Result<Value> {
        let ItemKind::Resource(resource) = &self.item(instance.frame, instance.item).kind else {
            return Ok(Value::NULL);
        };
        let mut builder =
            Builder { site: self.instance_site(instance, run)?, run, faults: Vec::new() };
        let address = self.instance_address(instance, run)?;
        let arguments = builder.content(&resource.content, &address)?;
        if !builder.faults.is_empty() {
            let faults = builder.faults.into_iter().map(|fault| fault.in_instance(&address));
            self.faults.borrow_mut().insert(instance, faults.collect());
        }
        Ok(arguments)
    }

    pub(super) fn instance_value(&self, instance: InstanceId, run: Run<'_>) -> Result<Value> {
        let address = self.instance_address(instance, run)?;
        let configured = Value::open_object(&address, self.get(Cell::Arguments(instance), run)?);
        let recorded = self.snapshot().and_then(|snapshot| {
            snapshot.records[*snapshot.by_address.get(&address)?].attributes.as_ref().ok()
        });
        let merged = recorded.map_or(configured.clone(), |recorded| {
            merge::instance(recorded, Some(&configured), &address)
        });
        Ok(self.supplied.complete(merged, &address))
    }
}

impl Builder<'_> {
    /// An object of the arguments and blocks that are set.
    fn content(&mut self, content: &Content, address: &str) -> Result<Value> {
        let mut entries = Vec::with_capacity(content.arguments.len() + content.blocks.len());
        for argument in &content.arguments {
            let value = argument.value.evaluate(self.run, &self.site);
            let value = self.or_unknown(value, address, &argument.name)?;
            if !value.is_null() {
                entries.push((argument.name.clone(), value));
            }
        }
        for group in content.blocks.chunk_by(|a, b| a.kind == b.kind) {
            let kind = &group[0].kind;
            let blocks = with_stack(|| self.blocks(group, &format!("{address}.{kind}")));
            let blocks = self.or_unknown(blocks, address, kind)?;
            if blocks.as_slice().is_none_or(|blocks| !blocks.is_empty()) {
                entries.push((kind.clone(), blocks));
            }
        }
        self.run.budget.spend(4 + 2 * entries.len() as u64)?;
        Value::object_of(entries).within(&self.run.environment.limits)
    }

    /// An argument that fails is unknown, and leaves the others standing.
    fn or_unknown(&mut self, result: Result<Value>, address: &str, name: &str) -> Result<Value> {
        result.or_else(|error| {
            if is_limit(&error) {
                return Err(error);
            }
            self.faults.push(error);
            Ok(Value::unknown(Type::Dynamic, &format!("{address}.{name}")))
        })
    }

    /// A tuple of the blocks of one kind, or an unknown if their number is.
    fn blocks(&mut self, group: &[Nested], address: &str) -> Result<Value> {
        let mut blocks = Vec::new();
        for nested in group {
            let Some((iterator, for_each)) = &nested.dynamic else {
                self.push_block(&nested.content, address, Marks::NONE, &mut blocks)?;
                continue;
            };
            let source = self.iterable(for_each)?;
            let Some(collection) =
                source.bare().as_collection().filter(|collection| collection.has_known_length())
            else {
                return Ok(Value::pending(
                    Type::Dynamic,
                    Refinement::default(),
                    Needs::of([&source]),
                )
                .with_marks(source.marks()));
            };
            for (index, element) in collection.values().iter().enumerate() {
                let key = match collection.names().get(index) {
                    Some(name) => Value::composed(name.clone()),
                    None if collection.kind == Kind::Set => element.clone(),
                    None => Number::from_length(index).into(),
                };
                let entries = vec![
                    (SmolStr::new_static("key"), key),
                    (SmolStr::new_static("value"), element.clone()),
                ];
                self.site.iterators.0.push(iterator.clone());
                self.site.iterators.1.push(Value::object_of(entries).with_marks(source.marks()));
                let pushed = self.push_block(&nested.content, address, source.marks(), &mut blocks);
                self.site.iterators.0.pop();
                self.site.iterators.1.pop();
                pushed?;
            }
        }
        Ok(Value::tuple(blocks))
    }

    fn push_block(
        &mut self,
        content: &Content,
        address: &str,
        marks: Marks,
        blocks: &mut Vec<Value>,
    ) -> Result<()> {
        let address = format!("{address}[{}]", blocks.len());
        let block = Value::open_object(&address, self.content(content, &address)?);
        self.run
            .budget
            .spend_bytes(size_of::<crate::value::Unknown>() as u64 + address.len() as u64)?;
        blocks.push(block.with_marks(marks));
        Ok(())
    }

    fn iterable(&self, for_each: &Formula) -> Result<Value> {
        let source = for_each.evaluate(self.run, &self.site)?;
        if source.bare().as_collection().is_some()
            || source.is_unknown() && !source.ty().is_primitive()
        {
            return Ok(source);
        }
        let error =
            ErrorKind::Unsupported { action: "make `dynamic` blocks from", found: source.noun() };
        Err(Error::from(error).placed(&for_each.place()))
    }
}
