//! The options that every command takes, and the engine that they describe.

use std::path::PathBuf;

use clap::Args;
use hcl_eval::{Dialect, Engine, Error, Host, Limit, Limits, Result, Value};

#[derive(Args)]
#[command(next_help_heading = "Common options", next_display_order = 100)]
pub struct Options {
    /// Work on the module in DIR; other paths then start from there
    #[arg(short = 'C', long, value_name = "DIR", global = true)]
    chdir: Option<PathBuf>,
    /// 0.7, 0.11, 0.12, 1.x or opentofu, or a version of one
    #[arg(long, default_value_t, global = true)]
    pub dialect: Dialect,
    /// Print sensitive values in the clear
    #[arg(long, global = true)]
    pub show_sensitive: bool,
    /// Let file functions read DIR, beside the git repository or module folder
    #[arg(long, value_name = "DIR", global = true)]
    allow_read: Vec<PathBuf>,
    /// Change a limit: source-size, nesting, module-depth, instances, steps or value-size
    #[arg(long, value_name = "NAME=N", value_parser = parse_limit, global = true)]
    limit: Vec<(Limit, u64)>,
    /// Never use colour
    #[arg(long, global = true)]
    pub no_color: bool,
    /// What `path.cwd` is, which `-C` does not change.
    #[arg(skip = std::env::current_dir().unwrap_or_default())]
    started_in: PathBuf,
}

impl Options {
    pub fn enter_folder(&self) -> Result<()> {
        let Some(folder) = &self.chdir else { return Ok(()) };
        std::env::set_current_dir(folder)
            .map_err(|error| Error::new(format!("cannot enter the folder {folder:?}: {error}")))
    }

    /// An engine that may read files but has no clock or randomness, as in a plan.
    pub fn planning_engine(&self) -> Result<Engine> {
        Ok(self.engine_with(self.host()?))
    }

    /// An engine that also has the clock and randomness, as in an apply.
    pub fn engine(&self) -> Result<Engine> {
        Ok(self.engine_with(self.host()?.allow_clock().allow_randomness()))
    }

    fn engine_with(&self, host: Host) -> Engine {
        Engine::builder(self.dialect).limits(self.limits()).host(host).build()
    }

    fn limits(&self) -> Limits {
        self.limit.iter().fold(Limits::default(), |limits, &(limit, most)| limits.with(limit, most))
    }

    fn host(&self) -> Result<Host> {
        let folder = std::env::current_dir()
            .map_err(|error| Error::new(format!("cannot find the current folder: {error}")))?;
        let repository = folder.ancestors().find(|parent| parent.join(".git").exists());
        let mut host =
            Host::default().working_dir(&self.started_in).allow_read(repository.unwrap_or(&folder));
        if let Some(home) = std::env::home_dir() {
            host = host.home_dir(home);
        }
        for granted in &self.allow_read {
            if !granted.is_dir() {
                return Err(Error::new(format!(
                    "`--allow-read` needs a folder, and {granted:?} is not one"
                )));
            }
            host = host.allow_read(granted);
        }
        Ok(host)
    }

    /// The value as it may be printed: in the clear only with `--show-sensitive`.
    pub fn shown(&self, value: &Value) -> Value {
        let is_withheld = value.is_sensitive() || value.is_ephemeral();
        if self.show_sensitive && is_withheld { value.unmarked() } else { value.clone() }
    }
}

fn parse_limit(text: &str) -> Result<(Limit, u64), String> {
    let (name, most) = text.split_once('=').ok_or("write it as NAME=N, such as steps=1000000")?;
    let Some(limit) = Limit::ALL.into_iter().find(|limit| limit.name() == name) else {
        return Err(format!("the limits are {}", Limit::ALL.map(Limit::name).join(", ")));
    };
    Ok((limit, most.parse().map_err(|_| "N must be a whole number, 0 or more")?))
}
