//! The commands that move the cursor.

use crate::state::{Action, Caption, Workbench};
use footwork_session::Result;
use std::ops::RangeInclusive;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PlaybackCommand {
    TogglePlay,
    Pause,
    StepBack,
    StepForward,
    GoToStart,
    GoToEnd,
    Seek(usize),
    Next(Stop),
    Previous(Stop),
    SetSpeed(f64),
    ToggleLoop,
    /// Also turns the loop on.
    SetRange(RangeInclusive<usize>),
    StartRange,
    EndRange,
    ClearRange,
}

/// What a step goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// A line that the log shows.
    Event,
    Attempt,
    Bookmark,
}

impl Action for PlaybackCommand {
    fn caption(&self) -> Caption {
        let key = |label, key| Caption::new(label).key(key);
        match self {
            Self::TogglePlay => key("Play or Pause", "Space"),
            Self::Pause => key("Pause", "Escape"),
            Self::StepBack => key("Previous Frame", "Left"),
            Self::StepForward => key("Next Frame", "Right"),
            Self::GoToStart => key("First Frame", "Home"),
            Self::GoToEnd => key("Last Frame", "End"),
            Self::Next(Stop::Event) => key("Next Event", "E"),
            Self::Previous(Stop::Event) => key("Previous Event", "E").shift(),
            Self::Next(Stop::Attempt) => key("Next Attempt", "A"),
            Self::Previous(Stop::Attempt) => key("Previous Attempt", "A").shift(),
            Self::Next(Stop::Bookmark) => key("Next Bookmark", "J"),
            Self::Previous(Stop::Bookmark) => key("Previous Bookmark", "J").shift(),
            Self::ToggleLoop => key("Loop", "L"),
            Self::StartRange => key("Start Range Here", "I"),
            Self::EndRange => key("End Range Here", "O"),
            Self::ClearRange => key("Clear Range", "L").shift(),
            Self::Seek(_) | Self::SetSpeed(_) | Self::SetRange(_) => Caption::NONE,
        }
    }

    fn is_allowed(&self, bench: &Workbench) -> bool {
        match self {
            Self::Pause => bench.playback.playing || bench.recorder.is_following(),
            Self::ClearRange => bench.playback.range.is_some(),
            _ => true,
        }
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        (*self == Self::ToggleLoop).then_some(bench.playback.looping)
    }

    fn perform(self, bench: &mut Workbench) -> Result<()> {
        let (cursor, timeline) = (bench.playback.steady_frame(), bench.session().timeline());
        match self {
            Self::TogglePlay | Self::Pause if bench.recorder.is_following() => {
                bench.recorder.set_following(false);
            }
            Self::TogglePlay if !bench.playback.playing => bench.play(),
            Self::TogglePlay | Self::Pause => {
                bench.playback.seek(&timeline, bench.playback.steady_frame());
            }
            Self::StepBack => bench.seek(cursor.saturating_sub(1)),
            Self::StepForward => bench.seek(cursor + 1),
            Self::GoToStart => return Self::Seek(0).perform(bench),
            Self::GoToEnd => return Self::Seek(usize::MAX).perform(bench),
            Self::Seek(frame) => {
                if bench.playback.skim_to(bench.sessions.current(), frame) {
                    bench.what_if.forget_unless_order();
                }
                bench.seek(frame);
            }
            Self::Next(stop) => bench.step_to(stop, true),
            Self::Previous(stop) => bench.step_to(stop, false),
            Self::SetSpeed(speed) => (bench.playback.speed, bench.playback.moment) = (speed, None),
            Self::ToggleLoop => bench.playback.looping ^= true,
            Self::SetRange(range) => bench.playback.set_range(range),
            Self::StartRange => bench.playback.start_range(&timeline),
            Self::EndRange => bench.playback.end_range(&timeline),
            Self::ClearRange => bench.playback.range = None,
        }
        Ok(())
    }
}
