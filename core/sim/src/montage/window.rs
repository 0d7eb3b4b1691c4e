//! The windows marked on a montage.

use super::{Approach, Lunge, MoveWithoutTarget, Span, WindowMode};
use crate::id::Name;
use crate::math::{facing, rotate};
use crate::setting::{Group, Range, choice, settings};
use glam::DVec3;

#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub span: Span,
    pub kind: WindowKind,
}

choice! {
    /// A window's `kind` key.
    pub enum WindowType {
        Approach = "approach", "Approach Window";
        ApproachOrMove = "approach_or_move", "Approach Or Move Window";
        SkewWarp = "skew_warp", "UPC Skew Warp";
        GapCloserWarp = "gap_closer_warp", "UPC Gap Closer Warp";
        EngineSkewWarp = "engine_skew_warp", "Engine Skew Warp";
        MeleeTrace = "melee_trace", "Melee Trace Window";
        Lunge = "lunge", "Lunge Window";
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum WindowKind {
    Approach(Approach),
    ApproachOrMove(Approach, MoveWithoutTarget),
    SkewWarp(Warp, WarpLanding),
    GapCloserWarp(Warp, WarpLanding),
    /// Aims at the target's centre, and knows no stop distance.
    EngineSkewWarp(Warp, EngineWarp),
    MeleeTrace(MeleeTrace),
    Lunge(Lunge),
}

/// The groups of a window's kind, by shared or by unique reference.
macro_rules! groups {
    ($span:expr, $kind:expr) => {
        match $kind {
            WindowKind::Approach(approach) => vec![$span, approach],
            WindowKind::ApproachOrMove(approach, step) => vec![$span, step, approach],
            WindowKind::SkewWarp(warp, landing) | WindowKind::GapCloserWarp(warp, landing) => {
                vec![$span, warp, landing]
            }
            WindowKind::EngineSkewWarp(warp, options) => vec![$span, warp, options],
            WindowKind::MeleeTrace(trace) => vec![$span, trace],
            WindowKind::Lunge(lunge) => vec![$span, lunge],
        }
    };
}

impl Window {
    /// A window with its kind's defaults.
    pub fn new(kind: WindowType, span: Span) -> Self {
        let (approach, warp) = (Approach::default, Warp::default);
        let kind = match kind {
            WindowType::Approach => WindowKind::Approach(approach()),
            WindowType::ApproachOrMove => {
                WindowKind::ApproachOrMove(approach(), MoveWithoutTarget::default())
            }
            WindowType::SkewWarp => WindowKind::SkewWarp(warp(), WarpLanding::default()),
            WindowType::GapCloserWarp => WindowKind::GapCloserWarp(warp(), WarpLanding::default()),
            WindowType::EngineSkewWarp => WindowKind::EngineSkewWarp(warp(), EngineWarp::default()),
            WindowType::MeleeTrace => WindowKind::MeleeTrace(MeleeTrace::default()),
            WindowType::Lunge => WindowKind::Lunge(Lunge::default()),
        };
        Self { span, kind }
    }

    pub fn window_type(&self) -> WindowType {
        match self.kind {
            WindowKind::Approach(_) => WindowType::Approach,
            WindowKind::ApproachOrMove(..) => WindowType::ApproachOrMove,
            WindowKind::SkewWarp(..) => WindowType::SkewWarp,
            WindowKind::GapCloserWarp(..) => WindowType::GapCloserWarp,
            WindowKind::EngineSkewWarp(..) => WindowType::EngineSkewWarp,
            WindowKind::MeleeTrace(_) => WindowType::MeleeTrace,
            WindowKind::Lunge(_) => WindowType::Lunge,
        }
    }

    pub fn groups(&self) -> Vec<&dyn Group> {
        groups!(&self.span, &self.kind)
    }

    pub fn groups_mut(&mut self) -> Vec<&mut dyn Group> {
        groups!(&mut self.span, &mut self.kind)
    }

    pub fn approach(&self) -> Option<&Approach> {
        match &self.kind {
            WindowKind::Approach(approach) | WindowKind::ApproachOrMove(approach, _) => {
                Some(approach)
            }
            _ => None,
        }
    }

    pub fn warp(&self) -> Option<&Warp> {
        match &self.kind {
            WindowKind::SkewWarp(warp, _) | WindowKind::GapCloserWarp(warp, _) => Some(warp),
            WindowKind::EngineSkewWarp(warp, _) => Some(warp),
            _ => None,
        }
    }

    /// From the root to what is brought to the target, for a body that ends up facing `yaw`.
    pub(crate) fn warp_point(&self, yaw: f64) -> DVec3 {
        match &self.kind {
            WindowKind::EngineSkewWarp(_, options) => rotate(options.warp_point, facing(yaw)),
            _ => DVec3::ZERO,
        }
    }

    /// None unless it is the engine's warp, and says.
    pub(crate) fn ignore_z_axis(&self) -> Option<bool> {
        match &self.kind {
            WindowKind::EngineSkewWarp(_, options) => options.ignore_z_axis,
            _ => None,
        }
    }

    pub fn melee_trace(&self) -> Option<&MeleeTrace> {
        match &self.kind {
            WindowKind::MeleeTrace(trace) => Some(trace),
            _ => None,
        }
    }

    pub fn lunge(&self) -> Option<&Lunge> {
        match &self.kind {
            WindowKind::Lunge(lunge) => Some(lunge),
            _ => None,
        }
    }

    /// `Some` for the kinds that have a say in the stop distance, even when they set none.
    pub fn stop_distance_override(&self) -> Option<Option<f64>> {
        match &self.kind {
            WindowKind::SkewWarp(_, landing) | WindowKind::GapCloserWarp(_, landing) => {
                Some(landing.stop_distance_override)
            }
            _ => self.approach().map(|approach| approach.stop_distance_override),
        }
    }

    /// False for a setting that the plugin's panel greys out under the window's other values.
    pub(crate) fn enables(&self, key: &str) -> bool {
        if let Some(lunge) = self.lunge() {
            return lunge.enables(key);
        }
        self.approach().is_none_or(|approach| match key {
            "offset_direction" | "offset_distance" => approach.move_by_offset,
            "move_direction" | "move_distance" => {
                !approach.move_by_offset && approach.mode != WindowMode::FaceOnly
            }
            "speed_limit_override" | "max_approach_speed_override" => {
                approach.override_speed_limit != Some(false)
            }
            "block_movement_input_override" => {
                approach.override_block_movement_input != Some(false)
            }
            "moving_target_override" => approach.override_moving_target != Some(false),
            _ => true,
        })
    }
}

settings! {
    /// A Motion Warping window: bends the root motion toward the target.
    pub struct Warp {
        /// The window warps only if this is the component's Warp Target Name.
        warp_target_name: Name = Name::from("UPCTarget") => "Warp Target Name", Plugin;
    }
}

settings! {
    /// The options of the engine's own warp.
    pub struct EngineWarp {
        /// Takes the target to be level with the feet. Unset, it is on in an attack and off in a traversal.
        ignore_z_axis: Option<bool> = None => "Ignore Z Axis", Unreal;
        /// What is brought to the target, as an offset from the root when the window closes. X is forward.
        warp_point: DVec3 = DVec3::ZERO => "Warp Point", Unreal, Range::of("cm", -1e4, 1e4).usually(-300.0, 300.0);
    }
}

settings! {
    /// What the plugin's warps add to the engine's.
    pub struct WarpLanding {
        /// The stop distance while this window plays, unless the move sets its own.
        stop_distance_override: Option<f64> = None
            => "Stop Distance Override", Plugin, Range::up_to(400.0, "cm");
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
