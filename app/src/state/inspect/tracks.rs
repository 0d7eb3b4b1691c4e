//! The plotted tracks: each one's value in every frame, read once, and a summary to draw from.

use super::scan;
use crate::state::{Action, FileCommand, Inputs, Jobs, Notices, Purpose, Request, Workbench};
use footwork_analysis::Progress;
use footwork_session::trace::csv::text_cell;
use footwork_session::{AtomicFile, Cell, Frame, Quantity, Session, Subject, Timeline};
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;

const READING: &str = "Reading tracks";
/// The summary has the least and the most of each run of this many frames.
const RUN: usize = 16;
const NO_EXTENT: [f64; 2] = [f64::NAN; 2];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track {
    pub subject: Subject,
    pub quantity: Quantity,
}

#[derive(Clone)]
pub(crate) struct Series {
    pub track: Track,
    /// Such as `hero.speed`.
    pub name: String,
    /// From the session's first frame; NaN where there is none.
    values: Vec<f64>,
    runs: Vec<[f64; 2]>,
}

#[derive(Default)]
pub(crate) struct Tracks {
    pub series: Vec<Series>,
    session: Option<Arc<Session>>,
    /// Whether a job was started that has not delivered.
    asked: bool,
    to_export: Option<RangeInclusive<usize>>,
}

impl Track {
    fn name(&self, session: &Session, cursor: usize) -> String {
        let (frame, settings) = (session.frame(cursor), session.settings());
        let owner = self.subject.name(&frame.unwrap_or_default(), &settings);
        format!("{owner}.{}", self.subject.label(&self.quantity, &settings))
    }

    fn value(&self, frame: Option<&Frame>) -> f64 {
        match frame.map(|frame| self.subject.read(&self.quantity, frame)) {
            Some(Cell::Number(number)) if number.is_finite() => number,
            Some(Cell::Flag(flag)) => f64::from(u8::from(flag)),
            _ => f64::NAN,
        }
    }
}

/// `min` and `max` pass over NaN.
fn widen([least, most]: [f64; 2], [low, high]: [f64; 2]) -> [f64; 2] {
    [least.min(low), most.max(high)]
}

impl Series {
    fn push(&mut self, value: f64) {
        if self.values.len().is_multiple_of(RUN) {
            self.runs.push(NO_EXTENT);
        }
        let run = &mut self.runs[self.values.len() / RUN];
        *run = widen(*run, [value; 2]);
        self.values.push(value);
    }

    /// `row` counts from the session's first frame.
    pub(crate) fn value(&self, row: usize) -> Option<f64> {
        self.values.get(row).copied().filter(|value| !value.is_nan())
    }

    /// The least and the most in these rows, exactly.
    pub(crate) fn extent(&self, rows: Range<usize>) -> Option<[f64; 2]> {
        let (mut row, end, mut extent) = (rows.start, rows.end.min(self.values.len()), NO_EXTENT);
        while row < end {
            let whole = row.is_multiple_of(RUN) && row + RUN <= end;
            extent =
                widen(extent, if whole { self.runs[row / RUN] } else { [self.values[row]; 2] });
            row += if whole { RUN } else { 1 };
        }
        (!extent[0].is_nan()).then_some(extent)
    }
}

impl Tracks {
    pub(crate) fn has(&self, track: &Track) -> bool {
        self.series.iter().any(|series| series.track == *track)
    }

    /// Whether some are still to be read.
    pub(crate) fn are_unread(&self) -> bool {
        self.asked
    }

    /// Whether their reading was cancelled.
    pub(crate) fn are_stopped(&self, jobs: &Jobs) -> bool {
        self.asked && !jobs.is_running(READING)
    }

    pub(crate) fn resume(&mut self) {
        self.asked = false;
    }

    pub(crate) fn refresh(&mut self, inputs: Inputs, jobs: &mut Jobs, notices: &mut Notices) {
        let (session, cursor) = (inputs.session().clone(), inputs.playback.cursor);
        if !self.session.as_ref().is_some_and(|read| Arc::ptr_eq(read, &session)) {
            jobs.cancel(READING);
            // A track stays plotted where the new session has the same actor.
            let kept = std::mem::take(&mut self.series).into_iter();
            let kept = kept.filter(|series| series.name == series.track.name(&session, cursor));
            let series = kept.map(|old| Series { values: vec![], runs: vec![], ..old }).collect();
            *self = Self { series, session: Some(session.clone()), ..Self::default() };
        }
        let Some(done) = self.series.iter().map(|series| series.values.len()).min() else { return };
        let frames = scan::rest(&session, done);
        if self.asked || frames.is_empty() {
            return;
        }
        let wanted: Vec<_> = self.series.iter().map(|series| series.track.clone()).collect();
        let at_once = frames.len() <= scan::AT_ONCE;
        let read = move |progress: &Progress| {
            let columns = vec![Vec::new(); wanted.len()];
            scan::scan(&session, frames, progress, columns, |columns, frame| {
                for (column, track) in columns.iter_mut().zip(&wanted) {
                    column.push(track.value(frame));
                }
            })
        };
        if !at_once {
            self.asked = true;
            let work = move |progress: &Progress| Ok(read(progress));
            jobs.start_latest(READING, work, move |bench, scanned| {
                bench.tracks.take_in(done, scanned.accept(&mut bench.notices));
            });
        } else if let Some(scanned) = read(&Progress::default()) {
            self.take_in(done, scanned.accept(notices));
        }
    }

    /// The `columns` begin at row `from`.
    fn take_in(&mut self, from: usize, columns: Vec<Vec<f64>>) {
        self.asked = false;
        for (series, column) in self.series.iter_mut().zip(columns) {
            let known = series.values.len() - from;
            column.into_iter().skip(known).for_each(|value| series.push(value));
        }
    }

    pub(crate) fn export(&self, session: &Session, path: PathBuf, jobs: &mut Jobs) {
        let (series, timeline) = (self.series.clone(), session.timeline());
        let frames = self.to_export.clone().unwrap_or(timeline.frames());
        let name = path.display().to_string();
        let write = move || {
            let bytes = to_csv(&series, &timeline, frames).map_err(|error| error.to_string())?;
            AtomicFile::write(&path, &bytes).map_err(|error| error.to_string())
        };
        jobs.start(format!("Exporting {name}"), true, write, move |bench, ()| {
            bench.notices.status = format!("Exported {name}");
        });
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TrackCommand {
    /// Plots it or, if it is plotted, takes it away.
    Toggle(Track),
    /// The same, for its lane on the timeline alone.
    ToggleLane(Track),
    /// Asks where to write these frames of the plotted tracks.
    Export(RangeInclusive<usize>),
}

impl Action for TrackCommand {
    fn perform(self, bench: &mut Workbench) -> footwork_session::Result<()> {
        let Workbench { tracks, sessions, playback, requests, jobs, .. } = bench;
        let is_for_panel = matches!(self, Self::Toggle(_));
        match self {
            Self::Toggle(track) | Self::ToggleLane(track) => {
                if tracks.has(&track) {
                    tracks.series.retain(|series| series.track != track);
                } else {
                    let name = track.name(sessions.current(), playback.cursor);
                    tracks.series.push(Series { track, name, values: vec![], runs: vec![] });
                    requests.extend(is_for_panel.then_some(Request::ShowTracks));
                }
                jobs.cancel(READING);
                tracks.resume();
                Ok(())
            }
            Self::Export(frames) => {
                tracks.to_export = Some(frames);
                FileCommand::Ask(Purpose::ExportTracks).perform(bench)
            }
        }
    }
}

fn to_csv(
    series: &[Series],
    timeline: &Timeline,
    frames: RangeInclusive<usize>,
) -> csv::Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    let names = series.iter().map(|series| text_cell(&series.name).into_owned());
    csv.write_record(["frame".into(), "time".into()].into_iter().chain(names))?;
    for frame in frames {
        let row = frame.saturating_sub(*timeline.frames().start());
        let cells =
            series.iter().map(|series| series.value(row).map_or(String::new(), |n| n.to_string()));
        csv.write_record(
            [frame.to_string(), timeline.time_of(frame).to_string()].into_iter().chain(cells),
        )?;
    }
    Ok(csv.into_inner().map_err(|error| error.into_error())?)
}

#[test]
fn a_summary_keeps_a_spike_of_one_frame_and_only_where_it_is() {
    let track = Track { subject: Subject::Actor(0), quantity: Quantity::Speed };
    let mut series = Series { track, name: String::new(), values: vec![], runs: vec![] };
    for row in 0..216_000 {
        series.push(match row {
            100_003 => 900.0,
            ..50 => f64::NAN,
            _ => 1.0,
        });
    }
    assert_eq!(series.extent(0..usize::MAX), Some([1.0, 900.0]));
    assert_eq!(series.extent(100_003..100_004), Some([900.0, 900.0]));
    assert_eq!(series.extent(0..100_003), Some([1.0, 1.0]));
    assert_eq!(series.extent(100_004..216_000), Some([1.0, 1.0]));
    assert_eq!(series.extent(0..50), None);
}
