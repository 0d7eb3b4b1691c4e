//! What surrounds the panels: the preferences, the layout in use and the sheet on show.

use super::{Request, Shortcut, Workbench};
use crate::preferences::{Preferences, SCALES, System, Theme, write_json};
use footwork_analysis::AttemptKind;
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

impl ShellCommand {
    pub(super) fn layouts() -> Vec<super::Command> {
        use System::*;
        let systems = [Attack, Traversal, Crowd, Stride, Online];
        systems.map(|system| super::Command::Shell(Self::Layout(system))).into()
    }

    pub(super) fn menu() -> Vec<Vec<super::Command>> {
        let groups = [
            [Sheet::Welcome, Sheet::Palette, Sheet::Shortcuts].map(Self::Toggle),
            [Self::Larger, Self::Smaller, Self::ActualSize],
            [Theme::Dark, Theme::Light, Theme::System].map(Self::Theme),
        ];
        groups.map(|group| group.map(super::Command::Shell).into()).into()
    }

    pub(super) fn entry(self) -> (&'static str, Option<Shortcut>) {
        let keys = |ctrl, key| Some(Shortcut { ctrl, shift: false, key });
        match self {
            Self::Toggle(Sheet::Welcome) => ("Welcome Screen", None),
            Self::Toggle(Sheet::Palette) => ("Command Palette…", keys(true, "P")),
            Self::Toggle(Sheet::Shortcuts) => ("Keyboard Shortcuts", keys(false, "F1")),
            Self::CloseSheet => ("Close", None),
            Self::ToggleWelcomeAtStart => ("Show at start", None),
            Self::Larger => ("Larger Interface", keys(true, "Plus")),
            Self::Smaller => ("Smaller Interface", keys(true, "Minus")),
            Self::ActualSize => ("Actual Size", keys(true, "0")),
            Self::Theme(Theme::Dark) => ("Dark Theme", None),
            Self::Theme(Theme::Light) => ("Light Theme", None),
            Self::Theme(Theme::System) => ("System Theme", None),
            Self::Layout(System::Attack) => ("Attack Layout", None),
            Self::Layout(System::Traversal) => ("Traversal Layout", None),
            Self::Layout(System::Crowd) => ("Crowd Layout", None),
            Self::Layout(System::Stride) => ("Stride Layout", None),
            Self::Layout(System::Online) => ("Online Layout", None),
        }
    }
}

#[derive(Default)]
pub(crate) struct ShellState {
    pub preferences: Preferences,
    pub sheet: Option<Sheet>,
    pub layout: System,
    /// The file of the preferences, and what it holds. Without one, nothing is written.
    stored: Option<(PathBuf, Preferences)>,
}

impl ShellState {
    pub(super) fn is_on(&self, command: ShellCommand) -> Option<bool> {
        match command {
            ShellCommand::ToggleWelcomeAtStart => Some(self.preferences.welcome_at_start),
            ShellCommand::Theme(theme) => Some(self.preferences.theme == theme),
            ShellCommand::Layout(system) => Some(self.layout == system),
            _ => None,
        }
    }
}

impl Workbench {
    /// From now on it keeps preferences and unsaved tuning in these folders, and follows its files.
    pub(crate) fn settle_in(&mut self, config: Option<&Path>, data: Option<&Path>) {
        if let Some(file) = config.map(|folder| folder.join("preferences.json")) {
            match Preferences::read(&file) {
                Ok(read) => self.shell.preferences = read,
                Err(error) => self.add_errors(vec![error.to_string()]),
            }
            self.shell.stored = Some((file, self.shell.preferences.clone()));
        }
        self.drafts.folder = data.map(|folder| folder.join("tuning"));
        self.source.is_followed = true;
        self.take_up_source();
        self.refresh();
    }

    /// What follows any opening.
    pub(super) fn take_up_source(&mut self) {
        self.shell.layout = self.system();
        for path in self.source.paths.iter().rev() {
            self.shell.preferences.add_recent(path);
        }
        self.restore_draft();
        self.watch_source();
    }

    /// The one that the session on show is mostly about.
    fn system(&self) -> System {
        let count = |kind| self.attempts.iter().filter(|attempt| attempt.kind == kind).count();
        let (attacks, jumps) = (count(AttemptKind::Attack), count(AttemptKind::Traversal));
        match () {
            () if self.session.machines().len() > 1 => System::Online,
            () if !self.session.settings().squads.is_empty() => System::Crowd,
            () if jumps > attacks => System::Traversal,
            () if attacks == 0 && self.has_joints() => System::Stride,
            () => System::Attack,
        }
    }

    pub(super) fn perform_in_shell(&mut self, command: ShellCommand) {
        let ShellState { preferences, sheet, layout, .. } = &mut self.shell;
        let scale = &mut preferences.scale;
        match command {
            ShellCommand::Toggle(wanted) => {
                *sheet = (*sheet != Some(wanted)).then_some(wanted);
                self.playback.playing = false;
            }
            ShellCommand::CloseSheet => *sheet = None,
            ShellCommand::ToggleWelcomeAtStart => preferences.welcome_at_start ^= true,
            ShellCommand::Larger => *scale = (*scale + SCALE_STEP).min(*SCALES.end()),
            ShellCommand::Smaller => *scale = (*scale - SCALE_STEP).max(*SCALES.start()),
            ShellCommand::ActualSize => *scale = 100,
            ShellCommand::Theme(theme) => preferences.theme = theme,
            ShellCommand::Layout(system) => {
                *layout = system;
                self.requests.push(Request::FrameSelection);
            }
        }
    }

    /// Writes them if they have changed. A failure is reported once for each change.
    pub(crate) fn store_preferences(&mut self) {
        let ShellState { preferences, stored: Some((file, stored)), .. } = &mut self.shell else {
            return;
        };
        if stored != preferences {
            stored.clone_from(preferences);
            let failure = write_json(file, preferences).err();
            self.add_errors(Vec::from_iter(failure.map(|error| error.to_string())));
        }
    }
}
