//! `check`: the findings of sessions, scenarios and folders.

use super::{Machine, Outcome, Overrides, Status, counted, report, warn};
use crate::open::{Opened, files_in, open};
use clap::Args;
use footwork_analysis::{Finding, check, words};
use footwork_session::{Overlay, Result, to_json};
use serde_json::{Value as Json, json};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Lists what went wrong, worst first; on a recording, --set and --params are tried as a what-if
#[derive(Args)]
#[command(after_help = "Example:\n  footwork check playtests/ --json")]
pub(super) struct Check {
    /// Recordings, scenarios, and folders of them
    #[arg(required = true, value_name = "SESSION")]
    sessions: Vec<PathBuf>,
    /// Prints a JSON list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    overrides: Overrides,
}

/// A finding, with what names it outside its session.
struct Found {
    file: String,
    actor: String,
    machine: String,
    finding: Finding,
}

impl Check {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        let overlays = self.overrides.overlays()?;
        let (mut found, mut checked, mut refused) = (Vec::new(), 0, false);
        for file in self.sessions.iter().flat_map(|path| files_in(path)) {
            match file.and_then(|file| self.check(&file, &overlays)) {
                Ok(findings) => {
                    found.extend(findings);
                    checked += 1;
                }
                Err(error) => {
                    report("error", &error);
                    refused = true;
                }
            }
        }
        found.sort_by(|a, b| b.finding.severity.total_cmp(&a.finding.severity));
        if self.json {
            writeln!(out, "{:#}", found.iter().map(Found::to_json).collect::<Json>())?;
        } else if checked > 0 {
            found.iter().try_for_each(|each| each.print(out))?;
            writeln!(
                out,
                "{} in {}",
                counted(found.len(), "finding"),
                counted(checked, "session")
            )?;
        }
        Ok(match (refused, found.is_empty()) {
            (true, _) => Status::Refused,
            (false, true) => Status::Fine,
            (false, false) => Status::Found,
        })
    }

    fn check(&self, path: &Path, overlays: &[Overlay]) -> Result<Vec<Found>> {
        let Opened { session, changes, warnings } = open(path, overlays)?;
        warn(&warnings);
        self.machine.check(&session)?;
        let found = check(&session, &changes)?.into_iter().map(|finding| Found {
            file: path.display().to_string(),
            actor: session.settings().actor_name(finding.attempt.actor).into(),
            machine: session.header().machine.clone(),
            finding,
        });
        Ok(found.collect())
    }
}

impl Found {
    fn to_json(&self) -> Json {
        let Finding { symptom, cause, attempt, frame, message, fix, .. } = &self.finding;
        json!({
            "symptom": symptom,
            "cause": cause,
            "actor": self.actor,
            "frame": frame,
            "message": message,
            "fix": fix.iter().map(|(key, value)| (key, to_json(value))).collect::<Json>(),
            "file": self.file,
            "machine": self.machine,
            "move": attempt.label,
            "start_frame": attempt.start_frame,
        })
    }

    fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        let Finding { symptom, cause, frame, message, fix, .. } = &self.finding;
        writeln!(
            out,
            "{}, frame {frame}, {}: {symptom} ({cause})\n  {message}",
            self.file, self.actor
        )?;
        if !fix.is_empty() {
            writeln!(out, "  fix: --set {}", words::assignments(fix).join(" --set "))?;
        }
        Ok(())
    }
}
