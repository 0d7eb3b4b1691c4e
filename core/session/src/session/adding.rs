//! What a recorder or the reader of a file adds to a session.

use super::{Contents, Session, Stored};
use crate::data::{Frame, Gap, Header, Mark, TraceInfo};
use crate::recording::{BlockPlace, Opened, RecordingFile};
use footwork_sim::{Model, World};
use std::sync::Arc;

impl Session {
    pub(super) fn empty(header: Header, first_model: Model, source: Option<RecordingFile>) -> Self {
        let name =
            source.as_ref().map_or(header.source.clone(), |s| s.path().display().to_string());
        let source = source.map(Arc::new);
        let (contents, cache) = Default::default();
        Self { name, header, first_model, source, contents, cache, whole: None }
    }

    pub(super) fn of_recording(opened: Opened) -> Self {
        let session = Self::empty(opened.header, opened.first_model, Some(opened.source));
        session.set_bookmarks(opened.bookmarks);
        if let Some(info) = opened.trace {
            session.set_trace(info);
        }
        for (from_frame, model) in opened.later_models {
            session.add_model(from_frame, model);
        }
        for (place, summary) in opened.blocks {
            session.add_stored(place, summary.first_frame, &summary.times, &summary.marks);
        }
        for (machine, summary) in opened.others {
            session.add_summary_of(&machine, summary.first_frame, &summary.times, &summary.marks);
        }
        let gaps = opened.damage.into_iter().map(|cause| Gap { frames: None, cause });
        session.contents().gaps.extend(gaps);
        session.contents().complete = opened.is_closed;
        session
    }

    pub(super) fn add_model(&self, from_frame: usize, model: Model) {
        let mut contents = self.contents();
        while contents.models.pop_if(|(from, _)| *from >= from_frame).is_some() {}
        contents.models.push((from_frame, model));
    }

    pub(super) fn set_trace(&self, info: TraceInfo) {
        self.contents().trace = Some(Arc::new(info));
    }

    /// A block in the file, or the reason why its frames are lost.
    fn add_stored(
        &self,
        place: Result<BlockPlace, String>,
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

    /// For one of the other machines.
    fn add_summary_of(&self, machine: &str, first: usize, times: &[f64], marks: &[Mark]) {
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
    pub(super) fn add_frame(&self, frame: Frame, restarts: Vec<Arc<World>>, new_block: bool) {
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
            if !restarts.is_empty() {
                block.restarts.add(restarts);
            }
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

    /// The block that starts at the frame `first` has been written to `place`.
    pub(super) fn move_block(&self, first: usize, place: Stored) {
        let blocks = &mut self.contents().blocks;
        if let Ok(index) = blocks.binary_search_by_key(&first, |&(start, _)| start) {
            blocks[index].1 = place;
        }
    }

    pub(crate) fn block_count(&self) -> usize {
        self.contents().blocks.len()
    }

    pub(super) fn set_complete(&self) {
        self.contents().complete = true;
    }
}
