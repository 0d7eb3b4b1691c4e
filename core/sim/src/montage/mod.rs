//! Montages: the timelines that attacks play, with their sections and windows.

mod approach;
mod lunge;
mod root_motion;
mod window;

pub use approach::{Approach, MoveWithoutTarget, MovingTarget, SpeedLimit, WindowMode};
pub use lunge::{Aim, Contact, Decay, Easing, Lunge, Travel};
pub use root_motion::{Motion, RootKey, RootMotion};
pub use window::{EngineWarp, MeleeTrace, Warp, WarpLanding, Window, WindowKind, WindowType};

use crate::id::Name;
use crate::setting::{Range, settings};
use glam::DVec3;

/// The bounds of a time in a montage.
pub const TIME: Range = Range::of("s", 0.0, 3600.0).usually(0.0, 2.0);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Montage {
    pub settings: MontageSettings,
    /// With none, the whole montage is one section.
    pub sections: Vec<Section>,
    pub root_motion: RootMotion,
    pub windows: Vec<Window>,
}

settings! {
    pub struct MontageSettings {
        /// How long the montage plays.
        length: f64 = 1.0 => "Length", Footwork, TIME;
        /// The asset's Rate Scale. Times here are as it plays, and the checklist converts them back.
        rate_scale: Option<f64> = None => "Rate Scale", Footwork, Range::up_to(4.0, "");
        /// When its blend-out notify ends a traversal; unset, it plays to its end.
        blend_out_notify: Option<f64> = None => "Blend Out Notify", Unreal, TIME;
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub name: Name,
    pub span: Span,
}

settings! {
    /// A stretch of a montage's own time.
    #[derive(Copy)]
    pub struct Span {
        /// When it begins, from the montage's start.
        start: f64 = 0.0 => "Start", Footwork, TIME;
        /// When it ends, from the montage's start.
        end: f64 = 1.0 => "End", Footwork, TIME;
    }
}

impl Span {
    /// The part that lies inside `other`, if any.
    pub(crate) fn within(self, other: Self) -> Option<Self> {
        let common = Self { start: self.start.max(other.start), end: self.end.min(other.end) };
        (common.start < common.end).then_some(common)
    }

    pub fn contains(self, time: f64) -> bool {
        self.start <= time && time < self.end
    }

    pub fn seconds(self) -> f64 {
        self.end - self.start
    }
}

impl Montage {
    /// The stretch that a section plays; the first section when none is named.
    pub fn section_span(&self, name: Option<&str>) -> Option<Span> {
        match (name, self.sections.first()) {
            (Some(name), _) => self.sections.iter().find(|s| &*s.name == name).map(|s| s.span),
            (None, Some(first)) => Some(first.span),
            (None, None) => Some(Span { start: 0.0, end: self.settings.length }),
        }
    }

    /// When a traversal that plays it ends.
    pub fn traversal_end(&self) -> f64 {
        self.settings.blend_out_notify.unwrap_or(f64::MAX).min(self.settings.length)
    }

    /// Of its warp windows for a target, the one that closes last.
    pub(crate) fn last_warp_to(&self, name: &str) -> Option<&Window> {
        let is_named = |it: &&Window| it.warp().is_some_and(|it| &*it.warp_target_name == name);
        self.windows.iter().filter(is_named).max_by(|a, b| a.span.end.total_cmp(&b.span.end))
    }

    /// Where the animation has a window's warp point as that closes, from the montage's start.
    pub(crate) fn warp_point_of(&self, window: &Window) -> DVec3 {
        let root = self.root_motion.at(window.span.end);
        root.offset + window.warp_point(root.yaw)
    }

    /// Its first Lunge Window, with the index.
    pub fn lunge(&self) -> Option<(usize, &Lunge)> {
        self.windows.iter().enumerate().find_map(|(index, window)| Some((index, window.lunge()?)))
    }

    /// The windows that play in `section`: each one's index, the window, and the part that plays.
    pub fn windows_in(&self, section: Span) -> impl Iterator<Item = (usize, &Window, Span)> {
        let all = self.windows.iter().enumerate();
        all.filter_map(move |(index, window)| Some((index, window, window.span.within(section)?)))
    }
}
