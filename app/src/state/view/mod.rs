//! The switches of the 3D view and the log.

pub(super) mod console;

use crate::draw::Switches;
use crate::draw::crowd::CrowdDraw;
use crate::draw::stride::StrideDraw;
use crate::state::{Action, Caption, Request, Workbench};
use footwork_analysis::Level;
use footwork_session::Result;

#[derive(Clone, Debug)]
pub(crate) struct View {
    pub follow: bool,
    pub top: bool,
    /// Framing shows the selected body alone, from this many degrees to the right of its front.
    pub close_up: Option<f64>,
    pub draws: Switches,
    pub trails: bool,
    /// Otherwise trails are coloured by speed.
    pub trails_by_state: bool,
    /// Whether the selected finding has the rest of its group laid over it.
    pub overlay: bool,
    pub onion_skins: bool,
    pub ruler: bool,
    /// The most that the approach log shows; none for nothing.
    pub verbosity: Option<Level>,
}

impl Default for View {
    fn default() -> Self {
        Self {
            follow: false,
            top: false,
            close_up: None,
            draws: Switches::default(),
            trails: true,
            trails_by_state: false,
            overlay: false,
            onion_skins: false,
            ruler: false,
            verbosity: Some(Level::Log),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ViewCommand {
    FrameSelection,
    ToggleFollow,
    ToggleTopView,
    ToggleSteeringDraws,
    ToggleApproachText,
    ToggleTraversalDraws,
    ToggleMachineDraws,
    ToggleCrowdDraw(CrowdDraw),
    ToggleStrideDraw(StrideDraw),
    ToggleTrails,
    ToggleTrailsByState,
    ToggleOverlay,
    ToggleOnionSkins,
    ToggleRuler,
    ToggleVerbose,
    FocusConsole,
    /// A line for the console.
    Enter(String),
    /// Whether the reach map is in view.
    WatchReach(bool),
}

impl ViewCommand {
    pub(crate) const AIDS: [Self; 4] =
        [Self::ToggleTrails, Self::ToggleTrailsByState, Self::ToggleOnionSkins, Self::ToggleRuler];

    /// The console line that turns its switch on.
    pub(crate) fn console_line(&self) -> Option<String> {
        match self {
            Self::ToggleSteeringDraws => Some(format!("{} 1", console::DRAW)),
            Self::ToggleApproachText => Some(format!("{} 1", console::APPROACH)),
            Self::ToggleVerbose => Some(format!("{} Verbose", console::LOG)),
            _ => None,
        }
    }
}

impl Action for ViewCommand {
    fn caption(&self) -> Caption {
        match self {
            Self::FrameSelection => Caption::new("Frame Selection").key("F"),
            Self::ToggleFollow => Caption::new("Follow").key("C"),
            Self::ToggleTopView => Caption::new("Top View").key("T"),
            Self::ToggleSteeringDraws => Caption::new("Steering"),
            Self::ToggleApproachText => Caption::new("Approach"),
            Self::ToggleTraversalDraws => Caption::new("Traversal"),
            Self::ToggleMachineDraws => Caption::new("Machines"),
            Self::ToggleCrowdDraw(draw) => Caption::new(draw.label()),
            Self::ToggleStrideDraw(draw) => Caption::new(draw.label()),
            Self::ToggleTrails => Caption::new("Motion Trails"),
            Self::ToggleTrailsByState => Caption::new("Colour Trails by State"),
            Self::ToggleOverlay => Caption::new("Overlay the Group").key("O").shift(),
            Self::ToggleOnionSkins => Caption::new("Onion Skins"),
            Self::ToggleRuler => Caption::new("Ruler").key("R"),
            Self::ToggleVerbose => Caption::new("Verbose").key("V"),
            Self::FocusConsole => Caption::new("Console").key("Backtick"),
            Self::Enter(_) | Self::WatchReach(_) => Caption::NONE,
        }
    }

    fn is_on(&self, Workbench { view, .. }: &Workbench) -> Option<bool> {
        Some(match self {
            Self::ToggleFollow => view.follow,
            Self::ToggleTopView => view.top,
            Self::ToggleSteeringDraws => view.draws.steering,
            Self::ToggleApproachText => view.draws.approach,
            Self::ToggleTraversalDraws => view.draws.traversal,
            Self::ToggleMachineDraws => view.draws.machines,
            Self::ToggleCrowdDraw(draw) => view.draws.crowd.has(*draw),
            Self::ToggleStrideDraw(draw) => view.draws.stride.has(*draw),
            Self::ToggleTrails => view.trails,
            Self::ToggleTrailsByState => view.trails_by_state,
            Self::ToggleOverlay => view.overlay,
            Self::ToggleOnionSkins => view.onion_skins,
            Self::ToggleRuler => view.ruler,
            Self::ToggleVerbose => view.verbosity == Some(Level::Verbose),
            Self::FrameSelection | Self::FocusConsole | Self::Enter(_) | Self::WatchReach(_) => {
                return None;
            }
        })
    }

    fn perform(self, Workbench { view, shell, reach, requests, .. }: &mut Workbench) -> Result<()> {
        match self {
            Self::FrameSelection => requests.push(Request::FrameSelection),
            Self::ToggleFollow => view.follow ^= true,
            Self::ToggleTopView => view.top ^= true,
            Self::ToggleSteeringDraws => view.draws.steering ^= true,
            Self::ToggleApproachText => view.draws.approach ^= true,
            Self::ToggleTraversalDraws => view.draws.traversal ^= true,
            Self::ToggleMachineDraws => view.draws.machines ^= true,
            Self::ToggleCrowdDraw(draw) => view.draws.crowd.toggle(draw),
            Self::ToggleStrideDraw(draw) => view.draws.stride.toggle(draw),
            Self::ToggleTrails => view.trails ^= true,
            Self::ToggleTrailsByState => view.trails_by_state ^= true,
            Self::ToggleOverlay => view.overlay ^= true,
            Self::ToggleOnionSkins => view.onion_skins ^= true,
            Self::ToggleRuler => view.ruler ^= true,
            Self::ToggleVerbose => {
                let verbose = view.verbosity == Some(Level::Verbose);
                view.verbosity = Some(if verbose { Level::Log } else { Level::Verbose });
            }
            Self::FocusConsole => requests.push(Request::FocusConsole),
            Self::Enter(line) => shell.console.enter(&line, view),
            Self::WatchReach(watched) => reach.watched = watched,
        }
        Ok(())
    }
}
