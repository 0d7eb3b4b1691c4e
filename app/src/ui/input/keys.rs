//! Turns keys and dropped files into commands.

use crate::state::{
    Command, EditCommand, Pad, PlaybackCommand, PlayerCommand, SessionCommand, Sheet, ShellCommand,
    Shortcut, ViewCommand, Workbench, menus,
};
use eframe::egui::{
    Context, Event, FocusDirection, InputState, Key, KeyboardShortcut, Modifiers, Popup,
};
use footwork_sim::body::Gait;
use glam::DVec2;

/// The keys of live play, as the hint in the 3D view lists them.
pub(crate) const DRIVING: [(&str, &str); 9] = [
    ("WASD", "move"),
    ("Shift", "sprint"),
    ("Ctrl", "walk"),
    ("Space", "jump, traverse"),
    ("C", "cover"),
    ("Click", "attack, chain"),
    ("Drag", "aim"),
    ("Tab", "lock"),
    ("Esc", "pause"),
];

/// The same, with units.
pub(crate) const COMMANDING: [(&str, &str); 7] = [
    ("Click, drag", "select"),
    ("Right-click", "order"),
    ("Shift", "add, queue"),
    ("B", "spawn"),
    ("WASD", "pan"),
    ("Right-drag", "turn"),
    ("Esc", "pause"),
];

fn binding(command: &Command) -> Option<KeyboardShortcut> {
    let Shortcut { ctrl, shift, key } = command.shortcut()?;
    let modifiers = Modifiers { command: ctrl, shift, ..Modifiers::NONE };
    Some(KeyboardShortcut::new(modifiers, Key::from_name(key)?))
}

/// A command's shortcut as this platform writes it.
pub(crate) fn text(ctx: &Context, command: &Command) -> Option<String> {
    binding(command).map(|binding| ctx.format_shortcut(&binding))
}

/// Further keys. A sign takes Shift on some keyboards and not on others, so Shift is ignored.
const ALIASES: [(Modifiers, Key, ShellCommand); 4] = [
    (Modifiers::COMMAND, Key::K, ShellCommand::Toggle(Sheet::Palette)),
    (Modifiers::NONE, Key::Questionmark, ShellCommand::Toggle(Sheet::Shortcuts)),
    (Modifiers::COMMAND, Key::Equals, ShellCommand::Larger),
    (Modifiers::COMMAND, Key::Plus, ShellCommand::Larger),
];

fn alias(key: Key, held: Modifiers) -> Option<Command> {
    let found = ALIASES.iter().find(|alias| alias.1 == key && held.matches_logically(alias.0));
    found.map(|alias| Command::Shell(alias.2))
}

/// As [`text`], with its first alias.
pub(crate) fn all_text(ctx: &Context, command: &Command) -> Option<String> {
    let first = text(ctx, command)?;
    Some(match ALIASES.iter().find(|alias| Command::Shell(alias.2) == *command) {
        Some(&(modifiers, key, _)) => {
            let alias = ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key));
            format!("{first}, {}", alias.replace(key.name(), key.symbol_or_name()))
        }
        None => first,
    })
}

/// `aim` is the camera's yaw.
pub(crate) fn read(ctx: &Context, bench: &Workbench, aim: f64) -> Vec<Command> {
    let dropped: Vec<_> =
        ctx.input(|input| input.raw.dropped_files.iter().map(|f| f.path().to_owned()).collect());
    let mut commands =
        Vec::from_iter((!dropped.is_empty()).then_some(SessionCommand::Open(dropped).into()));
    if bench.dialog.is_some()
        || bench.importer.pending.is_some()
        || ctx.text_edit_focused()
        || Popup::is_any_open(ctx)
    {
        if bench.is_driving() {
            commands.push(PlayerCommand::Steer(Pad { aim, ..Pad::default() }).into());
        } else if bench.dialog.is_none() && bench.importer.pending.is_none() {
            // No text field has a use for the keys of the palette and the scale.
            let mut pressed = Vec::new();
            ctx.input(|input| shortcuts(input, true, &mut pressed));
            commands.extend(pressed.into_iter().filter(|it| matches!(it, Command::Shell(_))));
        }
    } else if bench.is_driving() {
        // Tab and Space are the player's, and must not walk through the widgets or press them.
        ctx.memory_mut(|memory| {
            memory.move_focus(FocusDirection::None);
            if let Some(focused) = memory.focused() {
                memory.surrender_focus(focused);
            }
        });
        ctx.input(|input| drive(input, aim, &mut commands));
    } else {
        let widget_has_keys = ctx.egui_wants_keyboard_input();
        ctx.input(|input| shortcuts(input, widget_has_keys, &mut commands));
    }
    commands
}

/// One command for each press, however many arrive between two repaints.
fn shortcuts(input: &InputState, widget_has_keys: bool, commands: &mut Vec<Command>) {
    for event in &input.events {
        let &Event::Key { key, modifiers, pressed: true, repeat, .. } = event else { continue };
        let mut all = menus().into_iter().flat_map(|(_, groups)| groups).flatten();
        let command = all.find(|command| {
            binding(command)
                .is_some_and(|b| b.logical_key == key && modifiers.matches_exact(b.modifiers))
        });
        let command = command.or_else(|| alias(key, modifiers));
        commands.extend(
            command
                .filter(|_| {
                    modifiers.command || !widget_has_keys || matches!(key, Key::Backtick | Key::F1)
                })
                .filter(|command| !repeat || repeats(command)),
        );
    }
}

/// Whether it is given again while its key is held.
fn repeats(command: &Command) -> bool {
    matches!(
        command,
        Command::Playback(PlaybackCommand::StepBack | PlaybackCommand::StepForward)
            | Command::Edit(EditCommand::Undo | EditCommand::Redo)
    )
}

fn drive(input: &InputState, aim: f64, commands: &mut Vec<Command>) {
    let held = |key| input.key_down(key) || input.key_pressed(key);
    let axis = |plus, minus| f64::from(i8::from(held(plus)) - i8::from(held(minus)));
    let gait = match input.modifiers {
        Modifiers { shift: true, .. } => Gait::Sprint,
        Modifiers { ctrl: true, .. } => Gait::Walk,
        _ => Gait::Run,
    };
    let stick = DVec2::new(axis(Key::W, Key::S), axis(Key::D, Key::A));
    commands.push(PlayerCommand::Steer(Pad { stick, aim, gait, jump: held(Key::Space) }).into());
    for event in &input.events {
        let &Event::Key { key, physical_key, pressed: true, repeat: false, .. } = event else {
            continue;
        };
        // By the physical key, since Shift turns a digit into a sign.
        let digit = physical_key.unwrap_or(key).name().parse::<usize>().ok();
        commands.extend(match key {
            Key::Tab => Some(PlayerCommand::ToggleLock.into()),
            Key::Backtick => Some(ViewCommand::FocusConsole.into()),
            Key::C => Some(PlayerCommand::ToggleCover.into()),
            Key::Q => Some(PlayerCommand::NextStyle.into()),
            Key::E => Some(PlayerCommand::NextWeapon.into()),
            Key::Escape => Some(PlaybackCommand::Pause.into()),
            _ => digit
                .and_then(|digit| digit.checked_sub(1))
                .map(|index| PlayerCommand::PickMove(index).into()),
        });
    }
}
