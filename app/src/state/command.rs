//! Everything that can be asked of the workbench. Each part of the state declares its own commands.

use crate::state::{
    AssetCommand, AuditCommand, BookmarkCommand, BuildsCommand, CompareCommand, EditCommand,
    FileCommand, GameCommand, HabitCommand, ImportCommand, JobCommand, LogCommand, MatchCommand,
    PlaybackCommand, PlayerCommand, RecorderCommand, SearchCommand, SelectCommand, SessionCommand,
    ShellCommand, TicketCommand, TrackCommand, ViewCommand, WindowCommand, Workbench,
};
use footwork_session::Result;

/// What menus, buttons and keys need of a command, and what it does.
pub(crate) trait Action {
    /// Empty for a command that only a panel's own widgets emit.
    fn caption(&self) -> Caption {
        Caption::NONE
    }

    fn is_allowed(&self, _: &Workbench) -> bool {
        true
    }

    /// None for a command that is no switch.
    fn is_on(&self, _: &Workbench) -> Option<bool> {
        None
    }

    fn perform(self, bench: &mut Workbench) -> Result<()>;
}

macro_rules! commands {
    ($($part:ident($command:ty),)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) enum Command {
            $($part($command),)*
        }

        $(impl From<$command> for Command {
            fn from(command: $command) -> Self {
                Self::$part(command)
            }
        })*

        impl Action for Command {
            fn caption(&self) -> Caption {
                match self { $(Self::$part(command) => command.caption(),)* }
            }

            fn is_allowed(&self, bench: &Workbench) -> bool {
                match self { $(Self::$part(command) => command.is_allowed(bench),)* }
            }

            fn is_on(&self, bench: &Workbench) -> Option<bool> {
                match self { $(Self::$part(command) => command.is_on(bench),)* }
            }

            fn perform(self, bench: &mut Workbench) -> Result<()> {
                match self { $(Self::$part(command) => command.perform(bench),)* }
            }
        }
    };
}

commands! {
    Asset(AssetCommand),
    Audit(AuditCommand),
    Bookmark(BookmarkCommand),
    Builds(BuildsCommand),
    Compare(CompareCommand),
    Edit(EditCommand),
    File(FileCommand),
    Game(GameCommand),
    Habit(HabitCommand),
    Import(ImportCommand),
    Job(JobCommand),
    Log(LogCommand),
    Match(MatchCommand),
    Playback(PlaybackCommand),
    Player(PlayerCommand),
    Recorder(RecorderCommand),
    Search(SearchCommand),
    Select(SelectCommand),
    Session(SessionCommand),
    Shell(ShellCommand),
    Ticket(TicketCommand),
    Track(TrackCommand),
    View(ViewCommand),
    Window(WindowCommand),
}

impl Command {
    pub(crate) fn label(&self) -> &'static str {
        self.caption().label
    }

    pub(crate) fn shortcut(&self) -> Option<Shortcut> {
        self.caption().shortcut
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shortcut {
    /// Cmd on a Mac.
    pub ctrl: bool,
    pub shift: bool,
    pub key: &'static str,
}

pub(crate) struct Caption {
    label: &'static str,
    shortcut: Option<Shortcut>,
}

impl Caption {
    pub(crate) const NONE: Self = Self::new("");

    pub(super) const fn new(label: &'static str) -> Self {
        Self { label, shortcut: None }
    }

    pub(super) fn label(&self) -> &'static str {
        self.label
    }

    pub(crate) fn key(self, key: &'static str) -> Self {
        Self { shortcut: Some(Shortcut { ctrl: false, shift: false, key }), ..self }
    }

    pub(super) fn ctrl(self) -> Self {
        Self { shortcut: self.shortcut.map(|keys| Shortcut { ctrl: true, ..keys }), ..self }
    }

    pub(crate) fn shift(self) -> Self {
        Self { shortcut: self.shortcut.map(|keys| Shortcut { shift: true, ..keys }), ..self }
    }
}
