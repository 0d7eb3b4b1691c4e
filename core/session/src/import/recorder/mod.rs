//! Turns the records of one machine, or of several, into the frames of a session, as they come.

mod answer;
mod cast;
mod events;
mod feed;
mod geometry;
mod live;
mod machines;
mod merge;
mod names;
mod namesakes;
mod output;
mod resample;
mod server_clock;
mod setup;
mod stated;
mod tunables;
mod warnings;

pub(crate) use answer::Answer;
pub(crate) use output::Output;

use super::importer::Imported;
use super::record::{ActorRecord, FrameRecord, HeaderRecord, Record, TunablesRecord, Unreadable};
use crate::data::Given;
use crate::document::{Place, key};
use crate::error::{Error, Result};
use crate::limits::{ACTORS, TUNABLES};
use crate::session::{Recorder, Session};
use crate::settings::{Changes, Overlay};
use feed::Feed;
use serde_json::Value as Json;
use setup::Setup;
use std::path::Path;
use std::sync::Arc;
use warnings::Warnings;

const TRACE_VERSION: u32 = 1;
/// Game times are within this many seconds of zero; a Unix time fits.
const MAX_TIME: f64 = 1e10;

/// A machine's place among a recorder's feeds.
pub(crate) type FeedId = usize;

pub struct TraceRecorder {
    source: String,
    output: Output,
    /// The cast, the settings and the level are the same for all machines.
    setup: Setup,
    /// One for each machine; never empty.
    feeds: Vec<Feed>,
    stated: stated::Stated,
    merge_clock: merge::MergeClock,
    /// Made with the first frame, so that input which is refused touches no file.
    recorder: Option<Recorder>,
    /// Whether a value has changed since the last frame, as opposed to the cast or the level growing.
    retuned: bool,
    warnings: Warnings,
}

impl TraceRecorder {
    /// `source` names the input in messages. The session is recorded to `output`, or kept in memory.
    pub fn new(source: &str, overlays: &[Overlay], output: Option<&Path>) -> Result<Self> {
        Self::to(source, overlays, output.map_or(Output::Memory, |path| Output::At(path.into())))
    }

    pub(crate) fn to(source: &str, overlays: &[Overlay], output: Output) -> Result<Self> {
        let mut warnings = Vec::new();
        Ok(Self {
            source: source.into(),
            output,
            setup: Setup::new(overlays, &mut warnings)?,
            feeds: vec![Feed::new(source, None)],
            stated: stated::Stated::default(),
            merge_clock: merge::MergeClock::default(),
            recorder: None,
            retuned: false,
            warnings: Warnings::new(warnings),
        })
    }

    /// The session so far; none before its first frame.
    pub(crate) fn session(&self) -> Option<&Arc<Session>> {
        self.recorder.as_ref().map(Recorder::session)
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.warnings.take(&self.source)
    }

    pub fn skipped_lines(&self) -> usize {
        self.feeds.iter().map(|feed| feed.info.skipped_lines).sum()
    }

    /// A bad record is counted and skipped; an error means that the import cannot go on.
    pub(super) fn add(&mut self, line: usize, record: Record) -> Result<()> {
        self.add_of(0, line, record)
    }

    /// For a source that has no coordinate for depth.
    pub(super) fn show_from_the_side(&mut self) {
        self.feeds[0].cast.is_2d = true;
    }

    /// Counts and reports a line that cannot be used.
    pub(crate) fn skip(&mut self, line: usize, cause: &str) {
        self.count_skipped(0, &self.feeds[0].error(line, cause));
    }

    /// Records that the game has taken these values, from its next frame on.
    pub(crate) fn applied(&mut self, changes: &Changes) -> Result<()> {
        self.flush()?;
        self.retuned = true;
        self.setup.apply(changes)
    }

    /// Shows the latest frame now, without waiting for events that may still follow it.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.flush_of(self.merge_clock.main.unwrap_or(0))
    }

    /// Puts every frame so far on disk: for a game that has stalled or gone.
    pub(crate) fn save(&mut self) -> Result<()> {
        self.flush()?;
        self.end_block()
    }

    /// Writes the frames that have been recorded, without hurrying the one that is held back.
    pub(crate) fn end_block(&mut self) -> Result<()> {
        self.recorder.as_mut().map_or(Ok(()), Recorder::end_block)
    }

    pub fn finish(mut self) -> Result<Imported> {
        let merged = self.is_merged();
        self.feeds.iter_mut().for_each(|feed| feed.end(merged));
        self.record_the_rest()?;
        let Some(mut recorder) = self.recorder.take() else {
            return Err(self.no_frame(&self.source));
        };
        if let Some(doubt) = self.feeds.iter().find_map(Feed::doubt_clock) {
            match self.merge_clock.patience {
                None => return Err(doubt),
                // A live capture is kept, and `check` says that it cannot be examined.
                Some(_) => self.warnings.add(doubt),
            }
        }
        recorder.trace(&self.info());
        self.stated.report_actors(&self.feeds, &mut self.warnings);
        let mut warnings = self.take_warnings();
        let moves = self.feeds.iter().flat_map(|feed| feed.inference.moves()).cloned();
        self.setup.check_names(&moves.collect::<Vec<_>>(), &mut warnings)?;
        recorder.finish()?;
        let skipped = self.skipped_lines();
        warnings.extend(
            (skipped > 0)
                .then(|| format!("{}: {skipped} bad lines were skipped in all", self.source)),
        );
        let step_stats = &self.feeds[self.merge_clock.main.unwrap_or(0)].cast.step_stats;
        let pace =
            super::step_stats::describe(step_stats.speed(glam::DVec3::ONE, 0.5), step_stats.step());
        Ok(Imported { warnings, pace, ..Imported::of(recorder.session().clone()) })
    }

    pub(super) fn add_parsed(
        &mut self,
        id: FeedId,
        number: usize,
        parsed: std::result::Result<Option<Record>, Unreadable>,
    ) -> Result<Option<(Json, Vec<String>)>> {
        let feed = &self.feeds[id];
        match parsed {
            Ok(Some(Record::Applied { id, refused })) => return Ok(Some((id, refused))),
            Ok(Some(record)) => self.add_of(id, number, record)?,
            Ok(None) => {}
            Err(Unreadable::UnknownType(kind)) => {
                let cause = format!("lines of the type `{kind}` are passed over");
                self.warnings.add_once(kind, feed.error(number, cause));
            }
            Err(Unreadable::Line(cause)) => self.count_skipped(id, &feed.error(number, cause)),
            Err(Unreadable::Header(cause)) => {
                return Err(feed.error(number, format!("the header: {cause}")));
            }
        }
        Ok(None)
    }

    pub(crate) fn flush_of(&mut self, id: FeedId) -> Result<()> {
        let merged = self.is_merged();
        self.feeds[id].close_frame(false, merged);
        self.advance()
    }

    fn is_merged(&self) -> bool {
        self.feeds.len() > 1
    }

    fn no_frame(&self, source: &str) -> Error {
        let first = self.warnings.first_skip().map_or(String::new(), |first| format!("; {first}"));
        Error::new(source, format!("it has no frame{first}"))
    }

    fn count_skipped(&mut self, id: FeedId, error: &Error) {
        self.feeds[id].info.skipped_lines += 1;
        self.warnings.skip(error);
    }

    fn add_of(&mut self, id: FeedId, line: usize, mut record: Record) -> Result<()> {
        if let Record::Header(header) = record {
            return self.add_header(id, line, header);
        }
        let feed = &mut self.feeds[id];
        let Some(header) = feed.header.clone() else { return Err(feed.error(line, no_header())) };
        header.per_second.into_iter().for_each(|per_second| record.rescale(per_second));
        let added = match record {
            Record::Frame(frame) => return self.add_frame(id, line, frame, &header),
            Record::Settings { values, sources } => {
                let mut keys = values.as_object().into_iter().flat_map(|keys| keys.keys());
                if let Err(cause) = keys.try_for_each(|key| key::check_depth(key)) {
                    let error = feed.error(line, cause);
                    self.count_skipped(id, &error);
                    return Ok(());
                }
                let sources = sources.into_iter().map(|(key, source)| (key, plain(&source)));
                feed.info.sources.extend(sources);
                feed.info.given.insert(Given::Settings);
                let (place, mut warnings) = (feed.place(line), Vec::new());
                let values = self.stated.settings(&self.feeds, id, values);
                let added = self.setup.add_values(&values, &place, &mut warnings);
                warnings.into_iter().for_each(|warning| self.warnings.add(warning));
                self.feeds[id].info.own_settings.append(&mut self.setup.own_keys);
                self.retuned = true;
                added
            }
            Record::Actor(actor) if actor.name.is_empty() => {
                Err(feed.error(line, "the actor's name is empty"))
            }
            Record::Actor(actor) => {
                let place = feed.place(line);
                self.add_actor(id, &actor, &header, &place)
            }
            Record::Geometry(geometry) => {
                feed.info.given.insert(Given::Geometry);
                let added = self.setup.geometry.add(&geometry, header.axes);
                added.map_err(|cause| feed.error(line, cause))
            }
            Record::Level(level) => {
                if self.setup.geometry.is_of_another(&level.name) {
                    self.flush_of(id)?;
                    self.setup.geometry = Default::default();
                    self.retuned = true;
                }
                if self.setup.geometry.name.is_none() {
                    let next = self.session().map_or(0, |it| it.timeline().frames().end() + 1);
                    for feed in &mut self.feeds {
                        feed.info.levels.insert(next, level.name.clone());
                    }
                }
                self.setup.geometry.name = Some(level.name);
                Ok(())
            }
            Record::Event(event) => feed
                .add_event(line, event, header.axes, &mut self.setup, &mut self.warnings)
                .map(|retuned| self.retuned |= retuned),
            Record::Log(log) => {
                feed.add_log(log, &self.setup);
                Ok(())
            }
            Record::Tunables(tunables) => self.add_tunables(id, line, tunables),
            Record::State(state) => feed.add_state(line, state),
            Record::Header(_) | Record::Applied { .. } | Record::Replayed(_) => Ok(()),
        };
        if let Err(error) = added {
            self.count_skipped(id, &error);
        }
        Ok(())
    }

    /// A game that reconnects sends its header again.
    fn add_header(&mut self, id: FeedId, line: usize, header: HeaderRecord) -> Result<()> {
        let (merged, feed) = (self.is_merged(), &mut self.feeds[id]);
        if header.version > TRACE_VERSION {
            let cause = format!(
                "its version is {}, newer than this Footwork reads ({TRACE_VERSION}); update Footwork",
                header.version
            );
            return Err(feed.error(line, cause));
        }
        match header.machine.as_deref().filter(|&named| named != &*feed.machine) {
            Some(named) if merged => {
                let cause = format!("`machine` changes from `{}` to `{named}`", feed.machine);
                return Err(feed.error(line, cause));
            }
            Some(named) if self.recorder.is_none() => feed.machine = named.into(),
            _ => {}
        }
        feed.info.engine = header.axes.engine;
        feed.info.build.clone_from(&header.build);
        feed.info.given.extend(header.reports_hits.then_some(Given::Hit));
        feed.header = Some(header);
        Ok(())
    }

    fn add_tunables(&mut self, id: FeedId, line: usize, record: TunablesRecord) -> Result<()> {
        let feed = &mut self.feeds[id];
        TUNABLES.check(record.values.len()).map_err(|cause| feed.error(line, cause))?;
        let read = tunables::read(record, &self.setup.settings);
        for name in read.unusable {
            let cause = format!("the tunable `{name}` is no number or flag, and is passed over");
            self.warnings.add_once(name, feed.error(line, cause));
        }
        feed.info.sources.extend(read.sources.into_iter().map(|(key, it)| (key, plain(&it))));
        self.retuned = true;
        self.setup.add_values(&read.values, &feed.place(line), &mut Vec::new())
    }

    fn add_actor(
        &mut self,
        id: FeedId,
        actor: &ActorRecord,
        header: &HeaderRecord,
        place: &Place,
    ) -> Result<()> {
        let keys = self.stated.actor(&self.feeds, id, &actor.name, cast::keys(actor, header));
        let feed = &mut self.feeds[id];
        let given = [actor.radius.map(|_| Given::Capsule), actor.team.map(|_| Given::Team)];
        feed.info.given.extend(given.into_iter().flatten());
        self.retuned |= feed.cast.describe(actor, &keys, &mut self.setup, place)?;
        if let Some(id) = feed.cast.find(&actor.name).filter(|_| actor.collides == Some(false)) {
            feed.info.intangible.insert(id);
        }
        let sized = actor.radius.and(feed.cast.find(&actor.name));
        for id in sized.into_iter().flat_map(|id| [vec![id], feed.cast.bearers(id)].concat()) {
            feed.info.sized.insert(id);
        }
        Ok(())
    }

    fn add_frame(
        &mut self,
        id: FeedId,
        line: usize,
        mut record: FrameRecord,
        header: &HeaderRecord,
    ) -> Result<()> {
        let mut times = [record.time].into_iter().chain(record.server_time);
        if times.any(|time| time.is_nan() || time.abs() > MAX_TIME) {
            self.count_skipped(id, &self.feeds[id].error(line, "its time is out of range"));
            return Ok(());
        }
        ACTORS
            .check(record.actors.len())
            .map_err(|cause| self.feeds[id].error(line, format!("the frame: {cause}")))?;
        record
            .actors
            .retain(|seen| cast::flaw(seen).map(|cause| record.unread.push(cause)).is_none());
        let was_flawed = !record.unread.is_empty();
        for cause in std::mem::take(&mut record.unread) {
            self.feeds[id].info.skipped_lines += 1;
            let error = self.feeds[id].error(line, cause);
            match record.actors.is_empty() {
                true => self.warnings.skip(&error),
                false => self.warnings.add(format!("{error}; the rest of the frame is kept")),
            }
        }
        if record.actors.is_empty() && was_flawed {
            return Ok(());
        }
        // Another machine's settings may be only half read.
        if !self.is_merged() {
            self.settle(id)?;
        }
        let merged = self.is_merged();
        let frame = self.feeds[id].frame_at(line, &record, merged, &mut self.warnings);
        self.advance()?;
        let feed = &mut self.feeds[id];
        feed.fill(frame, record, header, &mut self.setup).map_err(|error| feed.error(line, error))
    }

    fn settle(&mut self, id: FeedId) -> Result<()> {
        if let Some(error) = self.setup.settle()? {
            self.count_skipped(id, &error);
        }
        Ok(())
    }
}

pub(super) fn no_header() -> String {
    let example = r#"{"type":"header","version":1,"engine":"unreal"}"#;
    format!("a trace starts with a header that names its engine: {example}")
}

/// A source as one line: a string as it is, and an object's values in order.
fn plain(source: &Json) -> String {
    match source {
        Json::String(text) => text.clone(),
        Json::Object(parts) => parts.values().map(plain).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
