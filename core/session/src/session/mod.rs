//! A session: frames that can be read in any order, while more may still be added.

mod adding;
mod cache;
mod excerpt;
mod recorder;
mod replayer;
mod restarts;
mod sink;

pub(crate) use excerpt::record_excerpt;
pub use excerpt::{excerpt, excerpt_while};
pub(crate) use recorder::Recorder;
pub use replayer::{Replayed, Replayer};

use crate::data::{Bookmark, Frame, Gap, Header, Intent, Timeline, TraceInfo};
use crate::error::{Error, Result};
use crate::recording::{self, Block, BlockPlace, RecordingFile};
use cache::{CacheHandle, Scan};
use footwork_sim::{Model, Name, Settings};
use rayon::prelude::*;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Clone)]
enum Stored {
    InMemory(Arc<Block>),
    InFile(BlockPlace),
    /// Of a session that has no recording, and is too long for memory.
    InScratch(Arc<RecordingFile>, BlockPlace),
    Lost,
}

#[derive(Default)]
struct Contents {
    timeline: Arc<Timeline>,
    /// Those of the other machines, in the order in which they appeared.
    machines: Vec<(Name, Arc<Timeline>)>,
    /// In order, each with the first frame whose step it made.
    models: Vec<(usize, Model)>,
    /// Each with its first frame.
    blocks: Vec<(usize, Stored)>,
    trace: Option<Arc<TraceInfo>>,
    bookmarks: Vec<Bookmark>,
    intent: Intent,
    learnt: Vec<String>,
    game: Option<Arc<dyn Replayer>>,
    complete: bool,
    gaps: Vec<Gap>,
}

pub struct Session {
    name: String,
    header: Header,
    first_model: Model,
    source: Option<Arc<RecordingFile>>,
    contents: Arc<Mutex<Contents>>,
    cache: Arc<CacheHandle>,
    /// For another machine's view, the session that it is a view of.
    whole: Option<Arc<Session>>,
}

impl Session {
    /// Opens a recording. Only its summary is read now; frames are read as they are asked for.
    pub fn open(path: &Path) -> Result<Arc<Self>> {
        recording::open(path).map(|opened| Arc::new(Self::of_recording(opened)))
    }

    /// Writes the whole session as a recording. An older file stays until that has succeeded.
    pub fn save(&self, path: &Path) -> Result<()> {
        if let Some(whole) = &self.whole {
            return whole.save(path);
        }
        self.find_gaps();
        let models = self.contents().models.clone();
        let mut writer = recording::Writer::create(path, &self.header, &self.first_model)?;
        for (frame, model) in &models {
            writer.model(*frame, model)?;
        }
        if let Some(info) = self.trace() {
            writer.trace(&info)?;
        }
        writer.bookmarks(&self.bookmarks())?;
        let starts: Vec<_> = self.contents().blocks.iter().map(|&(first, _)| first).collect();
        for first in starts.into_iter().filter(|&first| self.is_intact(&(first..=first))) {
            writer.block(&*self.block(first)?)?;
        }
        writer.finish()
    }

    /// How messages name it: its file, or else its scenario.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The recording, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.source.as_deref().map(RecordingFile::path)
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The header of an excerpt or a replay, which can be made again from this session.
    pub(crate) fn derived_header(&self) -> Header {
        let source = match self.header.is_live_capture() {
            true => Header::simulated(&self.name, 0).source,
            false => self.header.source.clone(),
        };
        Header { source, ..self.header.clone() }
    }

    /// False while it is being recorded, and when its recording was cut off or has gaps.
    pub fn is_complete(&self) -> bool {
        let contents = self.contents();
        contents.complete && contents.gaps.is_empty()
    }

    /// The damage found so far, in order of frame. A damaged block is found when it is read.
    pub fn gaps(&self) -> Vec<Gap> {
        self.contents().gaps.clone()
    }

    /// Holds every block against its checksum, so that [`Self::gaps`] has them all.
    pub fn find_gaps(&self) {
        let blocks = self.contents().blocks.clone();
        blocks.par_iter().for_each(|(first, stored)| {
            if let (Stored::InFile(place), Some(source)) = (stored, &self.source)
                && let Err(cause) = source.check(*place)
            {
                self.contents().lose(*first, cause);
            }
        });
    }

    /// Whether no known gap touches `frames`.
    pub fn is_intact(&self, frames: &RangeInclusive<usize>) -> bool {
        !self.contents().gaps.iter().any(|gap| gap.touches(frames))
    }

    /// For work that must not step over a gap, as [`Self::frames`] does.
    pub(crate) fn require_intact(&self, frames: &RangeInclusive<usize>) -> Result<()> {
        let gap = self.gaps().into_iter().find(|gap| gap.touches(frames));
        gap.map_or(Ok(()), |gap| Err(Error::new(&self.name, gap)))
    }

    /// For a session that a game made rather than the model: what its trace has given so far.
    pub fn trace(&self) -> Option<Arc<TraceInfo>> {
        let info = self.contents().trace.clone()?;
        Some(info.machines.get(&self.header.machine).unwrap_or(&info).clone())
    }

    /// In order of frame.
    pub fn bookmarks(&self) -> Vec<Bookmark> {
        self.contents().bookmarks.clone()
    }

    /// No file is changed, but [`Self::save`] and an excerpt take them along.
    pub fn set_bookmarks(&self, mut bookmarks: Vec<Bookmark>) {
        bookmarks.sort_by_key(|bookmark| bookmark.frame);
        self.contents().bookmarks = bookmarks;
    }

    /// What the user has said of this game's findings and habits. No recording stores it.
    pub fn intent(&self) -> Intent {
        self.contents().intent.clone()
    }

    pub fn set_intent(&self, intent: Intent) {
        self.contents().intent = intent;
    }

    /// The summary as it stands now.
    pub fn timeline(&self) -> Arc<Timeline> {
        let contents = self.contents();
        let own = contents.machines.iter().find(|(name, _)| **name == self.header.machine);
        own.map_or(&contents.timeline, |(_, timeline)| timeline).clone()
    }

    /// The names of its machines; the one that it opens on comes first.
    pub fn machines(&self) -> Vec<Name> {
        let first = Name::from(&*self.whole.as_deref().unwrap_or(self).header.machine);
        let contents = self.contents();
        [first].into_iter().chain(contents.machines.iter().map(|(name, _)| name.clone())).collect()
    }

    /// The view that it opened on. Only its frames hold the inputs and the other machines.
    pub fn whole(self: &Arc<Self>) -> &Arc<Self> {
        self.whole.as_ref().unwrap_or(self)
    }

    /// The same session with the frames and the timeline of `machine`. It grows as this one does.
    pub fn on(self: &Arc<Self>, machine: &str) -> Result<Arc<Self>> {
        let (whole, machines) = (self.whole(), self.machines());
        if whole.header.machine == machine {
            return Ok(whole.clone());
        }
        if machines.iter().all(|name| &**name != machine) {
            let has = if machines.len() == 1 { "only the machine" } else { "the machines" };
            let cause = format!(
                "no machine is named `{machine}`: the session has {has} `{}`",
                machines.join("`, `")
            );
            return Err(Error::new(&self.name, cause));
        }
        Ok(Arc::new(Self {
            name: whole.name.clone(),
            header: Header { machine: machine.into(), ..whole.header.clone() },
            first_model: whole.first_model.clone(),
            source: whole.source.clone(),
            contents: whole.contents.clone(),
            cache: whole.cache.clone(),
            whole: Some(whole.clone()),
        }))
    }

    /// The settings and level that made `frame`. Settings can change during live play.
    pub fn model_at(&self, frame: usize) -> Model {
        let contents = self.contents();
        let latest =
            contents.models[..contents.models.partition_point(|(from, _)| *from <= frame)].last();
        latest.map_or(&self.first_model, |(_, model)| model).clone()
    }

    /// The titles of what [`Self::describe`] has added.
    pub fn learnt(&self) -> Vec<String> {
        self.contents().learnt.clone()
    }

    /// Changes the settings of every frame, as if a trace had brought them. No file is changed.
    pub fn describe(&self, titles: Vec<String>, change: impl Fn(&mut Settings)) {
        let Contents { models, learnt, .. } = &mut *self.contents();
        learnt.extend(titles);
        if models.first().is_none_or(|(from, _)| *from > 0) {
            models.insert(0, (0, self.first_model.clone()));
        }
        for alike in models.chunk_by_mut(|a, b| Arc::ptr_eq(&a.1.settings, &b.1.settings)) {
            let mut settings = alike[0].1.settings.clone();
            change(Arc::make_mut(&mut settings));
            alike.iter_mut().for_each(|(_, model)| model.settings = settings.clone());
        }
    }

    /// The settings in force at the end.
    pub fn settings(&self) -> Arc<Settings> {
        self.model_at(usize::MAX).settings
    }

    pub fn frame(&self, number: usize) -> Result<Arc<Frame>> {
        self.frame_in(&*self.block(number)?, number).ok_or_else(|| self.no_frame(number))
    }

    fn frame_in(&self, block: &Block, number: usize) -> Option<Arc<Frame>> {
        let frame = block.frames.get(number.checked_sub(block.frames.first()?.number)?)?;
        if self.whole.is_some() {
            frame.on(&self.header.machine).cloned()
        } else {
            Some(frame.clone())
        }
    }

    /// The frames of `range` that the session has, read block by block. Known gaps are left out.
    pub fn frames(&self, range: RangeInclusive<usize>) -> impl Iterator<Item = Result<Arc<Frame>>> {
        let all = self.timeline().frames();
        let (numbers, gaps) =
            (*range.start().max(all.start())..=*range.end().min(all.end()), self.gaps());
        let (mut block, mut scan) = (Arc::<Block>::default(), Scan::of(&numbers));
        numbers.filter(move |&n| !gaps.iter().any(|gap| gap.touches(&(n..=n)))).map(move |number| {
            if let Some(frame) = self.frame_in(&block, number) {
                return Ok(frame);
            }
            block = self.read_block(number, scan.is_cached_after(&block))?;
            self.frame_in(&block, number).ok_or_else(|| self.no_frame(number))
        })
    }

    fn no_frame(&self, number: usize) -> Error {
        let (first, last) = self.timeline().frames().into_inner();
        Error::new(
            &self.name,
            format!("there is no frame {number}: its frames are {first} to {last}"),
        )
    }

    fn block(&self, frame: usize) -> Result<Arc<Block>> {
        self.read_block(frame, true)
    }

    fn read_block(&self, frame: usize, is_cached: bool) -> Result<Arc<Block>> {
        let contents = self.contents();
        let index = contents.blocks.partition_point(|&(first, _)| first <= frame).checked_sub(1);
        let found = index.map(|index| contents.blocks[index].clone());
        drop(contents);
        let lost = || self.require_intact(&(frame..=frame)).and(Err(self.no_frame(frame)));
        let (first, source, place) = match (&found, &self.source) {
            (Some((_, Stored::InMemory(block))), _) => return Ok(block.clone()),
            (Some((first, Stored::InFile(place))), Some(source))
            | (Some((first, Stored::InScratch(source, place))), _) => (*first, source, *place),
            (Some((_, Stored::Lost)), _) => return lost(),
            _ => return Err(self.no_frame(frame)),
        };
        if let Some(block) = self.cache.get(first) {
            return Ok(block);
        }
        let read = source.block(place, &self.header, &self.settings()).and_then(|block| {
            let is_expected = block.frames.first().is_some_and(|own| own.number == first);
            is_expected.then(|| Arc::new(block)).ok_or("they are missing from the file".into())
        });
        match read {
            Ok(block) if is_cached => {
                self.cache.put(first, block.clone());
                Ok(block)
            }
            Ok(block) => Ok(block),
            Err(cause) => {
                self.contents().lose(first, cause);
                lost()
            }
        }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Contents {
    /// Gives up the block that starts at `first`.
    fn lose(&mut self, first: usize, cause: String) {
        let index = self.blocks.partition_point(|&(start, _)| start < first);
        let next = self.blocks.get(index + 1).map(|&(next, _)| next - 1);
        let last = next.unwrap_or(*self.timeline.frames().end());
        if !matches!(std::mem::replace(&mut self.blocks[index].1, Stored::Lost), Stored::Lost) {
            self.gaps.push(Gap { frames: Some(first..=last), cause });
            self.gaps
                .sort_by_key(|gap| gap.frames.as_ref().map_or(usize::MAX, |lost| *lost.start()));
        }
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Session({})", self.name)
    }
}
