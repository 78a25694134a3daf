//! Reading inside the granted folders, and nowhere else.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use cap_std::fs::{Dir, FileType};

use super::Host;
use crate::diagnostic::{Error, ErrorKind, Limit, Limits, Result};

/// A folder that may be read. It is opened on first use.
#[derive(Debug)]
pub(super) struct Grant {
    path: PathBuf,
    opened: OnceLock<Option<Opened>>,
}

#[derive(Debug)]
struct Opened {
    dir: Dir,
    real_path: PathBuf,
}

impl Grant {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, opened: OnceLock::new() }
    }

    /// The open folder and the rest of `path`, if `path` is spelled as being inside it.
    fn enter<'a>(&self, path: &'a Path) -> Option<(&Dir, &'a Path)> {
        let open = || {
            let real_path = self.path.canonicalize().ok()?;
            let dir = Dir::open_ambient_dir(&real_path, cap_std::ambient_authority()).ok()?;
            Some(Opened { dir, real_path })
        };
        let Opened { dir, real_path } = self.opened.get_or_init(open).as_ref()?;
        let rest = path.strip_prefix(&self.path).or_else(|_| path.strip_prefix(real_path)).ok()?;
        Some((dir, if rest.as_os_str().is_empty() { Path::new(".") } else { rest }))
    }
}

/// What a path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    File,
    Folder,
    /// Only [`Host::list`] reports these; [`Host::kind`] follows them.
    Link,
    /// A device, pipe or socket.
    Special,
}

impl From<FileType> for FileKind {
    fn from(kind: FileType) -> Self {
        match kind {
            _ if kind.is_file() => Self::File,
            _ if kind.is_dir() => Self::Folder,
            _ if kind.is_symlink() => Self::Link,
            _ => Self::Special,
        }
    }
}

impl Host {
    /// Reads a file as `file` does: only a regular file, in a granted folder, and no larger than
    /// [`Limit::SourceSize`].
    pub fn read(&self, path: impl AsRef<Path>, limits: &Limits) -> Result<Vec<u8>> {
        let path = path.as_ref();
        // Look before opening, because opening a pipe blocks.
        let metadata = self.access(path, |dir, rest| dir.metadata(rest))?;
        let metadata = metadata.map_err(|error| unreadable(path, &error))?;
        match metadata.file_type().into() {
            FileKind::File => limits.check(Limit::SourceSize, metadata.len())?,
            FileKind::Folder => {
                return Err(Error::new(format!("{path:?} is a folder, not a file")));
            }
            FileKind::Link | FileKind::Special => {
                let message = format!("{path:?} is a device, pipe or socket, which is never read");
                return Err(ErrorKind::Denied(message.into()).into());
            }
        }
        let read = |dir: &Dir, rest: &Path| {
            let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
            let most = limits.get(Limit::SourceSize).saturating_add(1);
            dir.open(rest)?.take(most).read_to_end(&mut bytes).map(|_| bytes)
        };
        let bytes = self.access(path, read)?.map_err(|error| unreadable(path, &error))?;
        limits.check(Limit::SourceSize, bytes.len() as u64)?;
        Ok(bytes)
    }

    /// What `path` names after following links, or `None` if nothing is there.
    pub(crate) fn kind(&self, path: &Path) -> Result<Option<FileKind>> {
        match self.access(path, |dir, rest| dir.metadata(rest))? {
            Ok(metadata) => Ok(Some(metadata.file_type().into())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(unreadable(path, &error)),
        }
    }

    /// The entries of a folder, in no order.
    pub(crate) fn list(&self, folder: &Path) -> Result<Vec<(String, FileKind)>> {
        let describe = |entry: io::Result<cap_std::fs::DirEntry>| {
            let entry = entry?;
            Ok((entry.file_name().to_string_lossy().into_owned(), entry.file_type()?.into()))
        };
        self.access(folder, |dir, rest| dir.read_dir(rest)?.map(describe).collect())?
            .map_err(|error| unreadable(folder, &error))
    }

    /// Runs `action` through a grant that covers `path`. The outer error is the denial.
    fn access<T>(
        &self,
        path: &Path,
        action: impl Fn(&Dir, &Path) -> io::Result<T>,
    ) -> Result<io::Result<T>> {
        if self.0.folders.is_empty() {
            return Err(denied(path));
        }
        let attempt = |path: &Path| {
            let entered = self.0.folders.iter().filter_map(|grant| grant.enter(path));
            entered.map(|(dir, rest)| action(dir, rest)).find(|outcome| !escaped(outcome))
        };
        let spelled = self.resolve(path);
        // A link may be absolute, or lead from one granted folder to another.
        let followed = || attempt(&follow_links(&spelled)?);
        attempt(&spelled).or_else(followed).ok_or_else(|| denied(path))
    }
}

/// cap-std reports a path that leaves its folder as a denial that did not come from the system.
fn escaped<T>(outcome: &io::Result<T>) -> bool {
    outcome.as_ref().is_err_and(|error| {
        error.kind() == io::ErrorKind::PermissionDenied && error.raw_os_error().is_none()
    })
}

/// `path` with the links resolved in as much of it as exists.
fn follow_links(path: &Path) -> Option<PathBuf> {
    const LONGEST_PATH: usize = 4096;
    if path.as_os_str().len() > LONGEST_PATH {
        return None;
    }
    path.ancestors().find_map(|start| {
        let mut real = start.canonicalize().ok()?;
        real.extend(path.strip_prefix(start).ok()?);
        Some(real)
    })
}

fn denied(path: &Path) -> Error {
    let message = format!(
        "{path:?} leads outside the folders that may be read; \
         grant its folder with `--allow-read DIR` or `Host::allow_read`"
    );
    ErrorKind::Denied(message.into()).into()
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::new(match error.kind() {
        io::ErrorKind::NotFound => format!("there is no file at {path:?}"),
        _ => format!("cannot read {path:?}: {error}"),
    })
}
