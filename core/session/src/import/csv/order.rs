//! Rows that are not in order of time. They wait in a temporary file, and only an index is sorted.

use super::rows::{Layout, Row};
use super::survey::RowStats;
use super::table::Fault;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// A clock that goes back in more than this share of steps does not restart: its rows are shuffled.
const SHUFFLED: f64 = 0.25;

struct Entry {
    /// How often the clock has restarted before it.
    round: u32,
    actor: u32,
    time: f64,
    line: usize,
    /// Where its cells are in the file.
    start: u64,
    length: u32,
}

pub(super) struct Sorted {
    cells: File,
    entries: Vec<Entry>,
    /// The line and the actor of the first row that is earlier than the actor's last, unless it restarts the clock.
    pub goes_back: Option<(usize, usize)>,
}

fn failed(error: io::Error) -> Fault {
    (1, format!("its rows are out of order, and cannot be sorted in a temporary file: {error}"))
}

impl Sorted {
    pub(super) fn of(path: &Path, layout: &Layout, row_stats: &RowStats) -> Result<Self, Fault> {
        let mut file = BufWriter::new(tempfile::tempfile().map_err(failed)?);
        let (mut entries, mut start) = (Vec::with_capacity(row_stats.rows), 0);
        layout.for_each_row(path, |read| {
            let Ok(row) = read else { return Ok::<_, Fault>(()) };
            let Some(actor) = row_stats.actors.get_index_of(&row.actor) else { return Ok(()) };
            // No text has a zero in it.
            let cells = Vec::from_iter(row.cells.iter()).join("\0");
            file.write_all(cells.as_bytes()).map_err(failed)?;
            let (actor, length) = (actor as u32, cells.len() as u32);
            entries.push(Entry { round: 0, actor, time: row.time, line: row.line, start, length });
            start += u64::from(length);
            Ok(())
        })?;
        let goes_back = count_rounds(&mut entries, row_stats);
        entries.sort_unstable_by(|a, b| {
            a.round.cmp(&b.round).then(a.time.total_cmp(&b.time)).then(a.line.cmp(&b.line))
        });
        let cells = file.into_inner().map_err(|error| failed(error.into_error()))?;
        Ok(Self { cells, entries, goes_back })
    }

    pub(super) fn for_each_row<E: From<Fault>>(
        &self,
        layout: &Layout,
        mut visit: impl FnMut(&Row) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut file, mut row, mut bytes) = (&self.cells, Row::default(), Vec::new());
        for entry in &self.entries {
            bytes.resize(entry.length as usize, 0);
            file.seek(SeekFrom::Start(entry.start))
                .and_then(|_| file.read_exact(&mut bytes))
                .map_err(failed)?;
            row.cells.set(String::from_utf8_lossy(&bytes).split('\0'));
            layout.parse(&mut row).map_err(|cause| (entry.line, cause))?;
            (row.line, row.time) = (entry.line, entry.time);
            visit(&row)?;
        }
        Ok(())
    }
}

/// Gives each of `entries`, which are in the file's order, its round. A clock restarts where it goes
/// back and then runs again over times that it has had. Returns [`Sorted::goes_back`].
fn count_rounds(entries: &mut [Entry], row_stats: &RowStats) -> Option<(usize, usize)> {
    let mut of_actor = vec![Vec::new(); row_stats.actors.len()];
    entries
        .iter()
        .enumerate()
        .for_each(|(at, entry)| of_actor[entry.actor as usize].push(at as u32));
    let time = |at: u32| entries[at as usize].time;
    let (mut restarts, mut strays, mut rises) = (Vec::new(), Vec::new(), 0);
    for own in &of_actor {
        let mut first = own.first().map_or(0.0, |&at| time(at));
        for (index, pair) in own.windows(2).enumerate() {
            let (before, now) = (time(pair[0]), time(pair[1]));
            rises += usize::from(now > before);
            if now >= before {
                continue;
            }
            let later = own[index + 2..].iter().map(|&at| time(at));
            let again = later
                .scan(now, |last, next| (std::mem::replace(last, next) < next).then_some(next));
            let again = again.take_while(|&next| next <= before).filter(|&next| next >= first);
            match again.take(2).count() + usize::from(now == first) >= 2 {
                true => {
                    restarts.push(pair[1] as usize);
                    first = now;
                }
                false => strays.push(pair[1] as usize),
            }
        }
    }
    if (restarts.len() + strays.len()) as f64 > SHUFFLED * rises as f64 + 1.0
        || strays.len() > 4 * restarts.len()
    {
        strays.append(&mut restarts);
    }
    restarts.sort_unstable();
    // Where the actors take turns, one that first appears in a later round belongs to that round.
    let take_turns = row_stats.switches > 2 * (row_stats.actors.len() + restarts.len());
    let (mut rounds, mut latest) = (vec![None; row_stats.actors.len()], 0);
    for (at, entry) in entries.iter_mut().enumerate() {
        let own = rounds[entry.actor as usize].unwrap_or(if take_turns { latest } else { 0 });
        let own = own + u32::from(restarts.binary_search(&at).is_ok());
        latest = latest.max(own);
        entry.round = if take_turns { latest } else { own };
        rounds[entry.actor as usize] = Some(entry.round);
    }
    // A file in reverse order is in order.
    let first = strays.into_iter().min().filter(|_| rises > 0)?;
    Some((entries[first].line, entries[first].actor as usize))
}
