//! Findings as text, as JSON and as the columns of a table.

use super::listing::{Found, Group};
use crate::cli::parquet::columns;
use crate::files::parquet::ColumnType::{self, Flag, Integer, Number, Text};
use footwork_analysis::{Finding, words};
use footwork_session::to_json;
use serde_json::{Value as Json, json};
use std::io::{self, Write};

pub(super) fn table_columns() -> impl Iterator<Item = (&'static str, ColumnType)> {
    columns("symptom cause group_name actor move state", Text)
        .chain(columns("frame start_frame", Integer))
        .chain(columns("time end_time x y z severity", Number))
        .chain(columns("message advice replay fix", Text))
        .chain(columns("fix_sought", Flag))
}

pub(super) fn entry(Found { file, machine, who, times, finding, .. }: &Found) -> Json {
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
}

pub(super) fn json(groups: &[Group], out: &mut dyn Write) -> io::Result<()> {
    crate::cli::terminal::json_list(out, groups.iter().flat_map(|it| &it.members).map(entry))
}

pub(super) fn text(groups: &[Group], out: &mut dyn Write) -> io::Result<()> {
    for group @ Group { count, files, members } in groups {
        let worst = &members[0].finding;
        let title = worst.group_title(*count);
        match worst.rule() {
            Some(_) => writeln!(out, "{title}")?,
            None => writeln!(out, "{title} ({}, {})", worst.symptom, worst.cause)?,
        }
        writeln!(out, "  group: {}", worst.group_key())?;
        if files.len() > 1 {
            let level = group.level().map_or(String::new(), |name| format!(" of `{name}`"));
            writeln!(out, "  {count} times in {} playtests{level}", files.len())?;
        }
        for found @ Found { finding, .. } in members {
            writeln!(out, "  {}", heading(found))?;
            writeln!(out, "    {}", finding.message)?;
            finding.replay.iter().try_for_each(|replay| writeln!(out, "    {replay}"))?;
            finding.advice.iter().try_for_each(|advice| writeln!(out, "    advice: {advice}"))?;
            fix(finding).iter().try_for_each(|fix| writeln!(out, "    {fix}"))?;
        }
        if *count > members.len() {
            writeln!(out, "  and {} more; --all lists them", count - members.len())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

pub(super) fn heading(Found { file, who, finding, .. }: &Found) -> String {
    format!("{file}, frame {}, {who}", finding.frame)
}

pub(super) fn fix(finding: &Finding) -> Option<String> {
    (!finding.fix.is_empty()).then(|| format!("fix: {}", words::set_flags(&finding.fix)))
}
