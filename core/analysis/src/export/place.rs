//! Where a designer sets each value in Unreal or, for the stride node, in Source 2.

use super::names;
use crate::words;
use footwork_sim::montage::{Span, Window};
use footwork_sim::traversal::Movement;
use footwork_sim::{Section, Settings};

const UNTRIED: &str = "(untried in Unreal)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// The game's own code, for a lunge.
    Code,
    ApproachFragment,
    TargetingFragment,
    TargetingConfig,
    RotationFragment,
    ApproachComponent,
    PlayMontageNode,
    ActionGraph,
    Montage,
    Window,
    EquippableFragment,
    Capsule,
    Character,
    CharacterMovement,
    /// The variables of the Game Animation Sample's character.
    SampleCharacter,
    TraversalTracer,
    TraversalLogic,
    CheckInputs,
    TryTraversal,
    Chooser,
    /// A trait of a Mass Entity Config, by its name.
    MassTrait(&'static str),
    MassSpawner,
    Navmesh,
    PathFollowing,
    /// Source 2's Stride Retargetting node.
    StrideNode,
    /// Nowhere: the value is the model's own.
    Footwork,
}

impl Place {
    pub(super) fn of(section: &Section, key: &str) -> Self {
        match (section, key) {
            (Section::Machine(_, shared), _) => Self::of(shared, key),
            (Section::Style(_), "steering") => Self::TargetingFragment,
            (Section::Style(_), "target_teams" | "scan_radius") => Self::TargetingConfig,
            (Section::Style(_), "attack_facing") => Self::RotationFragment,
            (Section::Style(_), "keep_distance" | "approach_target_name" | "warp_target_name")
            | (_, "debug_overlay_approach") => Self::ApproachComponent,
            (
                Section::Style(_),
                "rotation_mode" | "root_offset_threshold" | "root_offset_seconds",
            )
            | (Section::Window(..), "reach" | "arc") => Self::Footwork,
            (Section::Style(_), _) => Self::ApproachFragment,
            (Section::Move(_), "from_action_graph" | "next") => Self::ActionGraph,
            (Section::Move(_), _) => Self::PlayMontageNode,
            (Section::Montage(_) | Section::MontageSection(..), _) => Self::Montage,
            (Section::Window(..), _) => Self::Window,
            (Section::Weapon(_), _) => Self::EquippableFragment,
            (Section::Actor(_), "radius" | "half_height" | "blocks_characters") => Self::Capsule,
            (
                Section::Actor(_),
                "style" | "weapon" | "targetable" | "targeting" | "motion_warping",
            ) => Self::Character,
            (_, "is_mover_character") => Self::TraversalLogic,
            (Section::Traversal, "min_ledge_width") => Self::TraversalTracer,
            (Section::Traversal, key) if key.contains("trace_") => Self::CheckInputs,
            (Section::Traversal, "floor_search") => Self::TryTraversal,
            (Section::Traversal, "mantle_depth" | "mantle_drop" | "hurdle_drop") => Self::Chooser,
            (Section::Network, key) if key.contains("smooth") => Self::CharacterMovement,
            (Section::ChooserRow(..), "phase" | "latest_start") => Self::Footwork,
            (Section::ChooserRow(..), _) => Self::Chooser,
            (Section::Traversal, key) if key.ends_with("_height") => Self::Chooser,
            (Section::Game, _) => Self::Code,
            (Section::Locomotion, "walk_speed" | "run_speed" | "sprint_speed") => {
                Self::SampleCharacter
            }
            (Section::Locomotion, _) => Self::CharacterMovement,
            (Section::Units(_), "radius") => {
                Self::MassTrait("Agent Radius fragment of the Assorted Fragments")
            }
            (Section::Units(_), "speed") | (Section::Crowd, "max_speed" | "acceleration") => {
                Self::MassTrait("Mass Movement")
            }
            (Section::Crowd, "reaction_time" | "ghost_slack") => Self::MassTrait("Mass Steering"),
            (Section::Crowd, _) if !names::unreal(section, key).is_empty() => {
                Self::MassTrait("Mass Avoidance")
            }
            (Section::Crowd, "spawn_budget_ms") => Self::MassSpawner,
            (Section::Crowd, "agent_radius" | "agent_height" | "cell_size" | "max_edge_error") => {
                Self::Navmesh
            }
            (Section::Crowd, "waypoint_radius") => Self::PathFollowing,
            // The node holds a tag by its id, so these are picked in its editor.
            (Section::Foot(_), "disable_tag" | "footstep_landed_tag") => Self::StrideNode,
            _ if names::source_2(section, key).is_some() => Self::StrideNode,
            _ => Self::Footwork,
        }
    }

    /// Such as "Style default: Approach fragment". `quote` writes the user's own names.
    pub(super) fn heading(
        self,
        section: &Section,
        settings: &Settings,
        quote: fn(&str) -> String,
    ) -> String {
        if let Section::Machine(machine, shared) = section {
            let heading = self.heading(shared, settings, quote);
            return format!("{heading}, on the {} alone", machine.key());
        }
        let section = if self == Self::CharacterMovement { &Section::Locomotion } else { section };
        let part = match self {
            Self::Code if *section == Section::Game => return owner(section, settings, quote),
            Self::Code => {
                let (Section::Window(name, _) | Section::Montage(name)) = section else {
                    return format!("{}: the game's own code", owner(section, settings, quote));
                };
                return format!("Move {}: the game's own code", quote(name));
            }
            Self::ApproachFragment => "Approach fragment",
            Self::TargetingFragment => "Targeting fragment",
            Self::TargetingConfig => "Targeting Config of the Targeting fragment",
            Self::RotationFragment => "Rotation fragment",
            Self::ApproachComponent if matches!(section, Section::Style(_)) => {
                "UPC Attack Approach component of its characters"
            }
            Self::ApproachComponent => "UPC Attack Approach component",
            Self::PlayMontageNode => "Play Montage node",
            Self::ActionGraph => "action graph",
            Self::EquippableFragment => "Equippable fragment",
            Self::Capsule => "Capsule component",
            Self::Character => "components",
            Self::CharacterMovement => "Character Movement component",
            Self::SampleCharacter => {
                "variables of the Game Animation Sample's character, or Max Walk Speed in other projects"
            }
            Self::TraversalTracer => "AC_TraversalTracer",
            Self::TraversalLogic => "AC_TraversalLogic",
            Self::CheckInputs => "the pawn's GetTraversalCheckInputs",
            Self::TryTraversal => "TryTraversalAction",
            Self::Chooser => match section {
                Section::ChooserRow(Movement::Cmc, _) => "CHT_TraversalMontages_CMC",
                Section::ChooserRow(Movement::Mover, _) => "CHT_TraversalMontages_Mover",
                _ => "the columns of the choosers",
            },
            Self::MassTrait(name) => &format!("Mass Entity Config, {name} trait {UNTRIED}"),
            Self::MassSpawner => &format!("Mass Simulation settings, actor spawning {UNTRIED}"),
            Self::Navmesh => &format!("RecastNavMesh, Generation {UNTRIED}"),
            Self::PathFollowing => &format!("the processor that follows paths {UNTRIED}"),
            Self::StrideNode => {
                let part = match section {
                    Section::StridePart(part) => format!(": {}", part.label()),
                    Section::Foot(name) => format!(": foot {}", quote(name)),
                    _ => String::new(),
                };
                return format!("Stride Retargetting node{part} (untried in Source 2)");
            }
            Self::Montage | Self::Window | Self::Footwork => {
                return owner(section, settings, quote);
            }
        };
        format!("{}: {part}", owner(section, settings, quote))
    }
}

/// The asset or character that a table of settings stands for.
pub(super) fn owner(section: &Section, settings: &Settings, quote: fn(&str) -> String) -> String {
    let montage = |name| settings.combat.montages.get(name);
    match section {
        Section::Style(name) => format!("Style {}", quote(name)),
        Section::Move(name) => format!("Move {}", quote(name)),
        Section::Weapon(name) => format!("Weapon {}", quote(name)),
        Section::Actor(name) => format!("Character {}", quote(name)),
        Section::Montage(name) => format!("Montage {}", quote(name)),
        Section::MontageSection(name, index) => {
            let section = montage(name).and_then(|montage| montage.sections.get(*index));
            format!("Montage {}: section {}", quote(name), quote(section.map_or("?", |s| &s.name)))
        }
        Section::Window(name, _) => {
            let window = window(section, settings).map(notify).unwrap_or_default();
            format!("Montage {}: {window}", quote(name))
        }
        Section::ChooserRow(movement, index) => {
            let row = settings.traversal.chooser(*movement).get(*index);
            format!("Row {index}, for {}", quote(row.map_or("?", |row| &row.montage)))
        }
        Section::Locomotion => "Every character".into(),
        Section::Units(name) => format!("Units {}", quote(name)),
        Section::Crowd => "Every unit".into(),
        Section::Network => "The simulated link".into(),
        Section::Foot(name) => format!("Foot {}", quote(name)),
        _ => words::heading(section, settings),
    }
}

pub(super) fn window<'a>(section: &Section, settings: &'a Settings) -> Option<&'a Window> {
    let Section::Window(name, index) = section else { return None };
    settings.combat.montages.get(name)?.windows.get(*index)
}

/// A window as the montage's timeline shows it.
pub(super) fn notify(window: &Window) -> String {
    let name = match window.warp() {
        Some(_) => "Motion Warping window",
        None => window.window_type().label(),
    };
    format!("{name}, {}", times(window.span))
}

pub(super) fn times(Span { start, end }: Span) -> String {
    format!("{start} to {end} s")
}
