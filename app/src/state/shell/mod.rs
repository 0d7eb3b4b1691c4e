//! What surrounds the panels: the preferences, the layout in use and the sheet on show.

pub(super) mod preferences;

use crate::files::json::write_json;
use crate::state::{Action, Caption, Console, Notices, Request, Sessions, Workbench};
use footwork_analysis::AttemptKind;
use footwork_session::Result;
use preferences::{Preferences, SCALES, System, Theme};
use std::path::{Path, PathBuf};

/// In percent.
const SCALE_STEP: u16 = 10;

/// What can lie over the panels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sheet {
    Welcome,
    Palette,
    Shortcuts,
}

#[derive(Default)]
pub(crate) struct Shell {
    pub preferences: Preferences,
    pub sheet: Option<Sheet>,
    pub layout: System,
    pub console: Console,
    /// The file of the preferences, and what it holds. Without one, nothing is written.
    stored: Option<(PathBuf, Preferences)>,
}

impl Shell {
    /// Reads the preferences, and from now on keeps them in `folder`.
    pub(crate) fn load(&mut self, folder: &Path, notices: &mut Notices) {
        let file = folder.join("preferences.json");
        match Preferences::read(&file) {
            Ok(read) => self.preferences = read,
            Err(error) => notices.add_error(error),
        }
        self.stored = Some((file, self.preferences.clone()));
    }

    /// Writes the preferences if they have changed. A failure is reported once for each change.
    pub(crate) fn store(&mut self, notices: &mut Notices) {
        let Some((file, stored)) = &mut self.stored else { return };
        if *stored != self.preferences {
            stored.clone_from(&self.preferences);
            if let Err(error) = write_json(file, stored) {
                notices.add_error(error);
            }
        }
    }

    /// Lists what was just opened as recent, and picks the layout for it.
    pub(super) fn note_opening(&mut self, sessions: &Sessions, has_joints: bool) {
        for path in sessions.source.paths.iter().rev() {
            self.preferences.add_recent(path);
        }
        let count = |kind| sessions.attempts.iter().filter(|attempt| attempt.kind == kind).count();
        let (attacks, jumps) = (count(AttemptKind::Attack), count(AttemptKind::Traversal));
        self.layout = match sessions.current() {
            session if session.trace().is_some() => System::Playtest,
            session if session.machines().len() > 1 => System::Online,
            session if !session.settings().squads.is_empty() => System::Crowd,
            _ if jumps > attacks => System::Traversal,
            _ if attacks == 0 && has_joints => System::Stride,
            _ => System::Attack,
        };
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShellCommand {
    Toggle(Sheet),
    CloseSheet,
    ToggleWelcomeAtStart,
    Larger,
    Smaller,
    ActualSize,
    Theme(Theme),
    /// Until something else is opened.
    Layout(System),
}

impl Action for ShellCommand {
    fn caption(&self) -> Caption {
        match self {
            Self::Toggle(Sheet::Welcome) => Caption::new("Welcome Screen"),
            Self::Toggle(Sheet::Palette) => Caption::new("Command Palette…").key("P").ctrl(),
            Self::Toggle(Sheet::Shortcuts) => Caption::new("Keyboard Shortcuts").key("F1"),
            Self::CloseSheet => Caption::new("Close"),
            Self::ToggleWelcomeAtStart => Caption::new("Show at start"),
            Self::Larger => Caption::new("Larger Interface").key("Plus").ctrl(),
            Self::Smaller => Caption::new("Smaller Interface").key("Minus").ctrl(),
            Self::ActualSize => Caption::new("Actual Size").key("0").ctrl(),
            Self::Theme(Theme::Dark) => Caption::new("Dark Theme"),
            Self::Theme(Theme::Light) => Caption::new("Light Theme"),
            Self::Theme(Theme::System) => Caption::new("System Theme"),
            Self::Layout(System::Playtest) => Caption::new("Playtest Layout"),
            Self::Layout(System::Attack) => Caption::new("Attack Layout"),
            Self::Layout(System::Traversal) => Caption::new("Traversal Layout"),
            Self::Layout(System::Crowd) => Caption::new("Crowd Layout"),
            Self::Layout(System::Stride) => Caption::new("Stride Layout"),
            Self::Layout(System::Online) => Caption::new("Online Layout"),
        }
    }

    fn is_on(&self, Workbench { shell, .. }: &Workbench) -> Option<bool> {
        match *self {
            Self::ToggleWelcomeAtStart => Some(shell.preferences.welcome_at_start),
            Self::Theme(theme) => Some(shell.preferences.theme == theme),
            Self::Layout(system) => Some(shell.layout == system),
            _ => None,
        }
    }

    fn perform(self, bench: &mut Workbench) -> Result<()> {
        let Shell { preferences, sheet, layout, .. } = &mut bench.shell;
        let scale = &mut preferences.scale;
        match self {
            Self::Toggle(wanted) => {
                *sheet = (*sheet != Some(wanted)).then_some(wanted);
                bench.playback.playing = false;
            }
            Self::CloseSheet => *sheet = None,
            Self::ToggleWelcomeAtStart => preferences.welcome_at_start ^= true,
            Self::Larger => *scale = (*scale + SCALE_STEP).min(*SCALES.end()),
            Self::Smaller => *scale = (*scale - SCALE_STEP).max(*SCALES.start()),
            Self::ActualSize => *scale = 100,
            Self::Theme(theme) => preferences.theme = theme,
            Self::Layout(system) => {
                *layout = system;
                bench.requests.push(Request::FrameSelection);
            }
        }
        Ok(())
    }
}
