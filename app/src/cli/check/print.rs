//! The findings of many files, as text and as JSON.

use super::{Checked, Results};
use footwork_analysis::{Finding, group, words};
use footwork_session::to_json;
use serde::Serializer;
use serde_json::{Value as Json, json};
use std::io::{self, Write};

/// How many of a group's findings are listed, unless all are asked for.
const WORST: usize = 3;

/// A finding, with what names it outside its session.
pub(super) struct Found<'a> {
    file: &'a str,
    results: &'a Results,
    finding: &'a Finding,
}

/// Worst first, and then in the order of the files.
pub(super) fn ranked(checked: &[Checked]) -> Vec<Found<'_>> {
    let mut found = Vec::new();
    for Checked { file, results } in checked {
        let Ok(results) = results else { continue };
        found.extend(results.findings.iter().map(|finding| Found { file, results, finding }));
    }
    found.sort_by(|a, b| b.finding.severity.total_cmp(&a.finding.severity));
    found
}

pub(super) fn json(found: &[Found], out: &mut dyn Write) -> io::Result<()> {
    let entries = found.iter().map(|Found { file, results, finding }| {
        let Finding { symptom, cause, attempt, frame, message, fix, .. } = finding;
        json!({
            "symptom": symptom,
            "cause": cause,
            "actor": finding.who(&results.settings),
            "frame": frame,
            "message": message,
            "fix": fix.iter().map(|(key, value)| (key, to_json(value))).collect::<Json>(),
            "fix_sought": finding.fix_sought,
        "file": file,
            "machine": results.machine,
            "move": attempt.label,
            "start_frame": attempt.start_frame,
        })
    });
    serde_json::Serializer::pretty(&mut *out).collect_seq(entries)?;
    writeln!(out)
}

pub(super) fn groups(found: &[Found], all: bool, out: &mut dyn Write) -> io::Result<()> {
    for group in group(found.iter().map(|each| each.finding)) {
        let members: Vec<_> = group.members.iter().filter_map(|&index| found.get(index)).collect();
        let Some(Finding { symptom, cause, .. }) = members.first().map(|it| it.finding) else {
            continue;
        };
        writeln!(out, "{} ({symptom}, {cause})", group.title)?;
        let listed = if all { members.len() } else { WORST };
        for Found { file, results, finding } in members.iter().take(listed) {
            let Finding { frame, message, .. } = finding;
            writeln!(
                out,
                "  {file}, frame {frame}, {}\n    {message}",
                finding.who(&results.settings)
            )?;
            if let Some(fix) = fix(finding) {
                writeln!(out, "    {fix}")?;
            }
        }
        if members.len() > listed {
            writeln!(out, "  and {} more; --all lists them", members.len() - listed)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

pub(super) fn fix(finding: &Finding) -> Option<String> {
    let flags = words::assignments(&finding.fix).join(" --set ");
    (!flags.is_empty()).then(|| format!("fix: --set {flags}"))
}
