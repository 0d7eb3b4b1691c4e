//! Merges the trace files of one game's machines, reading them side by side.

use super::feed::Feed;
use super::{Imported, Importer, no_header};
use crate::trace::parse::Unreadable;
use crate::trace::text::decoded;
use crate::trace::{Line, LineReader, Record};
use crate::{Error, Overlay, Result};
use std::path::{Path, PathBuf};

/// The `machine` of a trace's header.
pub fn machine_of(path: &Path) -> Result<String> {
    let unreadable = |cause| Error::reading(path, cause);
    let mut lines = LineReader::new(decoded(path).map_err(unreadable)?);
    for number in 1_usize.. {
        let refuse = |cause: String| Error::new(format!("{}:{number}", path.display()), cause);
        let line = lines.next_line().map_err(unreadable)?;
        if matches!(line, Line::End) {
            break;
        }
        match Record::of_line(&line) {
            Ok(Some(Record::Header(header))) => {
                let cause = "the header has no `machine`; traces that are merged each name theirs, such as server, owner or observer";
                return header.machine.ok_or_else(|| refuse(cause.into()));
            }
            Ok(Some(_)) => return Err(refuse(no_header())),
            Err(Unreadable::Header(cause)) => return Err(refuse(format!("the header: {cause}"))),
            _ => {}
        }
    }
    Err(Error::new(path.display(), no_header()))
}

/// Imports one JSON Lines file for each machine, into the recording `output` or else into memory.
pub fn import_machines(
    paths: &[PathBuf],
    overlays: &[Overlay],
    output: Option<&Path>,
) -> Result<Imported> {
    let (mut feeds, mut readers) = (Vec::<Feed>::new(), Vec::new());
    for path in paths {
        let machine = machine_of(path)?;
        if let Some(first) = feeds.iter().find(|feed| *feed.machine == machine) {
            let cause = format!(
                "its header claims the machine `{machine}`, as {} does; each trace needs a `machine` of its own",
                first.source
            );
            return Err(Error::new(path.display(), cause));
        }
        feeds.push(Feed::new(&path.display().to_string(), Some(&machine)));
        readers.push((
            LineReader::new(decoded(path).map_err(|cause| Error::reading(path, cause))?),
            0,
        ));
    }
    let main = feeds.iter().min_by_key(|feed| feed.rank());
    let main = main.ok_or_else(|| Error::new("import", "no trace is given"))?;
    let mut importer = Importer::new(&main.source, overlays, output)?;
    importer.feeds = feeds;
    // The trace that is furthest behind is read, so that few frames wait.
    let reached = |feed: &Feed| feed.clock.now().unwrap_or(f64::MIN);
    while let Some(id) = (0..paths.len())
        .filter(|&id| !importer.feeds[id].ended)
        .min_by(|&a, &b| reached(&importer.feeds[a]).total_cmp(&reached(&importer.feeds[b])))
    {
        let (lines, number) = &mut readers[id];
        *number += 1;
        match lines.next_line().map_err(|cause| Error::reading(&paths[id], cause))? {
            Line::End => importer.feeds[id].end(true),
            line => drop(importer.add_line_of(id, *number, &line)?),
        }
        importer.feeds[id].fault.take().map_or(Ok(()), Err)?;
        if importer.feeds[id].ended {
            check_ended(&importer, &importer.feeds[id])?;
        }
    }
    importer.finish()
}

/// A trace that has ended has frames on the server's clock, and no gap parts it from the others.
fn check_ended(importer: &Importer, feed: &Feed) -> Result<()> {
    if feed.latest.is_none() {
        return Err(importer.no_frame(&feed.source));
    }
    let (first, last) = feed.clock.span().ok_or_else(|| feed.no_server_time())?;
    let others = importer.feeds.iter().filter(|other| other.machine != feed.machine);
    let mut spans: Vec<_> = others.filter_map(|other| Some((other, other.clock.span()?))).collect();
    spans.sort_by(|(_, a), (_, b)| a.0.total_cmp(&b.0));
    let is_all_read = spans.len() + 1 == importer.feeds.len();
    let goes_on =
        spans.iter().any(|(other, span)| span.0 <= last && (!other.ended || span.1 > last));
    let later = spans.iter().find(|(_, span)| span.0 > last);
    let earlier =
        spans.last().filter(|_| spans.iter().all(|(other, span)| other.ended && span.1 < first));
    let apart = later.filter(|_| !goes_on).or(earlier).filter(|_| is_all_read);
    apart.map_or(Ok(()), |(other, (start, _))| {
        let cause = format!(
            "its server times, {first:.3} s to {last:.3} s, do not overlap those of {}, which start at {start:.3} s; they are not of one game",
            other.source
        );
        Err(Error::new(&feed.source, cause))
    })
}
