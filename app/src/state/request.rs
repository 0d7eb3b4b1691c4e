//! What the state asks of the window.

use crate::state::{Action, Caption, Workbench};
use footwork_session::Result;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// Something that only the window can do.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    /// Another session is open: what the panels kept of the last one is void.
    ForgetSession,
    /// Another machine's view is on show.
    ForgetLog,
    SweepRoundTrip,
    FrameSelection,
    ShowScene,
    ShowCompare,
    ShowBuilds,
    ShowSearch,
    /// To the clipboard.
    CopyText(String),
    /// Of the 3D view at the cursor.
    SaveScreenshot(PathBuf),
    /// Of the 3D view over these frames.
    SaveGif(PathBuf, RangeInclusive<usize>),
    /// For the selected finding.
    WriteTicket,
    ShowHabits,
    ShowLog,
    ShowPlots,
    ShowProof,
    ShowTracks,
    ShowBookmarks,
    /// Puts the camera behind a player who faces this yaw.
    LookAlong(f64),
    Reveal(String),
    FocusConsole,
    ResetLayout,
    ShowSessions,
    ShowAssets,
    Quit,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WindowCommand {
    ResetLayout,
    ShowHabits,
    ShowProof,
    DismissAlert,
    Quit,
}

impl Action for WindowCommand {
    fn caption(&self) -> Caption {
        match self {
            Self::ResetLayout => Caption::new("Reset Layout"),
            Self::ShowHabits => Caption::NONE,
            Self::ShowProof => Caption::new("Proof").key("P"),
            Self::DismissAlert => Caption::new("Dismiss"),
            Self::Quit => Caption::new("Quit").key("Q").ctrl(),
        }
    }

    fn perform(self, bench: &mut Workbench) -> Result<()> {
        match self {
            Self::ResetLayout => bench.requests.push(Request::ResetLayout),
            Self::ShowHabits => bench.requests.push(Request::ShowHabits),
            Self::ShowProof => bench.requests.push(Request::ShowProof),
            Self::DismissAlert => bench.notices.alert = None,
            Self::Quit => bench.requests.push(Request::Quit),
        }
        Ok(())
    }
}
