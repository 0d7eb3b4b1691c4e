//! What the game said of a jump, and then the model's checks, for the Why panel.

use super::{Seen, faults, has_obstacles};
use crate::traversal::story::Story;
use crate::traversal::{why, wording};
use crate::words::cm;
use crate::{Evidence, Take, Tone, Why, WhyLine, WhyPart};
use footwork_session::key;
use footwork_sim::Section;

pub(super) fn explain(take: &Take, seen: &Seen, frame: usize) -> Why {
    let mut parts = vec![observed(take, seen)];
    let model = take.modelled().filter(|_| has_obstacles(take));
    let heading = "The model against the game".into();
    let lines = compared(take, seen, model);
    parts.push(WhyPart { heading, frame: take.attempt.start_frame, lines });
    if let Some(model) = model {
        let own = |story: &Story| why::explain(story, frame).parts;
        let mut detail =
            faults::with_observed_feet(take, seen, own).unwrap_or_else(|| own(&Story::of(model)));
        // The stand-in montage says nothing about the game's.
        detail.retain(|part| !part.lines.is_empty());
        parts.append(&mut detail);
    }
    for line in parts.iter_mut().flat_map(|part| &mut part.lines) {
        line.evidence.get_or_insert(Evidence::Inferred);
    }
    Why { title: why::title(take), parts }
}

fn observed(take: &Take, seen: &Seen) -> WhyPart {
    let evidence = Some(if seen.inferred { Evidence::Inferred } else { Evidence::Observed });
    let fact = |tone, text: String| WhyLine { evidence, ..WhyLine::new(tone, text) };
    let heading = "In the game".into();
    let Some((frame, said)) = &seen.best else {
        let text = "What came of it is unknown (a `traversal` event would settle it)";
        let lines = vec![fact(Tone::Plain, "Jump pressed".into()), WhyLine::new(Tone::Plain, text)];
        return WhyPart { heading, frame: take.attempt.start_frame, lines };
    };
    let mut lines =
        vec![fact(if said.action.is_some() { Tone::Good } else { Tone::Bad }, wording::said(said))];
    lines
        .extend((seen.tries > 1).then(|| fact(Tone::Plain, format!("Tried {} times", seen.tries))));
    lines.extend(faults::too_high(take, *frame, said).map(|(text, reach, _)| {
        WhyLine::new(Tone::Bad, format!("Height: {text}"))
            .with_key(key::of(&Section::Traversal, reach.key()))
    }));
    lines.extend(seen.interrupted.then(|| WhyLine::new(Tone::Plain, "It was interrupted")));
    WhyPart { heading, frame: *frame, lines }
}

fn compared(take: &Take, seen: &Seen, model: Option<&Take>) -> Vec<WhyLine> {
    let Some(model) = model else {
        let text = "The ledge, its width, the room and the landing are unknown (traversable `geometry` would settle it)";
        return vec![WhyLine::new(Tone::Plain, text)];
    };
    let limit = cm(take.model.settings.findings.max_model_error);
    let mut lines = vec![match take.model_error {
        None => {
            let result = Story::of(model).best.map(|(_, check)| wording::verdict(check));
            let text = format!(
                "The model disagrees, with {}. Its settings or geometry are not the game's, so no fix is offered",
                result.unwrap_or("no try".into())
            );
            WhyLine::new(Tone::Bad, text)
        }
        Some(error) if take.follows_the_game() => {
            WhyLine::new(Tone::Good, format!("The model agrees, to within {}", cm(error)))
        }
        Some(error) => WhyLine::new(
            Tone::Bad,
            format!(
                "The model decides the same, but is {} off, over the {limit} allowed, so no fix is offered; try `footwork fit`",
                cm(error)
            ),
        ),
    }];
    if seen.played().is_some() && !seen.has_montage_in(&take.model.settings) {
        let text = "The settings lack the game's montage, so paths are not compared and ghosts play the chooser's (`montage`, and a `settings` line with it, would settle it)";
        lines.push(WhyLine::new(Tone::Plain, text));
    }
    lines
}
