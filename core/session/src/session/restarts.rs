//! The model's whole state at a frame of a session, from the restart states that were stored.

use super::Session;
use crate::error::{Error, Result};
use footwork_sim::World;
use std::sync::Arc;

/// Even a crowd has a restart state in the first block that begins 10 s after the last one.
const LOOK_BACK_SECONDS: f64 = 15.0;

impl Session {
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
        let timeline = self.timeline();
        let earliest = timeline.time_of(frame) - LOOK_BACK_SECONDS;
        let starts: Vec<_> = {
            let blocks = &self.contents().blocks;
            let earlier = &blocks[..blocks.partition_point(|&(first, _)| first <= frame)];
            let starts = earlier.iter().rev().map(|&(first, _)| first);
            starts.take_while(|&first| timeline.time_of(first) >= earliest).collect()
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
}
