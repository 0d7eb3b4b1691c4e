//! The windows marked on a montage, with the settings of each kind.

use super::Span;
use crate::setting::{Group, Range, choice, settings};

#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub span: Span,
    pub kind: WindowKind,
}

choice! {
    /// A window's `kind` key.
    pub enum WindowType {
        Approach = "approach", "Approach Window";
        MeleeTrace = "melee_trace", "Melee Trace Window";
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum WindowKind {
    Approach(Approach),
    MeleeTrace(MeleeTrace),
}

impl Window {
    /// A window with its kind's defaults.
    pub fn new(kind: WindowType, span: Span) -> Self {
        let kind = match kind {
            WindowType::Approach => WindowKind::Approach(Approach::default()),
            WindowType::MeleeTrace => WindowKind::MeleeTrace(MeleeTrace::default()),
        };
        Self { span, kind }
    }

    pub fn window_type(&self) -> WindowType {
        match self.kind {
            WindowKind::Approach(_) => WindowType::Approach,
            WindowKind::MeleeTrace(_) => WindowType::MeleeTrace,
        }
    }

    pub fn groups(&self) -> Vec<&dyn Group> {
        match &self.kind {
            WindowKind::Approach(approach) => vec![&self.span, approach],
            WindowKind::MeleeTrace(trace) => vec![&self.span, trace],
        }
    }

    pub fn groups_mut(&mut self) -> Vec<&mut dyn Group> {
        match &mut self.kind {
            WindowKind::Approach(approach) => vec![&mut self.span, approach],
            WindowKind::MeleeTrace(trace) => vec![&mut self.span, trace],
        }
    }

    pub fn approach(&self) -> Option<&Approach> {
        match &self.kind {
            WindowKind::Approach(approach) => Some(approach),
            WindowKind::MeleeTrace(_) => None,
        }
    }

    pub fn melee_trace(&self) -> Option<&MeleeTrace> {
        match &self.kind {
            WindowKind::MeleeTrace(trace) => Some(trace),
            WindowKind::Approach(_) => None,
        }
    }

    /// `Some` for the kinds that have a say in the stop distance, even when they set none.
    pub fn stop_distance_override(&self) -> Option<Option<f64>> {
        self.approach().map(|approach| approach.stop_distance_override)
    }
}

choice! {
    pub enum WindowMode {
        MoveAndFace = "move_and_face", "Move and Face";
        FaceOnly = "face_only", "Face Only";
        MoveOnly = "move_only", "Move Only";
    }
}

choice! {
    pub enum SpeedLimit {
        Unlimited = "unlimited", "Unlimited";
        FixedSpeed = "fixed_speed", "Fixed Speed";
        CharactersMaxSpeed = "characters_max_speed", "Character's Max Speed";
    }
}

settings! {
    /// Turns the body toward its target and glides it into range.
    pub struct Approach {
        /// Whether the window turns the body, glides it, or both.
        mode: WindowMode = WindowMode::MoveAndFace => "Mode", Plugin;
        /// The stop distance while this window plays, unless the move sets its own.
        stop_distance_override: Option<f64> = None
            => "Stop Distance Override", Plugin, Range::up_to(400.0, "cm");
        /// Replaces the style's Max Approach Distance.
        max_approach_distance_override: Option<f64> = None
            => "Max Approach Distance Override", Plugin, Range::up_to(2000.0, "cm");
    }
}

settings! {
    /// The swing: enemies within its reach and arc are hit.
    pub struct MeleeTrace {
        /// The widest gap between the capsules that the swing still hits across.
        reach: f64 = 160.0 => "Reach", Footwork, Range::up_to(400.0, "cm");
        /// The whole width of the swing, centred on the facing.
        arc: f64 = 120.0 => "Arc", Footwork, Range::of("°", 0.0, 360.0);
    }
}
