//! The settings of the Stride Retargetting node, by the sections of its page.

use crate::id::Name;
use crate::setting::{Group, Range, choice, settings};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stride {
    pub node: Node,
    /// By the name of a rig's leg. One that is not here has the defaults.
    pub feet: BTreeMap<Name, FootSettings>,
    pub ik: Ik,
    pub curve_paths: CurvePaths,
    pub step_height: StepHeight,
    pub hip_shift: HipShift,
    pub damping: Damping,
    pub tilt: Tilt,
    pub lock_breaking: LockBreaking,
    pub stretch: Stretch,
    pub ground_ik: GroundIk,
    pub root_height_damping: RootHeightDamping,
    pub joints: JointNames,
}

macro_rules! parts {
    ($($variant:ident = $field:ident $key:literal, $label:literal;)*) => {
        choice! {
            /// A sub-table of `stride`.
            #[derive(PartialOrd, Ord)]
            pub enum StridePart { $($variant = $key, $label;)* }
        }

        impl StridePart {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        impl Stride {
            pub fn part(&self, part: StridePart) -> &dyn Group {
                match part { $(StridePart::$variant => &self.$field,)* }
            }

            pub fn part_mut(&mut self, part: StridePart) -> &mut dyn Group {
                match part { $(StridePart::$variant => &mut self.$field,)* }
            }
        }
    };
}

parts! {
    Ik = ik "ik", "IK";
    CurvePaths = curve_paths "curve_paths", "Curve Paths";
    StepHeight = step_height "step_height", "Step Height";
    HipShift = hip_shift "hip_shift", "Hip Shift";
    Damping = damping "damping", "Damping";
    Tilt = tilt "tilt", "Tilt";
    LockBreaking = lock_breaking "lock_breaking", "Lock Breaking";
    Stretch = stretch "stretch", "Stretch";
    GroundIk = ground_ik "ground_ik", "Ground IK";
    RootHeightDamping = root_height_damping "root_height_damping", "Root Height Damping";
    Joints = joints "joints", "Joints";
}

const SECONDS: Range = Range::of("s", 0.0, 60.0).usually(0.0, 1.0);
const SHARE: Range = Range::of("", 0.0, 1.0);
const ANGLE: Range = Range::of("°", 0.0, 180.0);
const STRENGTH: Range = Range::up_to(60.0, "");

settings! {
    /// The node as a whole.
    pub struct Node {
        /// Off, the clips play as they are authored.
        enabled: bool = true => "Enabled", Footwork;
        /// The time over which clips blend, locks come and go, and feet find their parked places.
        blend_time: f64 = 0.2 => "Blend Time", Source, SECONDS;
        /// Whether a planted foot pivots on its ball once it is turned too far from the body.
        apply_foot_rotation_limits: bool = true => "Apply Foot Rotation Limits", Source;
        /// Whether a reset of the node starts the clips again too.
        reset_child: bool = true => "Reset Child", Source;
    }
}

settings! {
    pub struct FootSettings {
        /// While this tag is on, the foot plays as it is authored.
        disable_tag: Option<Name> = None => "Disable Tag", Source;
        /// The tag that fires as the foot strikes the ground.
        footstep_landed_tag: Option<Name> = None => "Footstep Landed Tag", Source;
        /// How far the planted foot may point left of the body.
        max_left_rotation: f64 = 90.0 => "Max Left Rotation", Source, ANGLE;
        /// How far it may point right.
        max_right_rotation: f64 = 90.0 => "Max Right Rotation", Source, ANGLE;
        /// Corrects the phase at which its ball touches down in the slower clip.
        walk_land: Option<f64> = None => "Walk Land", Footwork, SHARE;
        /// Corrects the phase at which it lifts off.
        walk_lift: Option<f64> = None => "Walk Lift", Footwork, SHARE;
        /// Corrects the touch-down in the faster clip.
        run_land: Option<f64> = None => "Run Land", Footwork, SHARE;
        /// Corrects the lift-off there.
        run_lift: Option<f64> = None => "Run Lift", Footwork, SHARE;
    }
}

choice! {
    pub enum Solver {
        TwoBone = "two_bone", "Two Bone";
        Fabrik = "fabrik", "FABRIK";
    }
}

settings! {
    pub struct Ik {
        /// Two Bone bends the knee alone; FABRIK iterates over every joint of the chain.
        ik_solver_type: Solver = Solver::TwoBone => "IK Solver Type", Source;
        /// Bends the knee about the rig's own axis, even where the clip bends it another way.
        always_use_fallback_hinge: bool = true => "Always Use Fallback Hinge", Source;
        /// Turns the leg so that the knee points where the foot does.
        limit_leg_twist: bool = false => "Limit Leg Twist", Source;
        /// How far the two may then differ.
        max_leg_twist_angle: f64 = 45.0 => "Max Leg Twist Angle", Source, Range::of("°", 0.0, 180.0).usually(0.0, 90.0);
    }
}

settings! {
    pub struct CurvePaths {
        /// How much a swing curves through the foot's stance under the body.
        curve_foot_paths: f64 = 1.0 => "Curve Foot Paths", Source, SHARE;
        /// The furthest that takes it from the straight line, as a share of the stride.
        curve_paths_limit: f64 = 0.25 => "Curve Paths Limit", Source, SHARE;
        /// Arcs a swing between steps that differ in height or slope.
        enable_vertical_paths: bool = false => "Enable Vertical Paths", Source;
    }
}

settings! {
    pub struct StepHeight {
        /// Scales a step's height with its length.
        enabled: bool = true => "Modulate Step Height", Source;
        /// How much of a longer stride's share the height gains.
        height_increase_scale: f64 = 0.0 => "Height Increase Scale", Source, SHARE;
        /// How much of a shorter stride's share it loses.
        height_decrease_scale: f64 = 1.0 => "Height Decrease Scale", Source, SHARE;
    }
}

settings! {
    pub struct HipShift {
        /// Moves the hips as far as the feet are from their authored places.
        enabled: bool = false => "Enable Hip Shift", Source;
        /// How much of that.
        hip_shift_scale: f64 = 0.5 => "Hip Shift Scale", Source, SHARE;
    }
}

choice! {
    pub enum SpeedFunction {
        NoDamping = "no_damping", "No Damping";
        Constant = "constant", "Constant";
        Spring = "spring", "Spring";
        AsymmetricSpring = "asymmetric_spring", "Asymmetric Spring";
    }
}

settings! {
    /// Smooths the hip shift.
    pub struct Damping {
        /// How the shift approaches its target.
        speed_function: SpeedFunction = SpeedFunction::NoDamping => "Speed Function", Source;
        /// A spring's angular frequency, or Constant's cm/s.
        speed_scale: f64 = 1.0 => "Speed Scale", Source, STRENGTH;
        /// An Asymmetric Spring's, on the way to a lower value.
        speed_scale_falling: f64 = 1.0 => "Speed Scale (Falling)", Source, STRENGTH;
        /// Whether the speed is kept between the next two.
        limit_speed: bool = false => "Limit Speed", Footwork;
        /// The slowest that it changes.
        min_speed: f64 = 0.0 => "Min Speed", Footwork, Range::up_to(100.0, "cm/s");
        /// The fastest.
        max_speed: f64 = 100.0 => "Max Speed", Footwork, Range::up_to(300.0, "cm/s");
    }
}

settings! {
    pub struct Tilt {
        /// Tilts the hips with the plane through the feet.
        enabled: bool = false => "Apply Tilt", Source;
        /// The angular frequency of the spring on that plane's pitch.
        tilt_plane_pitch_strength: f64 = 5.0 => "Tilt Plane Pitch Strength", Source, STRENGTH;
        /// And on its roll.
        tilt_plane_roll_spring_strength: f64 = 5.0 => "Tilt Plane Roll Spring Strength", Source, STRENGTH;
    }
}

settings! {
    pub struct LockBreaking {
        /// Lets go of a planted foot while its target is out of reach.
        enabled: bool = true => "Enable Lock Breaking", Source;
        /// How far out of reach it must be.
        tolerance: f64 = 0.508 => "Tolerance", Source, Range::up_to(10.0, "cm");
        /// The time to blend to the animated place, and back.
        blend_time: f64 = 0.2 => "Blend Time", Source, SECONDS;
    }
}

settings! {
    pub struct Stretch {
        /// Moves the thigh toward a target that the leg cannot reach.
        enabled: bool = false => "Enable Stretching", Source;
        /// By at most this.
        max_stretch_amount: f64 = 5.08 => "Max Stretch Amount", Source, Range::up_to(15.0, "cm");
        /// The share of the leg's length at which it begins.
        extension_scale: f64 = 0.998 => "Extension Scale", Source, Range::of("", 0.5, 1.0).usually(0.9, 1.0);
    }
}

settings! {
    pub struct GroundIk {
        /// Casts rays at the feet, and puts them on the ground.
        enabled: bool = false => "Enable Ground Tracing", Source;
        /// At 0 the rays go straight down, and at 1 square to the slope.
        angle_traces_with_slope: f64 = 0.0 => "Angle Traces with Slope", Source, SHARE;
        /// Lowers or raises the hips so that the feet reach their targets.
        apply_hip_drop: bool = false => "Apply Hip Drop", Source;
    }
}

settings! {
    pub struct RootHeightDamping {
        /// Smooths the body's height where the capsule snaps up or down a step.
        enabled: bool = false => "Enable Root Height Damping", Source;
        /// How the body approaches the capsule's height.
        speed_function: SpeedFunction = SpeedFunction::Spring => "Speed Function", Source;
        /// A spring's angular frequency, or Constant's cm/s.
        speed_scale: f64 = 12.0 => "Speed Scale", Source, STRENGTH;
        /// An Asymmetric Spring's, on the way down.
        speed_scale_falling: f64 = 12.0 => "Speed Scale (Falling)", Source, STRENGTH;
        /// The furthest that the body may be above its capsule.
        max_offset: f64 = 254.0 => "Max Offset", Source, Range::up_to(300.0, "cm");
        /// The furthest below, as a negative number.
        min_offset: f64 = -254.0 => "Min Offset", Source, Range::of("cm", -1e6, 0.0).usually(-300.0, 0.0);
    }
}

settings! {
    /// Which of a trace's joints is which, where their names do not say.
    pub struct JointNames {
        /// The joint between the hips.
        pelvis: Option<Name> = None => "Pelvis", Footwork;
        /// The top of the left thigh.
        left_hip: Option<Name> = None => "Left Hip", Footwork;
        /// The top of the left shin.
        left_knee: Option<Name> = None => "Left Knee", Footwork;
        /// The heel end of the left foot.
        left_ankle: Option<Name> = None => "Left Ankle", Footwork;
        /// The ball of the left foot.
        left_ball: Option<Name> = None => "Left Ball", Footwork;
        /// The top of the right thigh.
        right_hip: Option<Name> = None => "Right Hip", Footwork;
        /// The top of the right shin.
        right_knee: Option<Name> = None => "Right Knee", Footwork;
        /// The heel end of the right foot.
        right_ankle: Option<Name> = None => "Right Ankle", Footwork;
        /// The ball of the right foot.
        right_ball: Option<Name> = None => "Right Ball", Footwork;
    }
}

impl JointNames {
    /// The key, such as `left_ankle`, that names a game's joint.
    pub fn part_of(&self, joint: &str) -> Option<&'static str> {
        let Self {
            pelvis,
            left_hip,
            left_knee,
            left_ankle,
            left_ball,
            right_hip,
            right_knee,
            right_ankle,
            right_ball,
        } = self;
        let names = [
            pelvis,
            left_hip,
            left_knee,
            left_ankle,
            left_ball,
            right_hip,
            right_knee,
            right_ankle,
            right_ball,
        ];
        let at = names.iter().position(|name| name.as_deref() == Some(joint))?;
        Some(self.settings()[at].key)
    }
}
