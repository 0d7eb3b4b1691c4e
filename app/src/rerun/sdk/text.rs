//! The log, and the findings as log entries and as a document.

use super::space::Space;
use super::store::{FINDING_TIMELINE, FRAME_TIMELINE, Row, Store};
use super::{Result, entity};
use footwork_analysis::markdown::{plain, sentence};
use footwork_analysis::{Finding, Level, log_lines, words};
use footwork_session::{Changes, Frame, Session};
use footwork_sim::{ActorId, Name, Settings};
use glam::DVec3;
use rerun::{EntityPath, TextDocument, TextLog, TextLogLevel};
use std::collections::BTreeMap;

/// The viewer lays the whole document out in every frame, so it lists only the worst.
pub(super) const LISTED_FINDINGS: usize = 50;

struct Entry {
    row: Row,
    level: &'static str,
    text: String,
}

fn send_entries(store: &mut Store, entity: EntityPath, entries: &[Entry]) -> Result<()> {
    let rows: Vec<_> = entries.iter().map(|entry| entry.row).collect();
    let values = TextLog::update_fields()
        .with_many_text(entries.iter().map(|entry| entry.text.as_str()))
        .with_many_level(entries.iter().map(|entry| entry.level));
    store.columns(entity, &rows, &values)
}

#[derive(Default)]
pub(super) struct Log {
    /// None for the one on show.
    machine: Option<Name>,
    unsent: BTreeMap<Option<ActorId>, Vec<Entry>>,
}

impl Log {
    pub(super) fn on(machine: Name) -> Self {
        Self { machine: Some(machine), ..Self::default() }
    }

    pub(super) fn add(&mut self, frame: &Frame, settings: &Settings) {
        for line in log_lines(frame, settings, Level::Verbose) {
            let level = match line.level {
                Level::Error => TextLogLevel::ERROR,
                Level::Warning => TextLogLevel::WARN,
                Level::Log => TextLogLevel::INFO,
                Level::Verbose => TextLogLevel::DEBUG,
            };
            let text = match (line.actor.map(|actor| settings.actor_name(actor)), &self.machine) {
                (Some(actor), Some(machine)) => format!("{actor} on {machine}: {}", line.text),
                (Some(actor), None) => format!("{actor}: {}", line.text),
                (None, Some(machine)) => format!("On {machine}: {}", line.text),
                (None, None) => line.text,
            };
            let entry = Entry { row: Row::single(line.frame, line.time), level, text };
            self.unsent.entry(line.actor).or_default().push(entry);
        }
    }

    pub(super) fn flush(&mut self, store: &mut Store, settings: &Settings) -> Result<()> {
        for (actor, entries) in std::mem::take(&mut self.unsent) {
            let entity = entity::log_of(
                self.machine.as_deref(),
                actor.map(|actor| settings.actor_name(actor)),
            );
            send_entries(store, entity, &entries)?;
        }
        Ok(())
    }
}

pub(super) fn log_findings(
    store: &mut Store,
    session: &Session,
    [recorded, what_if]: [Vec<&Finding>; 2],
) -> Result<()> {
    let (timeline, settings) = (session.timeline(), session.settings());
    let mut entries = Vec::new();
    for (run, findings) in [("", recorded), (", what-if", what_if)] {
        entries.extend(findings.into_iter().map(|finding| {
            let Finding { symptom, cause, attempt, frame, message, .. } = finding;
            let actor = settings.actor_name(attempt.actor);
            let text = format!("{actor}{run}: {symptom} ({cause}): {message}");
            let row = Row::single(*frame, timeline.time_of(*frame));
            Entry { row, level: TextLogLevel::ERROR, text }
        }));
    }
    entries.sort_by_key(|entry| entry.row.frame);
    send_entries(store, entity::findings_log(), &entries)
}

/// `what_if` is what is still found with `changes`.
pub(super) fn list_findings(
    store: &mut Store,
    settings: &Settings,
    space: Space,
    [recorded, what_if]: &[Vec<Finding>; 2],
    changes: &Changes,
) -> Result<()> {
    let mut paragraphs = Vec::from_iter(store.finding.as_ref().map(|frames| {
        format!(
            "*The timeline `{FINDING_TIMELINE}` has only frames {} to {}. Choose `{FRAME_TIMELINE}` \
             at the bottom for the whole session.*",
            frames.start(),
            frames.end()
        )
    }));
    paragraphs.extend(list(recorded, settings));
    if !changes.is_empty() {
        paragraphs.push(format!("---\n\n**What-if** with {}:", assignments(changes)));
        paragraphs.extend(list(what_if, settings));
    }
    if space.origin != DVec3::ZERO {
        let [x, y, z] = space.origin.to_array().map(words::whole);
        paragraphs.push(format!("The 3D view's origin is at ({x}, {y}, {z}) cm in the level."));
    }
    store.constant(entity::findings(), &TextDocument::from_markdown(paragraphs.join("\n\n")))
}

fn list(findings: &[Finding], settings: &Settings) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for finding in findings.iter().take(LISTED_FINDINGS) {
        let Finding { symptom, cause, frame, attempt, message, fix, .. } = finding;
        let who = plain(&format!("{}, {}", settings.actor_name(attempt.actor), attempt.label));
        let mut text = format!(
            "**Frame {frame}: {who}** `{symptom}`, cause `{cause}`\\\n{}",
            sentence(message)
        );
        if !fix.is_empty() {
            text += &format!("\\\nFix: {}", assignments(fix));
        }
        paragraphs.push(text);
    }
    if findings.is_empty() {
        paragraphs.push("No findings.".into());
    } else if findings.len() > LISTED_FINDINGS {
        paragraphs.push(format!("And {} more in the log.", findings.len() - LISTED_FINDINGS));
    }
    paragraphs
}

fn assignments(changes: &Changes) -> String {
    plain(&words::assignments(changes).join(", "))
}
