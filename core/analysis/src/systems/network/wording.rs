//! The network's decisions in words.

use crate::base::Level;
use crate::words::cm;
use footwork_sim::Settings;
use footwork_sim::network::{Message, NetworkDecision};

pub(crate) fn log_level(decision: &NetworkDecision) -> Level {
    match decision {
        NetworkDecision::Sent { message: Message::Moves | Message::Update, .. }
        | NetworkDecision::TargetReported { .. }
        | NetworkDecision::TookPosition { .. } => Level::Verbose,
        NetworkDecision::Sent { seconds: None, .. } => Level::Warning,
        _ => Level::Log,
    }
}

pub(crate) fn log_text(decision: &NetworkDecision, settings: &Settings) -> String {
    match *decision {
        NetworkDecision::Sent { message, to, seconds, resent } => {
            let again = if resent > 0 { " again" } else { "" };
            let fate = seconds.map_or("lost".into(), |seconds| format!("takes {}", ms(seconds)));
            format!("Sends the {} to the {}{again}: {fate}", message.label(), to.key())
        }
        NetworkDecision::Received { message, from, sent_frame, seconds_late, .. } => {
            let late = if seconds_late > 1e-3 {
                format!(", {} late", ms(seconds_late))
            } else {
                String::new()
            };
            format!("Starts the {}'s {} of frame {sent_frame}{late}", from.key(), message.label())
        }
        NetworkDecision::TargetReported { target } => {
            format!(
                "The player reports {}",
                target.map_or("no target", |id| settings.actor_name(id))
            )
        }
        NetworkDecision::TookPosition { distance } => {
            format!("Takes the player's stepped position, {} from its own", cm(distance))
        }
        NetworkDecision::Corrected { from, to, sent_frame, mesh_jump } => {
            let by = cm(from.distance(to));
            let mesh =
                mesh_jump.map_or(String::new(), |it| format!("; the mesh goes {} at once", cm(it)));
            format!("Corrected by {by}, on the server's word of frame {sent_frame}{mesh}")
        }
    }
}

pub(crate) fn ms(seconds: f64) -> String {
    format!("{:.0} ms", seconds * 1000.0)
}
