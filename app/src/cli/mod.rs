//! The command line. Results go to standard output; progress and warnings to standard error.

mod archive;
mod assets;
mod attempts;
mod audit;
mod builds;
mod cast;
mod check;
mod compare;
mod dump;
mod excerpt;
mod export;
mod find;
mod fit;
mod game;
mod habits;
mod import;
mod inspect;
mod install;
mod lag;
mod learn;
mod listen;
mod mark;
mod parquet;
mod rerun;
mod rig;
mod rules;
mod run;
mod screenshot;
mod search;
mod settings;
mod table;
mod terminal;
mod ticket;
mod tune;

use crate::files::open::{Opened, open, open_as_recorded};
use crate::files::{inputs, output};
use clap::{Args, Parser, Subcommand};
use footwork_analysis::words::counted;
use footwork_session::{Overlay, Session};
use footwork_sim::{ActorId, Settings};
use game::GameFlag;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

/// A workstation for debugging how game characters move
#[derive(Parser)]
#[command(
    name = "footwork",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "\
Examples:
  footwork                  open the built-in demo
  footwork duel.mcap        open a recording on its worst finding
  footwork playtests/       open every session of a folder
  footwork check duel.mcap  list its findings

Exit status: 0 fine; 1 findings or a difference; 2 input refused."
)]
struct Cli {
    /// The recording, scenario, trace, mesh, animation or folder to open in the workstation [default: the built-in demo]
    file: Option<PathBuf>,
    /// Opens the workstation waiting for a running game, on a port or on ADDRESS:PORT
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "7878", conflicts_with = "file")]
    listen: Option<String>,
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    overrides: Overrides,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Replay(run::Replay),
    #[command(name = "clip")]
    Excerpt(excerpt::Excerpt),
    Import(import::Import),
    Listen(listen::Listen),
    Verify(compare::Verify),
    Diff(compare::Diff),
    Info(inspect::Info),
    Dump(dump::Dump),
    Rig(rig::Describe),
    Assets(assets::List),
    Log(inspect::Log),
    Attempts(attempts::Attempts),
    Check(check::Check),
    Find(find::Find),
    Compare(builds::Compare),
    Ticket(ticket::Ticket),
    Mark(mark::Mark),
    Habits(habits::Habits),
    Audit(audit::Audit),
    Tune(tune::Tune),
    Fit(fit::Fit),
    Learn(learn::Learn),
    Export(export::Export),
    Rerun(rerun::Rerun),
    Screenshot(screenshot::Screenshot),
    Settings(settings::List),
    Rules(rules::List),
    Sample(install::Sample),
    Completions(install::Completions),
}

/// How a command ended, when it did not fail.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Fine = 0,
    /// Findings, a difference or a goal not met.
    Found = 1,
    /// Some input was refused, and that has been reported.
    Refused = 2,
    /// Ctrl-C or a signal to end came first.
    Interrupted = crate::interrupt::STATUS as isize,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Refused(#[from] footwork_session::Error),
    #[error("standard output cannot be written: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Other(String),
}

type Outcome = Result<Status, Failure>;

pub fn main() -> ExitCode {
    crate::interrupt::catch();
    let cli = Cli::parse();
    let mut out = terminal::Out::new();
    let outcome = cli.run(&mut out).and_then(|status| Ok(out.flush().map(|()| status)?));
    let status = match outcome {
        Ok(status) => status,
        // Whoever reads the output, such as `head`, has seen enough.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => Status::Fine,
        Err(failure) => {
            report_error(&failure);
            Status::Refused
        }
    };
    ExitCode::from(status as u8)
}

impl Cli {
    fn run(self, out: &mut dyn Write) -> Outcome {
        let Some(command) = self.command else {
            crate::ui::run(
                self.file,
                self.overrides.overlays()?,
                self.listen,
                self.game.command.clone(),
                &windowless_commands(),
            )
            .map_err(Failure::Other)?;
            return Ok(Status::Fine);
        };
        match command {
            Command::Run(command) => command.run(out),
            Command::Replay(command) => command.run(out),
            Command::Excerpt(command) => command.run(out),
            Command::Import(command) => command.run(out),
            Command::Listen(command) => command.run(out),
            Command::Verify(command) => command.run(out),
            Command::Diff(command) => command.run(out),
            Command::Info(command) => command.run(out),
            Command::Dump(command) => command.run(out),
            Command::Rig(command) => command.run(out),
            Command::Assets(command) => command.run(out),
            Command::Log(command) => command.run(out),
            Command::Attempts(command) => command.run(out),
            Command::Check(command) => command.run(out),
            Command::Find(command) => command.run(out),
            Command::Compare(command) => command.run(out),
            Command::Ticket(command) => command.run(out),
            Command::Mark(command) => command.run(out),
            Command::Habits(command) => command.run(out),
            Command::Audit(command) => command.run(out),
            Command::Tune(command) => command.run(out),
            Command::Fit(command) => command.run(out),
            Command::Learn(command) => command.run(out),
            Command::Export(command) => command.run(out),
            Command::Rerun(command) => command.run(),
            Command::Settings(command) => command.run(out),
            Command::Rules(command) => command.run(out),
            Command::Sample(command) => command.run(out),
            Command::Completions(command) => command.run(out),
            Command::Screenshot(command) => command.run(),
        }
    }
}

/// The commands that need neither a display nor a graphics adapter.
fn windowless_commands() -> Vec<String> {
    let cli = <Cli as clap::CommandFactory>::command();
    let names = cli.get_subcommands().filter_map(|command| match command.get_name() {
        "screenshot" => None,
        "rerun" => Some("rerun --save".into()),
        name => Some(name.into()),
    });
    names.collect()
}

fn report(kind: &str, message: &dyn std::fmt::Display) {
    terminal::say(format_args!("{kind}: {message}"));
}

/// An error has a line for each fault, and has escaped the names in them.
fn report_error(error: &dyn std::error::Error) {
    format!("error: {error:#}").lines().for_each(terminal::say);
}

fn warn(warnings: &[String]) {
    for warning in warnings {
        report("warning", warning);
    }
}

/// For every command that writes a file.
#[derive(Args)]
struct Force {
    /// Replaces whatever is at the output, even a live capture or another kind of file
    #[arg(long)]
    force: bool,
}

impl Force {
    /// Refuses an `output` that is another `kind` of file, or a live capture.
    fn check(&self, output: Option<&Path>, kind: output::Kind) -> footwork_session::Result<()> {
        let remedy = "choose another name, or give --force";
        let output = output.filter(|_| !self.force);
        output.map_or(Ok(()), |path| output::check_replaceable(path, kind, remedy))
    }
}

#[derive(Args, Default)]
struct Overrides {
    /// Lays a parameter file over the settings; may repeat
    #[arg(long, value_name = "FILE")]
    params: Vec<PathBuf>,
    /// Changes one setting, after any --params; may repeat
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl Overrides {
    fn overlays(&self) -> footwork_session::Result<Vec<Overlay>> {
        let files = self.params.iter().map(|path| {
            let overlay = Overlay::read(path)?;
            if overlay.is_empty() {
                report("warning", &format!("{}: holds no settings", path.display()));
            }
            Ok(overlay)
        });
        files.chain(self.set.iter().map(|text| Overlay::assignment(text))).collect()
    }

    /// Opens a session under these overrides, and prints its warnings.
    fn open(&self, path: &Path) -> Result<Opened, Failure> {
        let opened = open(path, &self.overlays()?)?;
        warn(&opened.warnings);
        Ok(opened)
    }

    fn open_as_recorded(&self, path: &Path) -> Result<Opened, Failure> {
        let opened = open_as_recorded(path, &self.overlays()?)?;
        warn(&opened.warnings);
        Ok(opened)
    }

    /// Refuses an `output` that is `input`, a parameter file, or a file that those or a `--set` name.
    fn protect(&self, input: &Path, output: Option<&Path>) -> footwork_session::Result<()> {
        self.protect_files(
            || [inputs::of_session(input), inputs::of_project(input)].concat(),
            output,
        )
    }

    /// As [`Self::protect`]. The `files` are looked for only if there is something to overwrite.
    fn protect_files(
        &self,
        files: impl FnOnce() -> Vec<PathBuf>,
        output: Option<&Path>,
    ) -> footwork_session::Result<()> {
        let Some(output) = output.filter(|output| output.exists()) else { return Ok(()) };
        let mut files = files();
        files.extend(self.params.iter().flat_map(|path| inputs::of_settings(path)));
        let sets = self.set.iter().flat_map(|text| Overlay::assignment(text));
        files.extend(sets.flat_map(|set| inputs::named_by(&set)));
        output::check_distinct(output, files.iter().map(PathBuf::as_path))
    }
}

/// For the commands that show a session as it is, and so simulate only a scenario.
#[derive(Args)]
struct Shown {
    /// A recording, a trace, or a scenario to simulate
    #[arg(value_name = "SESSION")]
    path: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

impl Shown {
    fn open(&self) -> Result<Arc<Session>, Failure> {
        let Opened { session, changes, .. } = self.overrides.open_as_recorded(&self.path)?;
        if changes.is_empty() {
            return Ok(session);
        }
        let cause = "--set and --params do not change what was recorded; `footwork replay` makes a new recording with them";
        Err(footwork_session::Error::new(session.name(), cause).into())
    }
}

#[derive(Args)]
struct Machine {
    /// Whose view to show: server, owner or observer [default: the owner, or the session's only one]
    #[arg(long)]
    machine: Option<String>,
}

impl Machine {
    fn view(&self, session: Arc<Session>) -> footwork_session::Result<Arc<Session>> {
        self.machine.as_ref().map_or(Ok(session.clone()), |machine| session.on(machine))
    }
}

/// The actor that `--actor` names in `file`.
fn actor_named(file: &str, settings: &Settings, name: &str) -> footwork_session::Result<ActorId> {
    settings.actor_id(name).ok_or_else(|| {
        let names: Vec<_> = settings.actors.iter().map(|actor| &*actor.name).collect();
        let cause = format!("--actor {name}: no such actor; it has {}", names.join(", "));
        footwork_session::Error::new(file, cause)
    })
}
