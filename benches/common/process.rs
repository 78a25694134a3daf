//! Runs and measures whole commands.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::timing::{in_turns, median, time};

pub struct Job {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub folder: PathBuf,
    /// A file for standard input.
    pub input: Option<PathBuf>,
}

pub struct Cost {
    pub nanoseconds: f64,
    /// Peak resident memory, if GNU time is installed.
    pub kilobytes: Option<f64>,
}

impl Job {
    pub fn new(program: impl Into<PathBuf>, folder: &Path, arguments: &[&str]) -> Self {
        let arguments = arguments.iter().map(ToString::to_string).collect();
        Self { program: program.into(), arguments, folder: folder.into(), input: None }
    }

    pub fn reading(self, name: &str) -> Self {
        Self { input: Some(self.folder.join(name)), ..self }
    }

    fn prepare<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let input =
            self.input.as_ref().map_or_else(Stdio::null, |path| File::open(path).unwrap().into());
        command
            .args(&self.arguments)
            .current_dir(&self.folder)
            .env("CHECKPOINT_DISABLE", "1")
            .stdin(input)
    }

    /// What it prints. It must succeed.
    pub fn output(&self) -> String {
        let done = self.prepare(&mut Command::new(&self.program)).output().unwrap();
        assert!(
            done.status.success(),
            "{:?}: {}",
            self.arguments,
            String::from_utf8_lossy(&done.stderr)
        );
        String::from_utf8(done.stdout).unwrap()
    }

    /// What each of two jobs costs, from start to exit.
    pub fn compare(jobs: [&Self; 2]) -> [Cost; 2] {
        let times = in_turns(|| jobs.map(|job| time(|| job.output()))).map(median);
        [0, 1].map(|index| Cost { nanoseconds: times[index], kilobytes: jobs[index].peak() })
    }

    fn peak(&self) -> Option<f64> {
        let done = self
            .prepare(Command::new("time").args(["-f", "%M"]).arg(&self.program))
            .output()
            .ok()?;
        String::from_utf8_lossy(&done.stderr).lines().last()?.parse().ok()
    }
}

impl Cost {
    pub fn memory(&self) -> String {
        self.kilobytes
            .map_or("skipped".into(), |kilobytes| format!("{:.1} MiB", kilobytes / 1024.0))
    }
}

/// A temporary folder with these files.
pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}
