//! A session: frames that can be read in any order, while more may still be added.

use crate::cache::Share;
use crate::recording::{self, BlockPlace, FORMAT_VERSION, Restarts, Source};
use crate::timeline::Mark;
use crate::trace::TraceInfo;
use crate::{Bookmark, Draft, Error, Frame, Gap, Result, Timeline};
use footwork_sim::{MODEL_VERSION, Model, Name, Settings, World};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What a session says about itself, once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub format_version: u32,
    pub model_version: u32,
    /// The file name of the scenario that made it.
    pub source: String,
    pub seed: u64,
    /// The machine whose view it shows; see [`Session::on`].
    pub machine: String,
}

impl Header {
    pub(crate) fn simulated(source: &str, seed: u64) -> Self {
        let source = source.rsplit(['/', '\\']).next().unwrap_or(source).into();
        let (format_version, model_version) = (FORMAT_VERSION, MODEL_VERSION);
        Self { format_version, model_version, source, seed, machine: "owner".into() }
    }
}

/// At most a second of frames, with the restart states that were taken in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub frames: Vec<Arc<Frame>>,
    pub restarts: Restarts,
}

#[derive(Clone)]
enum Stored {
    InMemory(Arc<Block>),
    InFile(BlockPlace),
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
    complete: bool,
    gaps: Vec<Gap>,
}

pub struct Session {
    name: String,
    header: Header,
    first_model: Model,
    source: Option<Arc<Source>>,
    contents: Arc<Mutex<Contents>>,
    cache: Arc<Share>,
    /// For another machine's view, the session that it is a view of.
    whole: Option<Arc<Session>>,
}

impl Session {
    /// Opens a recording. Only its summary is read now; frames are read as they are asked for.
    pub fn open(path: &Path) -> Result<Arc<Self>> {
        recording::open(path).map(Arc::new)
    }

    /// Writes the whole session as a recording. An older file stays until that has succeeded.
    pub fn save(&self, path: &Path) -> Result<()> {
        if let Some(whole) = &self.whole {
            return whole.save(path);
        }
        self.find_gaps();
        Draft::replace(path, |draft| self.write(draft))
    }

    fn write(&self, path: &Path) -> Result<()> {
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
        self.source.as_deref().map(Source::path)
    }

    pub fn header(&self) -> &Header {
        &self.header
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
        let mut block = Arc::<Block>::default();
        numbers.filter(move |&n| !gaps.iter().any(|gap| gap.touches(&(n..=n)))).map(move |number| {
            if let Some(frame) = self.frame_in(&block, number) {
                return Ok(frame);
            }
            block = self.block(number)?;
            self.frame_in(&block, number).ok_or_else(|| self.no_frame(number))
        })
    }

    /// The model's whole state at `frame`, on all machines, if one was stored and this model can use it.
    pub fn restart_state(&self, frame: usize) -> Result<Option<Arc<World>>> {
        let stored = self.unchecked_restart_state(frame)?.filter(|world| self.has_frame_of(world));
        stored.map(|world| self.check_restart(&world).map(|()| world)).transpose()
    }

    fn has_frame_of(&self, &World { frame, .. }: &World) -> bool {
        self.timeline().frames().contains(&frame) && self.is_intact(&(frame..=frame))
    }

    /// The model trusts a state's indices, so it must be the one that its frame has the checksum of.
    fn check_restart(&self, world: &World) -> Result<()> {
        let frame = self.whole.as_deref().unwrap_or(self).frame(world.frame)?;
        let cause = if frame.checksum != Some(world.checksum()) {
            "does not match that frame's checksum"
        } else if !self.model_at(world.frame).fits(world) {
            "does not fit the settings"
        } else {
            return Ok(());
        };
        Err(Error::new(&self.name, format!("the restart state of frame {} {cause}", world.frame)))
    }

    pub(crate) fn unchecked_restart_state(&self, frame: usize) -> Result<Option<Arc<World>>> {
        // A state taken just before an attempt is stored with the attempt's first frame.
        for holder in [frame, frame + 1] {
            if self.timeline().frames().contains(&holder)
                && self.is_intact(&(holder..=holder))
                && let Some(world) = self.restarts(holder)?.iter().find(|w| w.frame == frame)
            {
                return Ok(Some(world.clone()));
            }
        }
        Ok(None)
    }

    /// Those of the block that holds `frame`.
    fn restarts(&self, frame: usize) -> Result<Vec<Arc<World>>> {
        let refuse = |cause| {
            Error::new(
                &self.name,
                format!("the restart states near frame {frame} cannot be read: {cause}"),
            )
        };
        self.block(frame)?.restarts.states().map(<[_]>::to_vec).map_err(refuse)
    }

    /// The restart states that were stored as `frame` was recorded.
    pub(crate) fn restarts_with(&self, frame: usize) -> Result<Vec<Arc<World>>> {
        let block = self.block(frame)?;
        let opens = block.frames.first().is_some_and(|first| first.number == frame);
        let mut own = self.restarts(frame)?;
        own.retain(|world| world.frame == frame || opens && world.frame + 1 == frame);
        Ok(own)
    }

    /// The model's whole state at `frame`, simulated from the last restart state before it. None
    /// where this model has none to use, as in a trace.
    pub fn world_at(&self, frame: usize) -> Result<Option<World>> {
        let starts: Vec<_> = {
            let blocks = &self.contents().blocks;
            let earlier = &blocks[..blocks.partition_point(|&(first, _)| first <= frame)];
            // Even a crowd has one every ten blocks.
            earlier.iter().rev().take(12).map(|&(first, _)| first).collect()
        };
        for first in starts.into_iter().take_while(|&first| self.is_intact(&(first..=frame))) {
            let restarts = self.restarts(first)?;
            let is_usable = |world: &&Arc<World>| world.frame <= frame && self.has_frame_of(world);
            let Some(restart) = restarts.iter().rfind(is_usable) else { continue };
            self.check_restart(restart)?;
            let mut world = World::clone(restart);
            for next in self.whole.as_deref().unwrap_or(self).frames(world.frame + 1..=frame) {
                let next = next?;
                self.model_at(next.number).step(&mut world, next.dt, &next.inputs, &mut Vec::new());
            }
            return Ok(Some(world));
        }
        Ok(None)
    }

    fn no_frame(&self, number: usize) -> Error {
        let (first, last) = self.timeline().frames().into_inner();
        Error::new(
            &self.name,
            format!("there is no frame {number}: its frames are {first} to {last}"),
        )
    }

    fn block(&self, frame: usize) -> Result<Arc<Block>> {
        let contents = self.contents();
        let index = contents.blocks.partition_point(|&(first, _)| first <= frame).checked_sub(1);
        let found = index.map(|index| contents.blocks[index].clone());
        drop(contents);
        match (found, &self.source) {
            (Some((_, Stored::InMemory(block))), _) => Ok(block),
            (Some((first, Stored::InFile(place))), Some(source)) => {
                if let Some(block) = self.cache.get(first) {
                    return Ok(block);
                }
                let read = source.block(place, &self.header, &self.settings()).and_then(|block| {
                    let is_expected = block.frames.first().is_some_and(|own| own.number == first);
                    is_expected
                        .then(|| Arc::new(block))
                        .ok_or("they are missing from the file".into())
                });
                match read {
                    Ok(block) => {
                        self.cache.put(first, block.clone());
                        return Ok(block);
                    }
                    Err(cause) => self.contents().lose(first, cause),
                }
                self.require_intact(&(frame..=frame)).and(Err(self.no_frame(frame)))
            }
            (Some((_, Stored::Lost)), _) => {
                self.require_intact(&(frame..=frame)).and(Err(self.no_frame(frame)))
            }
            _ => Err(self.no_frame(frame)),
        }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a recorder or the reader of a file adds.
impl Session {
    pub(crate) fn empty(header: Header, first_model: Model, source: Option<Source>) -> Self {
        let name =
            source.as_ref().map_or(header.source.clone(), |s| s.path().display().to_string());
        let source = source.map(Arc::new);
        let (contents, cache) = Default::default();
        Self { name, header, first_model, source, contents, cache, whole: None }
    }

    pub(crate) fn add_model(&self, from_frame: usize, model: Model) {
        let mut contents = self.contents();
        while contents.models.pop_if(|(from, _)| *from >= from_frame).is_some() {}
        contents.models.push((from_frame, model));
    }

    pub(crate) fn set_trace(&self, info: TraceInfo) {
        self.contents().trace = Some(Arc::new(info));
    }

    /// A block in the file, or the reason why its frames are lost.
    pub(crate) fn add_stored(
        &self,
        place: std::result::Result<BlockPlace, String>,
        first: usize,
        times: &[f64],
        marks: &[Mark],
    ) {
        let mut contents = self.contents();
        contents
            .blocks
            .push((first, place.as_ref().map_or(Stored::Lost, |&place| Stored::InFile(place))));
        Arc::make_mut(&mut contents.timeline).extend(first, times, marks);
        if let Err(cause) = place {
            contents.gaps.push(Gap { frames: Some(first..=first + times.len() - 1), cause });
        }
    }

    pub(crate) fn add_gap(&self, gap: Gap) {
        self.contents().gaps.push(gap);
    }

    /// For one of the other machines.
    pub(crate) fn add_summary_of(
        &self,
        machine: &str,
        first: usize,
        times: &[f64],
        marks: &[Mark],
    ) {
        let Contents { machines, timeline: main, .. } = &mut *self.contents();
        let known = machines.iter().position(|(name, _)| &**name == machine);
        let place = known.unwrap_or_else(|| {
            machines.push((machine.into(), Arc::default()));
            machines.len() - 1
        });
        let timeline = Arc::make_mut(&mut machines[place].1);
        // Frames lost in a gap have the main machine's times.
        let (next, end) = (timeline.frames().end() + 1, first.min(*main.frames().end()));
        if timeline.frame_count() > 0 && next < end {
            timeline.extend(
                next,
                &(next..end).map(|frame| main.time_of(frame)).collect::<Vec<_>>(),
                &[],
            );
        }
        timeline.extend(first, times, marks);
    }

    /// Adds a frame to the last block, or starts a new one with it.
    pub(crate) fn add_frame(&self, frame: Frame, restarts: Vec<Arc<World>>, new_block: bool) {
        let others = frame.machines.clone();
        let mut contents = self.contents();
        let marks: Vec<_> = Mark::of(&frame).collect();
        Arc::make_mut(&mut contents.timeline).extend(frame.number, &[frame.time], &marks);
        if new_block {
            contents.blocks.push((frame.number, Stored::InMemory(Arc::default())));
        }
        if let Some((_, Stored::InMemory(block))) = contents.blocks.last_mut() {
            let block = Arc::make_mut(block);
            block.frames.push(Arc::new(frame));
            block.restarts.add(restarts);
        }
        drop(contents);
        for (machine, other) in others {
            self.add_summary_of(
                &machine,
                other.number,
                &[other.time],
                &Mark::of(&other).collect::<Vec<_>>(),
            );
        }
    }

    /// Hands the last block to `write`, and from then on reads it back from the file.
    pub(crate) fn store_last_block(
        &self,
        write: impl FnOnce(&Block) -> Result<BlockPlace>,
    ) -> Result<()> {
        let last = self.contents().blocks.last().cloned();
        if let Some((first, Stored::InMemory(block))) = last {
            let place = write(&block)?;
            let mut contents = self.contents();
            contents.blocks.pop();
            contents.blocks.push((first, Stored::InFile(place)));
            drop(contents);
            self.cache.put(first, block);
        }
        Ok(())
    }

    pub(crate) fn set_complete(&self) {
        self.contents().complete = true;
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
