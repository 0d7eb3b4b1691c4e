//! Turns records into the frames of a session, as they come.

use super::attacks::Attacks;
use super::cast::{self, Cast};
use super::orders::{Orders, read_goal};
use super::parse::Unreadable;
use super::setup::Setup;
use super::strides::Strides;
use super::traversals::{Traversals, read_try};
use super::{
    EventRecord, FrameRecord, Given, HeaderRecord, Line, LogRecord, MAX_LINE_BYTES, Record,
    TraceInfo,
};
use crate::document::Place;
use crate::recording::Recorder;
use crate::{
    Changes, Error, Frame, Happening, Header, Note, Observation, Overlay, Result, Sample, Session,
};
use serde_json::Value as Json;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const TRACE_VERSION: u32 = 1;
/// Further warnings are only counted.
const MAX_WARNINGS: usize = 20;
/// Events and log lines that wait for their frame; beyond this many, the next frame takes the oldest.
const MAX_WAITING: usize = 100_000;
/// Times this close, in seconds, are one moment.
pub(super) const SAME_TIME: f64 = 1e-6;
/// Game times are within this many seconds of zero; a Unix time fits.
const MAX_TIME: f64 = 1e10;

#[derive(Debug)]
pub struct Imported {
    pub session: Arc<Session>,
    pub warnings: Vec<String>,
}

enum Waiting {
    Event(Observation),
    Log(Note),
}

pub struct Importer {
    source: String,
    output: Option<PathBuf>,
    header: Option<HeaderRecord>,
    setup: Setup,
    cast: Cast,
    attacks: Attacks,
    traversals: Traversals,
    orders: Orders,
    strides: Strides,
    info: TraceInfo,
    /// Made with the first frame, so that input which is refused touches no file.
    recorder: Option<Recorder>,
    /// The latest frame, held back for the events that follow it.
    pending: Option<Frame>,
    /// The number and time of the latest frame, and the length of the step before it.
    latest: Option<(usize, f64, f64)>,
    /// Added to game time, so that the session's time goes on when the game's clock restarts.
    clock_offset: f64,
    /// Each with its game time.
    waiting: VecDeque<(f64, Waiting)>,
    /// Whether a value has changed since the last frame, as opposed to the cast or the level growing.
    retuned: bool,
    warnings: Vec<String>,
    unlisted_warnings: usize,
    /// Each is reported once.
    unknown_types: Vec<String>,
}

impl Importer {
    /// `source` names the input in messages. The session is recorded to `output`, or kept in memory.
    pub fn new(source: &str, overlays: &[Overlay], output: Option<&Path>) -> Result<Self> {
        let mut warnings = Vec::new();
        Ok(Self {
            source: source.into(),
            output: output.map(Into::into),
            header: None,
            setup: Setup::new(overlays, &mut warnings)?,
            cast: Cast::default(),
            attacks: Attacks::default(),
            traversals: Traversals::default(),
            orders: Orders::default(),
            strides: Strides::default(),
            info: TraceInfo::default(),
            recorder: None,
            pending: None,
            latest: None,
            clock_offset: 0.0,
            waiting: VecDeque::new(),
            retuned: false,
            warnings,
            unlisted_warnings: 0,
            unknown_types: Vec::new(),
        })
    }

    /// The session so far; none before its first frame.
    pub fn session(&self) -> Option<&Arc<Session>> {
        self.recorder.as_ref().map(Recorder::session)
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let more = std::mem::take(&mut self.unlisted_warnings);
        self.warnings
            .extend((more > 0).then(|| format!("{}: and {more} more warnings", self.source)));
        std::mem::take(&mut self.warnings)
    }

    /// A new connection must send a header of its own.
    pub(crate) fn expect_header(&mut self) {
        self.header = None;
    }

    pub(crate) fn has_header(&self) -> bool {
        self.header.is_some()
    }

    pub fn skipped_lines(&self) -> usize {
        self.info.skipped_lines
    }

    /// Reads one line of JSON. An `applied` line is handed back, as its `id` and the refused keys.
    /// A bad line is counted and skipped; an error means that the import cannot go on.
    pub fn add_line(&mut self, number: usize, line: &Line) -> Result<Option<(Json, Vec<String>)>> {
        let text = match *line {
            Line::Whole(bytes) => {
                std::str::from_utf8(bytes).map_err(|_| "it is not UTF-8".to_string())
            }
            Line::TooLong => {
                Err(format!("it is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20))
            }
            Line::End => return Ok(None),
        };
        let text = text
            .map(|text| text.trim_start_matches(['\u{feff}', ' ', '\t']))
            .map_err(Unreadable::Line);
        match text
            .and_then(|text| if text.is_empty() { Ok(None) } else { Record::parse(text).map(Some) })
        {
            Ok(Some(Record::Applied { id, refused })) => return Ok(Some((id, refused))),
            Ok(Some(record)) => self.add(number, record)?,
            Ok(None) => {}
            Err(Unreadable::UnknownType(kind)) => {
                if self.unknown_types.len() < MAX_WARNINGS && !self.unknown_types.contains(&kind) {
                    self.warn(
                        self.error(number, format!("lines of the type `{kind}` are passed over"))
                            .to_string(),
                    );
                    self.unknown_types.push(kind);
                }
            }
            Err(Unreadable::Line(cause)) => self.skip(number, &cause),
            Err(Unreadable::Header(cause)) => {
                return Err(self.error(number, format!("the header: {cause}")));
            }
        }
        Ok(None)
    }

    /// As [`Self::add_line`], for a record from any source.
    pub fn add(&mut self, line: usize, record: Record) -> Result<()> {
        if let Record::Header(header) = record {
            return self.add_header(line, header);
        }
        let Some(header) = self.header.clone() else {
            let example = r#"{"type":"header","version":1,"engine":"unreal"}"#;
            return Err(self.error(
                line,
                format!("a trace starts with a header that names its engine: {example}"),
            ));
        };
        let place = || Place::named(&format!("{}:{line}", self.source));
        let added = match record {
            Record::Frame(frame) => return self.add_frame(line, frame, &header),
            Record::Settings { values, sources } => {
                let mut warnings = Vec::new();
                let added = self.setup.add_values(&values, &place(), &mut warnings);
                warnings.into_iter().for_each(|warning| self.warn(warning));
                self.info
                    .sources
                    .extend(sources.into_iter().map(|(key, source)| (key, plain(&source))));
                self.info.given.insert(Given::Settings);
                self.retuned = true;
                added
            }
            Record::Actor(actor) if actor.name.is_empty() => {
                Err(self.error(line, "the actor's name is empty"))
            }
            Record::Actor(actor) => {
                let given = [actor.radius.map(|_| Given::Capsule), actor.team.map(|_| Given::Team)];
                self.info.given.extend(given.into_iter().flatten());
                self.cast.describe(&actor, &header, &mut self.setup, &place()).map(|changed| {
                    self.retuned |= changed;
                    self.info.sized.extend(actor.radius.and(self.cast.find(&actor.name)));
                })
            }
            Record::Geometry(geometry) => {
                self.info.given.insert(Given::Geometry);
                self.setup
                    .add_geometry(&geometry, header.axes)
                    .map_err(|cause| self.error(line, cause))
            }
            Record::Event(event) => self.add_event(line, event, &header),
            Record::Log(log) => {
                self.add_log(log);
                Ok(())
            }
            Record::Header(_) | Record::Applied { .. } => Ok(()),
        };
        if let Err(error) = added {
            self.count_skipped(&error);
        }
        Ok(())
    }

    /// Counts and reports a line that cannot be used.
    pub fn skip(&mut self, line: usize, cause: &str) {
        self.count_skipped(&self.error(line, cause));
    }

    /// Records that the game has taken these values, from its next frame on.
    pub fn applied(&mut self, changes: &Changes) -> Result<()> {
        self.flush()?;
        self.retuned = true;
        self.setup.apply(changes)
    }

    /// Shows the latest frame now, without waiting for events that may still follow it.
    pub fn flush(&mut self) -> Result<()> {
        self.pending.take().map_or(Ok(()), |frame| self.record(frame, false))
    }

    /// As [`Self::flush`], and puts every frame so far on disk: for a game that has stalled or gone.
    pub fn save(&mut self) -> Result<()> {
        self.flush()?;
        self.recorder.as_mut().map_or(Ok(()), Recorder::end_block)
    }

    pub fn finish(mut self) -> Result<Imported> {
        if let Some(frame) = self.pending.take() {
            self.record(frame, true)?;
        }
        let Some(mut recorder) = self.recorder.take() else {
            let first = self.warnings.iter().find(|warning| warning.ends_with("line skipped"));
            return Err(Error::new(
                &self.source,
                format!("it has no frame{}", first.map_or(String::new(), |w| format!("; {w}"))),
            ));
        };
        recorder.trace(&self.info);
        recorder.finish()?;
        let mut warnings = self.take_warnings();
        self.setup.check_names(&self.attacks.moves, &mut warnings)?;
        let skipped = self.info.skipped_lines;
        warnings.extend(
            (skipped > 0)
                .then(|| format!("{}: {skipped} bad lines were skipped in all", self.source)),
        );
        Ok(Imported { session: recorder.session().clone(), warnings })
    }

    fn error(&self, line: usize, cause: impl std::fmt::Display) -> Error {
        Error::new(format!("{}:{line}", self.source), cause)
    }

    fn count_skipped(&mut self, error: &Error) {
        self.info.skipped_lines += 1;
        self.warn(format!("{error}; line skipped"));
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        } else {
            self.unlisted_warnings += 1;
        }
    }

    /// A game that reconnects sends its header again.
    fn add_header(&mut self, line: usize, header: HeaderRecord) -> Result<()> {
        if header.version > TRACE_VERSION {
            let cause = format!(
                "its version is {}, newer than this Footwork reads ({TRACE_VERSION}); update Footwork",
                header.version
            );
            return Err(self.error(line, cause));
        }
        self.info.engine = header.axes.engine;
        self.info.given.extend(header.reports_hits.then_some(Given::Hit));
        self.header = Some(header);
        Ok(())
    }

    fn add_event(&mut self, line: usize, event: EventRecord, header: &HeaderRecord) -> Result<()> {
        let EventRecord { time, actor, event, move_name, target, interrupted, fields } = event;
        let event = event.trim().to_lowercase();
        if !["attack", "hit", "attack_end", "jump", "traversal", "move_to"].contains(&&*event) {
            return Ok(());
        }
        if actor.is_empty() || time.abs() > MAX_TIME {
            return Err(self.error(line, "an event needs an actor, and a time in seconds"));
        }
        let actor = self.cast.id(&actor, &mut self.setup)?;
        let target = self.cast.named(target.as_deref(), &mut self.setup)?;
        let (given, what) = match &*event {
            "attack" => {
                let move_name =
                    move_name.filter(|name| !name.is_empty()).unwrap_or("attack".into()).into();
                (Some(Given::Attack), Happening::Attack { move_name, target })
            }
            "hit" => (Some(Given::Hit), Happening::Hit { target }),
            "attack_end" => (
                Some(Given::AttackEnd),
                Happening::AttackEnd { interrupted: interrupted == Some(true) },
            ),
            "jump" => (Some(Given::Jump), Happening::Jump),
            "traversal" => {
                let tried =
                    read_try(&fields, header.axes).map_err(|cause| self.error(line, cause))?;
                (Some(Given::Traversal), Happening::Traversal(tried))
            }
            _ => {
                let goal =
                    read_goal(&fields, header.axes).map_err(|cause| self.error(line, cause))?;
                (Some(Given::MoveTo), Happening::MoveTo { goal })
            }
        };
        self.info.given.extend(given);
        if matches!(given, Some(Given::Jump | Given::Traversal)) {
            self.retuned |= self.setup.use_traversal()?;
        }
        if self.latest.is_some_and(|(_, now, dt)| {
            time + self.clock_offset < now - dt - 0.25 && self.pending.is_some()
        }) {
            let cause =
                "the event comes after frames that are later than it; keep lines in order of time";
            self.warn(self.error(line, cause).to_string());
        }
        self.waiting
            .push_back((time, Waiting::Event(Observation { actor, time, inferred: false, what })));
        Ok(())
    }

    fn add_log(&mut self, LogRecord { time, actor, category, level, text }: LogRecord) {
        self.info.given.insert(Given::Log);
        let actor = actor.and_then(|name| self.cast.find(&name));
        let note = Note {
            actor,
            category: category.unwrap_or("Game".into()),
            level: level.unwrap_or_default(),
            text,
        };
        self.waiting.push_back((time.unwrap_or(f64::MIN), Waiting::Log(note)));
    }

    fn add_frame(&mut self, line: usize, record: FrameRecord, header: &HeaderRecord) -> Result<()> {
        let bad_time = (record.time.is_nan() || record.time.abs() > MAX_TIME)
            .then(|| "its time is out of range".into());
        if let Some(cause) =
            bad_time.or_else(|| record.actors.iter().find_map(|seen| cast::flaw(seen, header)))
        {
            self.skip(line, &cause);
            return Ok(());
        }
        if let Some(error) = self.setup.settle()? {
            self.count_skipped(&error);
        }
        let mut frame = self.frame_at(line, record.time)?;
        frame.server_time = record.server_time.or(frame.server_time);
        for seen in record.actors {
            let (id, sample) =
                self.cast.sample(seen, frame.time, header, &mut self.setup, &mut self.info)?;
            if frame.actors.len() <= id {
                frame.actors.resize_with(id + 1, Sample::absent);
            }
            frame.actors[id] = sample;
        }
        self.latest = Some((frame.number, frame.time, frame.dt));
        self.pending = Some(frame);
        Ok(())
    }

    /// The frame that a line at this game time adds to. Lines with one time make one frame.
    fn frame_at(&mut self, line: usize, game_time: f64) -> Result<Frame> {
        let mut time = game_time + self.clock_offset;
        let Some((number, before, dt)) = self.latest else {
            return Ok(Frame { time, ..Frame::default() });
        };
        if let Some(frame) = self.pending.take_if(|_| (time - before).abs() <= SAME_TIME) {
            return Ok(frame);
        }
        let restarted = time < before - SAME_TIME;
        if let Some(frame) = self.pending.take() {
            self.record(frame, false)?;
        }
        if restarted {
            let was = before - self.clock_offset;
            let warning = self.error(
                line,
                format!(
                    "the game's clock went back from {was} s to {game_time} s; the session goes on"
                ),
            );
            self.warn(warning.to_string());
            time = before + if dt > 0.0 { dt } else { 1.0 / 60.0 };
            self.clock_offset = time - game_time;
            self.cast.lose_track();
            self.info.restarts.insert(number + 1);
            // What waits for a time that will now not come belongs to the first frame of the new clock.
            self.waiting
                .iter_mut()
                .filter(|(at, _)| *at >= was - SAME_TIME && *at > game_time + 1.0)
                .for_each(|(at, _)| *at = game_time);
        }
        let actors = Vec::with_capacity(self.setup.settings.actors.len());
        Ok(Frame {
            number: number + 1,
            time: time.max(before),
            dt: (time - before).max(0.0),
            actors,
            ..Frame::default()
        })
    }

    /// An attack shows first in the frame after its time, as an input does; all else in the frame at it.
    fn record(&mut self, mut frame: Frame, is_last: bool) -> Result<()> {
        let overflow = self.waiting.len().saturating_sub(MAX_WAITING);
        for (index, (game_time, waiting)) in
            std::mem::take(&mut self.waiting).into_iter().enumerate()
        {
            let time = game_time + self.clock_offset;
            let starts = matches!(
                waiting,
                Waiting::Event(Observation { what: Happening::Attack { .. }, .. })
            );
            let due = if starts {
                frame.number > 0 && time < frame.time - SAME_TIME
            } else {
                is_last || time <= frame.time + SAME_TIME
            };
            match waiting {
                _ if !due && index >= overflow => self.waiting.push_back((game_time, waiting)),
                Waiting::Event(event) => frame.observed.push(Observation { time, ..event }),
                Waiting::Log(note) => frame.notes.push(note),
            }
        }
        frame.observed.sort_by(|a, b| a.time.total_cmp(&b.time));
        frame.actors.resize_with(self.setup.settings.actors.len(), Sample::absent);
        self.traversals.follow(&mut frame, &self.setup.settings, &self.info);
        self.attacks.follow(&mut frame, &self.setup.settings.combat, &self.info, &self.traversals);
        let restarted = self.info.restarts.contains(&frame.number);
        self.orders.follow(&mut frame, &self.setup.settings, restarted);
        self.strides.follow(&mut frame, restarted);

        let model = self.setup.model();
        let recorder = match &mut self.recorder {
            Some(recorder) => recorder,
            None => {
                let mut header = Header::simulated(&self.source, 0);
                header.machine = self
                    .header
                    .as_ref()
                    .and_then(|header| header.machine.clone())
                    .unwrap_or(header.machine);
                self.recorder.insert(Recorder::new(header, model, self.output.as_deref())?)
            }
        };
        if std::mem::take(&mut self.retuned) && frame.number > 0 {
            recorder.model(frame.number, model)?;
        }
        recorder.grow(model);
        recorder.trace(&self.info);
        recorder.frame(frame, Vec::new())
    }
}

/// A source as one line: a string as it is, and an object's values in order.
fn plain(source: &Json) -> String {
    match source {
        Json::String(text) => text.clone(),
        Json::Object(parts) => parts.values().map(plain).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
