//! Plans and state, read as a source of resource values.

mod address;
mod decode;
mod format;
mod outline;
mod records;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Error, ErrorKind, Limit, Result, Text};
use crate::engine::Engine;
use crate::function::Budget;
use crate::module::Inputs;
use crate::module::load::read_bytes;
use crate::module::recording::{Outline, Recording, Snapshot};

/// A plan or a state, to give to [`Inputs::plan`]. Cheap to clone, `Send` and `Sync`.
///
/// ```
/// use hcl_eval::{Engine, Inputs};
///
/// let engine = Engine::default();
/// let plan = engine.read_plan("examples/orders/plan.json")?;
/// let mut orders = engine.load_module("examples/orders")?.instantiate(Inputs::new().plan(plan))?;
/// assert_eq!(orders.output("queue_url")?.needs(), ["aws_sqs_queue.work.url"]);
///
/// orders.supply("aws_sqs_queue.work.url", "https://queue.example/work");
/// assert!(orders.output("queue_url")?.is_known());
/// # Ok::<(), hcl_eval::Error>(())
/// ```
#[derive(Clone)]
pub struct Plan(Arc<Contents>);

struct Contents {
    snapshot: Snapshot,
    links: Links,
}

/// What the file says of how its instances relate.
enum Links {
    /// A plan has the references of each expression.
    References(format::Module),
    /// A state has, for each record, the resources that it came after.
    Dependencies(Vec<Vec<String>>),
}

/// A plan repeats each instance several times over, so it may be this much larger than source.
const SIZE_ALLOWANCE: u64 = 16;

impl Engine {
    /// Reads a plan or state from a file. See [`Engine::parse_plan`].
    pub fn read_plan(&self, path: impl AsRef<Path>) -> Result<Plan> {
        let path = path.as_ref();
        let most = self.0.limits.get(Limit::SourceSize).saturating_mul(SIZE_ALLOWANCE);
        let bytes = read_bytes(path, &self.0.limits.with(Limit::SourceSize, most))?;
        self.parse_plan(&bytes).map_err(|error| error.with_note(format!("while reading {path:?}")))
    }

    /// Reads what `terraform show -json` prints for a plan or a state, or a version 4 `terraform.tfstate`.
    pub fn parse_plan(&self, bytes: &[u8]) -> Result<Plan> {
        const SHOW: &str = "`terraform show -json FILE > FILE.json` writes what can be read";
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(unreadable("this is a binary plan").with_hint(SHOW));
        }
        let text = str::from_utf8(bytes)
            .map_err(|_| unreadable("this is not UTF-8 text").with_hint("save it as UTF-8"))?;
        let document =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
                // serde's own message can quote the file, which holds secrets.
                let at = format!("line {}, column {}", error.line(), error.column());
                match error.classify() {
                    serde_json::error::Category::Eof => {
                        unreadable(format!("the file is cut short at {at}"))
                            .with_hint("write it again")
                    }
                    serde_json::error::Category::Data => {
                        unreadable(format!("this is not a plan or state: see {at}")).with_hint(SHOW)
                    }
                    _ => unreadable(format!("this is not JSON: see {at}")).with_hint(SHOW),
                }
            })?;
        Ok(Plan(Arc::new(records::read(document, &self.0.limits)?)))
    }
}

impl Inputs {
    /// Takes resource attributes from a plan or state, and variables from a plan.
    ///
    /// Where it has a value, it wins. Where it has none, the source fills in what is known. For a
    /// folder with no configuration files, it is all there is.
    pub fn plan(mut self, plan: Plan) -> Self {
        self.recording = Some(plan.0);
        self
    }
}

impl Recording for Contents {
    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn outlines(&self, budget: &Budget) -> Result<Vec<Outline>> {
        match &self.links {
            Links::References(root) => outline::from_references(&self.snapshot, root, budget),
            Links::Dependencies(lists) => Ok(outline::from_dependencies(&self.snapshot, lists)),
        }
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Plan({} instances)", self.0.snapshot.records.len())
    }
}

fn unreadable(message: impl Into<Text>) -> Error {
    ErrorKind::Input(message.into()).into()
}
