//! Files, the clock and randomness, as the embedder grants them.

mod files;

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

pub(crate) use files::FileKind;
use files::Grant;

use crate::diagnostic::{Error, Result};

/// What evaluation may see of the world outside. The default grants nothing.
///
/// Reading a file that is not granted is an error that `try` cannot catch. A function that needs
/// anything else that is not granted, such as `timestamp` or `uuid`, gives an unknown value.
///
/// ```
/// use hcl_eval::{Host, Limits};
///
/// let host = Host::default().allow_read("src").working_dir("src").allow_clock();
/// assert!(host.read("lib.rs", &Limits::default()).is_ok());
/// assert!(host.read("../Cargo.toml", &Limits::default()).is_err());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Host(Arc<Grants>);

#[derive(Clone, Debug, Default)]
struct Grants {
    folders: Vec<Arc<Grant>>,
    working_dir: Option<PathBuf>,
    home_dir: Option<PathBuf>,
    clock: Option<Clock>,
    randomness: bool,
}

#[derive(Clone, Copy, Debug)]
enum Clock {
    /// With the time at which it was granted.
    System(SystemTime),
    Fixed(SystemTime),
}

impl Host {
    /// Grants reading everything under `folder`. Neither `..` nor a symbolic link leads out of it.
    ///
    /// A relative `folder` starts from the process's current folder.
    #[must_use]
    pub fn allow_read(self, folder: impl AsRef<Path>) -> Self {
        self.with(|grants| grants.folders.push(Arc::new(Grant::new(absolute(folder.as_ref())))))
    }

    /// Sets the folder that relative paths start from, and lets `abspath` reveal it.
    ///
    /// This grants no reading. Without it, files are looked for in the process's current folder.
    #[must_use]
    pub fn working_dir(self, folder: impl AsRef<Path>) -> Self {
        self.with(|grants| grants.working_dir = Some(absolute(folder.as_ref())))
    }

    /// Sets the folder that `~` stands for, and lets `pathexpand` reveal it. This grants no reading.
    #[must_use]
    pub fn home_dir(self, folder: impl AsRef<Path>) -> Self {
        self.with(|grants| grants.home_dir = Some(absolute(folder.as_ref())))
    }

    /// Grants the system clock to `timestamp`. `plantimestamp` gives the time of this call.
    #[must_use]
    pub fn allow_clock(self) -> Self {
        self.with(|grants| grants.clock = Some(Clock::System(SystemTime::now())))
    }

    /// Grants a clock that always shows `time`, for results that can be repeated.
    #[must_use]
    pub fn fixed_clock(self, time: SystemTime) -> Self {
        self.with(|grants| grants.clock = Some(Clock::Fixed(time)))
    }

    /// Grants the system's randomness to `uuid` and `bcrypt`.
    #[must_use]
    pub fn allow_randomness(self) -> Self {
        self.with(|grants| grants.randomness = true)
    }

    fn with(mut self, change: impl FnOnce(&mut Grants)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// The absolute folder that relative paths start from, if one was set.
    pub(crate) fn working_folder(&self) -> Option<&Path> {
        self.0.working_dir.as_deref()
    }

    pub(crate) fn home_folder(&self) -> Option<&Path> {
        self.0.home_dir.as_deref()
    }

    /// Whether evaluating again would give the same values.
    #[cfg(feature = "edit")]
    pub(crate) fn is_repeatable(&self) -> bool {
        !self.0.randomness && !matches!(self.0.clock, Some(Clock::System(_)))
    }

    /// The time, if a clock is granted.
    pub(crate) fn now(&self) -> Option<SystemTime> {
        self.0.clock.map(|clock| match clock {
            Clock::System(_) => SystemTime::now(),
            Clock::Fixed(time) => time,
        })
    }

    /// The time at which the clock was granted, if it was.
    pub(crate) fn started(&self) -> Option<SystemTime> {
        self.0.clock.map(|(Clock::System(time) | Clock::Fixed(time))| time)
    }

    /// Random bytes, if randomness is granted.
    pub(crate) fn random<const N: usize>(&self) -> Result<Option<[u8; N]>> {
        if !self.0.randomness {
            return Ok(None);
        }
        let mut bytes = [0; N];
        getrandom::fill(&mut bytes).map_err(|error| {
            Error::new(format!("the system gave no randomness: {error}")).uncatchable()
        })?;
        Ok(Some(bytes))
    }

    /// The absolute form of a path that an expression names.
    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        match &self.0.working_dir {
            Some(folder) => clean(&folder.join(path)),
            None => absolute(path),
        }
    }
}

fn absolute(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    clean(&std::path::absolute(&path).unwrap_or(path))
}

/// Removes `.` and `..` by the text alone, as Terraform does before it opens a file.
pub(crate) fn clean(path: &Path) -> PathBuf {
    let mut cleaned = PathBuf::new();
    for part in path.components() {
        match (part, cleaned.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(cleaned.pop()),
            _ => cleaned.push(part),
        }
    }
    if cleaned.as_os_str().is_empty() { ".".into() } else { cleaned }
}
