//! What the engines call each setting. A dot leads from a struct to its member.

use footwork_sim::Section;
use footwork_sim::stride::StridePart;

/// The properties that a setting stands for in Unreal. The modelled plugins publish only their
/// labels, which Footwork's settings have too, so they are not listed.
pub(super) fn unreal(section: &Section, key: &str) -> &'static [&'static str] {
    match (section, key) {
        (Section::Machine(_, shared), _) => unreal(shared, key),
        // The attack plugin's documentation.
        (Section::Style(_), "steering") => &["SteeringMode"],
        // UCapsuleComponent and UCharacterMovementComponent.
        (Section::Actor(_), "radius") => &["CapsuleRadius"],
        (Section::Actor(_), "half_height") => &["CapsuleHalfHeight"],
        (Section::Locomotion, "acceleration") => &["MaxAcceleration"],
        (Section::Locomotion, "braking") => &["BrakingDecelerationWalking"],
        (Section::Locomotion, "air_control") => &["AirControl"],
        (Section::Locomotion, "turn_rate") => &["RotationRate.Yaw"],
        (Section::Locomotion, "jump_speed") => &["JumpZVelocity"],
        (Section::Locomotion, "step_height") => &["MaxStepHeight"],
        (Section::Locomotion, "steepest_floor") => &["WalkableFloorAngle"],
        (Section::Network, "smoothing_mode") => &["NetworkSmoothingMode"],
        (Section::Network, "smooth_location_time") => &["NetworkSimulatedSmoothLocationTime"],
        (Section::Network, "max_smooth_update_distance") => &["NetworkMaxSmoothUpdateDistance"],
        (Section::Network, "no_smooth_update_distance") => &["NetworkNoSmoothUpdateDistance"],
        // The Game Animation Sample's character, as public C++ ports of it have it. X is forward,
        // and Y and Z are sideways and back. It writes MaxWalkSpeed from these in every tick.
        (Section::Locomotion, "walk_speed") => &["WalkSpeeds.X"],
        (Section::Locomotion, "run_speed") => &["RunSpeeds.X"],
        (Section::Locomotion, "sprint_speed") => &["SprintSpeeds.X"],
        // UMassMovementTrait, UMassSteeringTrait and UMassObstacleAvoidanceTrait.
        (Section::Units(_), "speed") => &["Movement.DefaultDesiredSpeed"],
        (Section::Crowd, key) => match key {
            "max_speed" => &["Movement.MaxSpeed"],
            "acceleration" => &["Movement.MaxAcceleration"],
            "reaction_time" => &["MovingSteering.ReactionTime"],
            "ghost_slack" => &["StandingSteering.TargetMoveThreshold"],
            "neighbour_radius" => &["MovingParameters.ObstacleDetectionDistance"],
            "separation_stiffness" => &["MovingParameters.ObstacleSeparationStiffness"],
            "separation_distance" => &["MovingParameters.ObstacleSeparationDistance"],
            "prediction_stiffness" => &["MovingParameters.ObstaclePredictiveAvoidanceStiffness"],
            "prediction_distance" => &["MovingParameters.PredictiveAvoidanceDistance"],
            "prediction_time" => &["MovingParameters.PredictiveAvoidanceTime"],
            "standing_scale" => &["MovingParameters.StandingObstacleAvoidanceScale"],
            "wall_stiffness" => &["MovingParameters.EnvironmentSeparationStiffness"],
            "wall_distance" => &["MovingParameters.EnvironmentSeparationDistance"],
            "wall_prediction_stiffness" => {
                &["MovingParameters.EnvironmentPredictiveAvoidanceStiffness"]
            }
            "ghost_leash" => &["StandingParameters.GhostToTargetMaxDeviation"],
            "ghost_stiffness" => &["StandingParameters.GhostSeparationStiffness"],
            "personal_space" => &["StandingParameters.GhostSeparationDistance"],
            "mover_scale" => &[
                "StandingParameters.MovingObstacleAvoidanceScale",
                "StandingParameters.MovingObstaclePersonalSpaceScale",
            ],
            _ => &[],
        },
        _ => &[],
    }
}

/// A setting's key in Source 2's foot lock node, or in one of its `m_items`.
///
/// From the schemas `CAnimGraphDoc_FootLockNode`, `CFootLockItem` and `CAnimInputDamping` in
/// SteamTracking/GameTracking-CS2, and `citizen_debug.vanmgrph` in Facepunch/sbox-public.
pub(super) fn source_2(section: &Section, key: &str) -> Option<&'static str> {
    use StridePart::*;
    let part = match section {
        Section::StridePart(part) => Some(part),
        Section::Stride | Section::Foot(_) => None,
        _ => return None,
    };
    Some(match (part, key) {
        (None, "blend_time") => "m_flBlendTime",
        (None, "apply_foot_rotation_limits") => "m_bApplyFootRotationLimits",
        (None, "reset_child") => "m_bResetChild",
        (None, "max_left_rotation") => "m_flMaxRotationLeft",
        (None, "max_right_rotation") => "m_flMaxRotationRight",
        (Some(Ik), "ik_solver_type") => "m_ikSolverType",
        (Some(Ik), "always_use_fallback_hinge") => "m_bAlwaysUseFallbackHinge",
        (Some(Ik), "limit_leg_twist") => "m_bApplyLegTwistLimits",
        (Some(Ik), "max_leg_twist_angle") => "m_flMaxLegTwist",
        (Some(CurvePaths), "curve_foot_paths") => "m_flStrideCurveScale",
        (Some(CurvePaths), "curve_paths_limit") => "m_flStrideCurveLimitScale",
        (Some(CurvePaths), "enable_vertical_paths") => "m_bEnableVerticalCurvedPaths",
        (Some(StepHeight), "enabled") => "m_bModulateStepHeight",
        (Some(StepHeight), "height_increase_scale") => "m_flStepHeightIncreaseScale",
        (Some(StepHeight), "height_decrease_scale") => "m_flStepHeightDecreaseScale",
        (Some(HipShift), "enabled") => "m_bEnableHipShift",
        (Some(HipShift), "hip_shift_scale") => "m_flHipShiftScale",
        (Some(Damping), "speed_function") => "m_hipShiftDamping.m_speedFunction",
        (Some(Damping), "speed_scale") => "m_hipShiftDamping.m_fSpeedScale",
        (Some(Damping), "speed_scale_falling") => "m_hipShiftDamping.m_fFallingSpeedScale",
        (Some(Tilt), "enabled") => "m_bApplyTilt",
        (Some(Tilt), "tilt_plane_pitch_strength") => "m_flTiltPlanePitchSpringStrength",
        (Some(Tilt), "tilt_plane_roll_spring_strength") => "m_flTiltPlaneRollSpringStrength",
        (Some(LockBreaking), "enabled") => "m_bEnableLockBreaking",
        (Some(LockBreaking), "tolerance") => "m_flLockBreakTolerance",
        (Some(LockBreaking), "blend_time") => "m_flLockBreakBlendTime",
        (Some(Stretch), "enabled") => "m_bEnableStretching",
        (Some(Stretch), "max_stretch_amount") => "m_flMaxStretchAmount",
        (Some(Stretch), "extension_scale") => "m_flStretchExtensionScale",
        (Some(GroundIk), "enabled") => "m_bEnableGroundTracing",
        (Some(GroundIk), "angle_traces_with_slope") => "m_flTraceAngleBlend",
        (Some(GroundIk), "apply_hip_drop") => "m_bApplyHipDrop",
        (Some(RootHeightDamping), key) => match key {
            "enabled" => "m_bEnableRootHeightDamping",
            "speed_function" => "m_rootHeightDamping.m_speedFunction",
            "speed_scale" => "m_rootHeightDamping.m_fSpeedScale",
            "speed_scale_falling" => "m_rootHeightDamping.m_fFallingSpeedScale",
            "max_offset" => "m_flMaxRootHeightOffset",
            "min_offset" => "m_flMinRootHeightOffset",
            _ => return None,
        },
        _ => return None,
    })
}

/// A choice as Source 2's `IKSolverType` or `DampingSpeedFunction` spells it.
pub(super) fn source_2_choice(key: &str) -> String {
    match key {
        "two_bone" | "fabrik" => format!("IKSOLVER_{}", super::literal::pascal(key)),
        _ => super::literal::pascal(key),
    }
}

/// Gathers each struct's members at the place of its first one, and has `nest` write them.
pub(super) fn nested(
    fields: &[(&str, String)],
    nest: impl Fn(&[(&str, String)]) -> String,
) -> Vec<(String, String)> {
    let mut outer = indexmap::IndexMap::<_, Vec<_>>::new();
    for (path, value) in fields {
        let (name, member) = path.split_once('.').unwrap_or((path, ""));
        outer.entry(name).or_default().push((member, value.clone()));
    }
    let each = outer.into_iter().map(|(name, members)| match &members[..] {
        [("", value)] => (name.into(), value.clone()),
        members => (name.into(), nest(members)),
    });
    each.collect()
}
