//! The lines that follow the findings: what was examined, and what was left out.

use super::{Checked, Results};
use crate::cli::counted;
use footwork_analysis::Coverage;
use std::collections::BTreeSet;
use std::io::{self, Write};

/// The results of the files that were not refused.
pub(super) fn read(checked: &[Checked]) -> Vec<&Results> {
    checked.iter().filter_map(|each| each.results.as_ref().ok()).collect()
}

/// A sentence for each thing that the findings do not cover.
pub(super) fn left_out(checked: &[Checked]) -> Vec<String> {
    let read = read(checked);
    let left_out = checked.iter().filter_map(|each| {
        let parts = &each.results.as_ref().ok()?.coverage.left_out;
        (!parts.is_empty()).then(|| format!("Not examined in {}: {}.", each.file, parts.join("; ")))
    });
    let replays = read.iter().map(|it| [it.coverage.matched, it.coverage.replayed]);
    let [matched, replayed] = replays.fold([0, 0], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);
    let replays = (replayed > 0).then(|| {
        let rest = match matched < replayed {
            true => {
                " The others have no what-if; `footwork verify --game` lists where replays differ."
            }
            false => "",
        };
        format!(
            "The game replayed {matched} of {} as recorded.{rest}",
            counted(replayed, "attempt")
        )
    });
    replays.into_iter().chain(left_out).collect()
}

pub(super) fn print(checked: &[Checked], found: usize, out: &mut dyn Write) -> io::Result<()> {
    let read = read(checked);
    let (findings, sessions) = (counted(found, "finding"), counted(read.len(), "session"));
    let habits = BTreeSet::from_iter(read.iter().flat_map(|results| &results.habits));
    if !habits.is_empty() {
        let names = Vec::from_iter(habits.into_iter().map(String::as_str)).join(", ");
        writeln!(out, "Left out as by design: {names}. `footwork habits` gives the evidence.")?;
    }
    let learnt = BTreeSet::from_iter(read.iter().flat_map(|results| &results.learnt));
    if !learnt.is_empty() {
        let names = Vec::from_iter(learnt.into_iter().map(String::as_str)).join(", ");
        writeln!(out, "Learnt from the trace: {names}. `footwork learn` gives the evidence.")?;
    }
    let mut all = Coverage::default();
    for Results { coverage, .. } in &read {
        all.attempts += coverage.attempts;
        all.actors += coverage.actors;
        all.actor_seconds += coverage.actor_seconds;
    }
    if found == 0 || all.actors > 0 {
        writeln!(out, "Examined {}.", all.examined())?;
    }
    left_out(checked).into_iter().try_for_each(|words| writeln!(out, "{words}"))?;
    writeln!(out, "{findings} in {sessions}")
}
