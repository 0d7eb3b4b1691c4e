//! The search for fixes in large crowds, which is slow and so comes after the findings.

use super::listing::{Found, Group};
use super::print;
use crate::cli::search::watched_within;
use crate::cli::{Failure, counted};
use footwork_analysis::seek_fixes;
use footwork_session::{Changes, Result, Session};
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

pub(super) const DOING: &str = "Seeking fixes";

/// Seeks and prints the fixes that the listed findings still lack. `open` takes a file's index.
pub(super) fn follow_up(
    groups: &mut [Group],
    seconds: u32,
    open: impl Fn(usize) -> Result<(Arc<Session>, Changes)>,
    out: &mut dyn Write,
) -> std::result::Result<(), Failure> {
    let listed = groups.iter_mut().flat_map(|group| &mut group.members);
    let mut waiting = Vec::from_iter(listed.filter(|found| found.finding.awaits_crowd_fix()));
    if waiting.is_empty() || seconds == 0 {
        return Ok(());
    }
    waiting.sort_by_key(|found| found.place);
    let count = counted(waiting.len(), "finding");
    writeln!(out, "\nSeeking fixes for {count} in large crowds, for up to {seconds} s.")?;
    out.flush()?;
    watched_within(DOING, Duration::from_secs(seconds.into()), |progress| -> Result<()> {
        let files = waiting.chunk_by_mut(|a, b| a.place.0 == b.place.0);
        for of_one in files.take_while(|_| !progress.is_cancelled()) {
            let (session, changes) = open(of_one[0].place.0)?;
            seek_fixes(&session, &changes, of_one.iter_mut().map(|it| &mut it.finding), progress)?;
        }
        Ok(())
    })?;
    for found in waiting {
        let Found { finding, .. } = &*found;
        let none = match finding.fix_sought {
            true => "no fix was found",
            false => "the time ran out; --fix-seconds gives more",
        };
        writeln!(out, "  {}: {}", print::heading(found), finding.symptom)?;
        writeln!(out, "    {}", print::fix(finding).as_deref().unwrap_or(none))?;
    }
    Ok(())
}
