//! All the state of the workstation, with no UI in it. Panels read it and emit commands.
//!
//! Each part owns its fields, its methods and its commands. [`Workbench`] holds the parts.

pub(crate) mod builds;
mod command;
mod dialog;
mod edits;
mod findings;
mod import;
mod inputs;
mod inspect;
mod jobs;
pub(crate) mod matches;
mod menus;
mod notices;
mod playback;
mod recorder;
mod request;
mod selection;
mod sessions;
mod shell;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod ticket;
mod view;
mod what_if;
mod workbench;
pub(crate) use builds::{Builds, BuildsCommand};
pub(crate) use command::{Action, Caption, Command, Shortcut};
pub(crate) use dialog::command::FileCommand;
pub(crate) use dialog::export::{Format, Preview};
pub(crate) use dialog::{Dialog, Purpose};
pub(crate) use edits::Edits;
pub(crate) use edits::command::{EditCommand, ROUND_TRIP};
pub(crate) use edits::curve::{Curve, CurveKind};
pub(crate) use edits::windows::{Edge, EditedWindow};
pub(crate) use findings::habits::{HabitCommand, SessionHabit};
pub(crate) use findings::overlay::{MOST_OVERLAID, Overlay, Pose};
pub(crate) use findings::{Checked, Checking, Findings, SessionFinding};
pub(crate) use footwork_session::{Quantity, Subject};
pub(crate) use import::{CsvImport, ImportCommand, ImportDialog};
pub(crate) use inputs::Inputs;
pub(crate) use inspect::audit::{AuditCommand, Auditing};
pub(crate) use inspect::comparison::{COMPARING, CompareCommand, Compared, Comparing, Comparison};
pub(crate) use inspect::contacts::{Contacts, FootContacts};
pub(crate) use inspect::log::{LogCommand, LogFilter, SessionLog};
pub(crate) use inspect::overview::Survey;
pub(crate) use inspect::tracks::{Series, Track, TrackCommand, Tracks};
pub(crate) use inspect::unit::UnitInspection;
pub(crate) use jobs::{JobCommand, Jobs};
pub(crate) use matches::{MatchCommand, Matches};
pub(crate) use menus::menus;
pub(crate) use notices::{Alert, Notices};
pub(crate) use playback::Playback;
pub(crate) use playback::command::{PlaybackCommand, Stop};
pub(crate) use recorder::Recorder;
#[cfg(test)]
pub(crate) use recorder::breaks::Breaks;
pub(crate) use recorder::breaks::{Break, EventKind};
pub(crate) use recorder::command::{PlayerCommand, RecorderCommand};
pub(crate) use recorder::listening::Arrival;
pub(crate) use recorder::live::{Live, Pad, owning, player_at, player_of};
pub(crate) use request::{Request, WindowCommand};
pub(crate) use selection::command::SelectCommand;
pub(crate) use selection::{Selection, plays_in};
pub(crate) use sessions::bookmarks::BookmarkCommand;
pub(crate) use sessions::command::SessionCommand;
pub(crate) use sessions::source::Reloaded;
pub(crate) use sessions::{OpenSession, Sessions};
pub(crate) use shell::preferences::{System, Theme};
pub(crate) use shell::{Sheet, Shell, ShellCommand};
pub(crate) use ticket::TicketCommand;
pub(crate) use view::console::{Completion, Console};
pub(crate) use view::{View, ViewCommand};
pub(crate) use what_if::game::{GameCommand, Replays};
pub(crate) use what_if::proof::Proofs;
pub(crate) use what_if::reach::{Mapped, Mapping};
pub(crate) use what_if::searches::{
    Answer, FITTING, LEARNING, Question, SWEEPING, SearchCommand, Searches, TUNING,
};
pub(crate) use what_if::{Runs, WhatIf};
pub(crate) use workbench::Workbench;
pub(crate) use workbench::authoring::AssetCommand;
pub(crate) use workbench::scene_copy::SceneCopy;
