//! `export`: the settings in force, in a form that can be loaded again.

use super::{Outcome, Overrides, Status};
use crate::open::Opened;
use crate::output;
use clap::{Args, ValueEnum};
use footwork_analysis::export::{self, Syntax};
use footwork_session::with_changes;
use std::io::Write;
use std::path::PathBuf;

/// Writes the settings in force as a parameter file
#[derive(Args)]
#[command(
    after_help = "Example:\n  footwork export duel.mcap --set style.default.max_approach_speed=1200 --format toml -o tuned.toml"
)]
pub(super) struct Export {
    /// A recording or a scenario
    session: PathBuf,
    #[arg(long, value_enum, default_value = "toml")]
    format: Format,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Toml,
    Json,
}

impl Export {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        self.overrides.protect(&self.session, self.output.as_deref())?;
        let Opened { session, changes, .. } = self.overrides.open(&self.session)?;
        let settings = with_changes(&session.settings(), &changes)?;
        let text = match self.format {
            Format::Toml => export::everything(&settings, Syntax::Toml)?,
            Format::Json => export::everything(&settings, Syntax::Json)?,
        };
        match &self.output {
            Some(path) => output::write(path, text.as_bytes())?,
            None => out.write_all(text.as_bytes())?,
        }
        Ok(Status::Fine)
    }
}
