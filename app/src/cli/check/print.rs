//! The findings of many files, as text and as JSON.

use footwork_analysis::{Finding, GroupKey, words};
use footwork_session::to_json;
use serde_json::{Value as Json, json};
use std::cmp::Ordering;
use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Arc;

/// How many of a group's findings are listed, unless all are asked for.
const WORST: usize = 3;

/// A finding, with what names it outside its session.
pub(super) struct Found {
    /// Its file's index, and its rank in that file.
    pub place: (usize, usize),
    pub file: Arc<str>,
    pub machine: Arc<str>,
    pub who: String,
    /// Its start and its end, in seconds from the session's first frame.
    pub times: [f64; 2],
    pub finding: Finding,
}

/// Worst first, and then in the order of the files.
fn ranking(a: &Found, b: &Found) -> Ordering {
    b.finding.severity.total_cmp(&a.finding.severity).then(a.place.cmp(&b.place))
}

/// Counts every finding, and keeps those that will be listed. They may come in any order.
pub(super) struct Listing {
    all: bool,
    groups: HashMap<GroupKey, (usize, Vec<Found>)>,
}

impl Listing {
    pub(super) fn new(all: bool) -> Self {
        Self { all, groups: HashMap::new() }
    }

    pub(super) fn add(&mut self, found: Found) {
        let (count, members) = self.groups.entry(found.finding.group_key()).or_default();
        *count += 1;
        members.push(found);
        if !self.all {
            members.sort_by(ranking);
            members.truncate(WORST);
        }
    }

    pub(super) fn count(&self) -> usize {
        self.groups.values().map(|(count, _)| count).sum()
    }

    /// Each with its count, the worst first.
    fn into_groups(self) -> Vec<(usize, Vec<Found>)> {
        let mut groups: Vec<_> = self.groups.into_values().collect();
        groups.iter_mut().for_each(|(_, members)| members.sort_by(ranking));
        groups.sort_by(|(count, a), (other, b)| {
            let (a, b) = (&a[0], &b[0]);
            a.finding.group_rank(*count).cmp(&b.finding.group_rank(*other)).then(ranking(a, b))
        });
        groups
    }

    pub(super) fn json(self, out: &mut dyn Write) -> io::Result<()> {
        let found: Vec<_> =
            self.into_groups().into_iter().flat_map(|(_, members)| members).collect();
        let entries = found.iter().map(|Found { file, machine, who, times, finding, .. }| {
            let Finding { symptom, cause, attempt, frame, message, fix, .. } = finding;
            json!({
                "symptom": symptom,
                "cause": cause,
                "actor": who,
                "frame": frame,
                "message": message,
                "fix": fix.iter().map(|(key, value)| (key, to_json(value))).collect::<Json>(),
                "fix_sought": finding.fix_sought,
                "file": file,
                "machine": machine,
                "move": attempt.label,
                "start_frame": attempt.start_frame,
                "group": finding.group_key().to_string(),
                "time": times[0],
                "end_time": times[1],
                "advice": finding.advice,
                "replay": finding.replay,
            })
        });
        crate::cli::terminal::json_list(out, entries)
    }

    pub(super) fn text(self, out: &mut dyn Write) -> io::Result<()> {
        for (count, members) in self.into_groups() {
            let worst = &members[0].finding;
            let title = worst.group_title(count);
            match worst.rule() {
                Some(_) => writeln!(out, "{title}")?,
                None => writeln!(out, "{title} ({}, {})", worst.symptom, worst.cause)?,
            }
            writeln!(out, "  group: {}", worst.group_key())?;
            for Found { file, who, finding, .. } in &members {
                let Finding { frame, message, advice, .. } = finding;
                writeln!(out, "  {file}, frame {frame}, {who}")?;
                writeln!(out, "    {message}")?;
                finding.replay.iter().try_for_each(|replay| writeln!(out, "    {replay}"))?;
                advice.iter().try_for_each(|advice| writeln!(out, "    advice: {advice}"))?;
                if let Some(fix) = fix(finding) {
                    writeln!(out, "    {fix}")?;
                }
            }
            if count > members.len() {
                writeln!(out, "  and {} more; --all lists them", count - members.len())?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

pub(super) fn fix(finding: &Finding) -> Option<String> {
    (!finding.fix.is_empty()).then(|| format!("fix: {}", words::set_flags(&finding.fix)))
}
