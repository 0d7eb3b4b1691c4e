//! The rules for traversals: how they are measured, diagnosed and explained.

mod landing;
mod near_miss;
mod story;
mod traced;
mod why;
mod wording;

pub use story::{TraversalOutcome, best_try};
pub(crate) use traced::{Seen, TracedRules};
pub use wording::verdict as describe_try;
pub(crate) use wording::{log_level, log_text, said};

use crate::finding::Fault;
use crate::take::{Goal, Rules};
use crate::{Attempt, Outcome, Take, Why, WhyPart};
use footwork_session::Frame;
use footwork_sim::traversal::TraversalDecision;
use footwork_sim::{ActorId, Section};
use story::Story;

pub(crate) struct TraversalRules;

impl Rules for TraversalRules {
    fn outcome(&self, take: &Take) -> Outcome {
        Outcome::Traversal(Story::of(take).outcome())
    }

    fn faults(&self, take: &Take) -> Vec<Fault> {
        let story = Story::of(take);
        match &story.played {
            Some(played) => landing::faults(&story, played),
            None => near_miss::fault(&story).into_iter().collect(),
        }
    }

    fn goal(&self, take: &Take) -> Goal {
        let story = Story::of(take);
        let meant = story.played.is_some() || near_miss::fault(&story).is_some();
        if meant { Goal::Traverse } else { Goal::None }
    }

    /// A what-if in which a held jump finds nothing has no attempt, and ends at once.
    fn ends_in(&self, attempt: &Attempt, frame: &Frame) -> bool {
        let decisions = story::decisions_in(attempt, frame);
        decisions.last().map_or(frame.number == attempt.start_frame, |last| {
            matches!(last, TraversalDecision::Ended { .. })
        })
    }

    fn why(&self, take: &Take, frame: usize) -> Why {
        why::explain(&Story::of(take), frame)
    }

    fn why_not(&self, _: &Take, _: Option<ActorId>) -> Option<WhyPart> {
        None
    }

    fn in_play(&self, take: &Take) -> Vec<Section> {
        let story = Story::of(take);
        let mut sections = vec![Section::Traversal];
        if let Some((_, check)) = story.best {
            let rows = story.rows_for_action(check).map(|(index, _)| index);
            let chosen = check.rows.iter().position(Option::is_none);
            let rows = rows.filter(|&index| chosen.is_none_or(|chosen| chosen == index));
            sections.extend(rows.map(|index| Section::ChooserRow(check.chooser, index)));
        }
        if let Some(played) = &story.played {
            let name = &played.pick.montage;
            sections
                .extend(played.warps.iter().map(|warp| Section::Window(name.clone(), warp.window)));
            sections.push(Section::Montage(name.clone()));
        }
        sections.push(story.actor_section());
        sections
    }
}
