//! The menus. The keys, the command palette and the list of shortcuts come from them too.

use crate::state::{
    AuditCommand, BookmarkCommand, BuildsCommand, Command, EditCommand, FileCommand, GameCommand,
    ImportCommand, MatchCommand, PlaybackCommand, Purpose, RecorderCommand, SelectCommand,
    SessionCommand, Sheet, ShellCommand, Stop, System, Theme, TicketCommand, ViewCommand,
    WindowCommand,
};

macro_rules! group {
    ($($command:expr),* $(,)?) => { vec![$(Command::from($command)),*] };
}

/// Each with its title, and its commands in groups.
pub(crate) fn menus() -> [(&'static str, Vec<Vec<Command>>); 5] {
    [
        ("File", file()),
        ("Edit", edit()),
        ("View", view()),
        ("Playback", playback()),
        ("Window", window()),
    ]
}

fn file() -> Vec<Vec<Command>> {
    use FileCommand::{Ask, SpawnRerun};
    use SessionCommand::*;
    vec![
        group![Ask(Purpose::Open), ImportCommand::Again, Ask(Purpose::LayLog)],
        group![OpenDemo, OpenCourse, OpenCrowd, OpenStairs],
        group![Ask(Purpose::SaveSession), Ask(Purpose::SaveScenario), Ask(Purpose::Export)],
        group![
            TicketCommand::Write,
            Ask(Purpose::Excerpt),
            Ask(Purpose::Screenshot),
            Ask(Purpose::Gif)
        ],
        group![Ask(Purpose::Compare), BuildsCommand::Show],
        group![Ask(Purpose::Listen), RecorderCommand::SendToGame, RecorderCommand::StopListening],
        group![GameCommand::Start, GameCommand::Stop],
        group![SpawnRerun, Ask(Purpose::RerunViewer), Ask(Purpose::RerunFile)],
        group![WindowCommand::Quit],
    ]
}

fn edit() -> Vec<Vec<Command>> {
    use EditCommand::*;
    vec![
        group![Undo, Redo],
        group![MatchCommand::Show, MatchCommand::Next, MatchCommand::Previous],
        group![ResetAll],
        group![TryOnline, GoOffline, SweepRoundTrip],
    ]
}

fn view() -> Vec<Vec<Command>> {
    use ViewCommand::*;
    let systems = [
        System::Playtest,
        System::Attack,
        System::Traversal,
        System::Crowd,
        System::Stride,
        System::Online,
    ];
    vec![
        group![FrameSelection, ToggleFollow, ToggleTopView, ToggleOverlay],
        ViewCommand::AIDS.map(Command::from).into(),
        group![ToggleVerbose, FocusConsole],
        group![AuditCommand::Toggle, WindowCommand::ShowProof, WindowCommand::ResetLayout],
        systems.map(|system| ShellCommand::Layout(system).into()).into(),
    ]
}

fn playback() -> Vec<Vec<Command>> {
    use PlaybackCommand::*;
    use SelectCommand::{
        NextFinding, NextGroup, NextOccurrence, PreviousFinding, PreviousGroup, PreviousOccurrence,
    };
    vec![
        group![TogglePlay, Pause, ToggleLoop],
        group![StepBack, StepForward, GoToStart, GoToEnd],
        group![
            NextFinding,
            PreviousFinding,
            NextOccurrence,
            PreviousOccurrence,
            NextGroup,
            PreviousGroup
        ],
        group![
            Next(Stop::Event),
            Previous(Stop::Event),
            Next(Stop::Attempt),
            Previous(Stop::Attempt)
        ],
        group![
            BookmarkCommand::Add,
            BookmarkCommand::MarkAsBad,
            Next(Stop::Bookmark),
            Previous(Stop::Bookmark)
        ],
        group![StartRange, EndRange, ClearRange],
        group![RecorderCommand::PlayLive, RecorderCommand::TakeOver, RecorderCommand::StopLive],
    ]
}

fn window() -> Vec<Vec<Command>> {
    let groups = [
        [Sheet::Welcome, Sheet::Palette, Sheet::Shortcuts].map(ShellCommand::Toggle),
        [ShellCommand::Larger, ShellCommand::Smaller, ShellCommand::ActualSize],
        [Theme::Dark, Theme::Light, Theme::System].map(ShellCommand::Theme),
    ];
    groups.map(|group| group.map(Command::from).into()).into()
}
