//! A warp travels much further than its montage does.

use super::{Find, Jump};
use crate::base::remedy::number;
use crate::base::{Cause, Fault, Harm, Rule, Symptom};
use crate::words::{cm, rounded};
use footwork_sim::Section;

pub(super) const RULE: Rule<Find> = Rule {
    symptom: STRETCHED,
    summary: "A window travelled more than Max Warp Stretch times its root motion, and at least 50 cm \
        more.",
    causes: &[
        ("ledge_too_far_for_montage", "The montage was made for nearer ledges."),
        ("ledge_too_high_for_montage", "The montage was made for lower ledges."),
    ],
    find,
};

const STRETCHED: Symptom = Symptom {
    key: "warp_stretched",
    noun: ["stretched warp", "stretched warps"],
    harm: Harm::Glitch,
};

/// A warp that adds less than this many centimetres does not show, whatever its ratio.
const UNSEEN_STRETCH: f64 = 50.0;

fn find(jump: &Jump) -> Option<Fault> {
    let Jump::Traversed(decisions, played) = *jump else { return None };
    let (limit, check) = (decisions.settings().findings.max_warp_stretch, decisions.best?.1);
    let mut warps = played
        .warps
        .iter()
        .filter(|_| played.moves_body)
        .filter_map(|warp| Some((warp, warp.way?)));
    let too_far =
        |way: f64, authored: f64| way > authored * limit && way - authored > UNSEEN_STRETCH;
    let (warp, high, way, authored) = warps.find_map(|(warp, way)| {
        let flat = (false, way.truncate().length(), warp.authored.truncate().length());
        let parts = [flat, (true, way.z.abs(), warp.authored.z.abs())];
        parts
            .into_iter()
            .find(|&(_, way, authored)| too_far(way, authored))
            .map(|(high, way, authored)| (warp, high, way, authored))
    })?;
    let because = format!("`{}` has {} of its own there", played.pick.montage, cm(authored));
    let (cause, column) = match high {
        true => (
            Cause::new("ledge_too_high_for_montage", "a montage for lower ledges", because),
            "max_height",
        ),
        false => (
            Cause::new("ledge_too_far_for_montage", "a montage for nearer ledges", because),
            "max_distance",
        ),
    };
    // Narrowing the row hands the obstacle to a later one, or to a later try of a held jump.
    let row = Section::ChooserRow(check.chooser, check.rows.len().saturating_sub(1));
    let cause = cause.or_try([number(
        &row,
        column,
        (authored * limit).max(authored + UNSEEN_STRETCH).floor(),
    )]);
    let measured = format!(
        "The {} warp had to {} {}, more than {} times its root motion",
        warp.name,
        if high { "rise or fall" } else { "cover" },
        cm(way),
        rounded(limit, 2)
    );
    Some(STRETCHED.fault(warp.frame, &measured, way - authored * limit, cause))
}

#[cfg(test)]
mod tests {
    use crate::fixtures::course::{assert_found, hurdle, run_up};

    #[test]
    fn a_montage_for_another_ledge_is_stretched() {
        assert_found(
            hurdle()
                .set("traversal.chooser.cmc=[{montage='hurdle_stand'},{montage='hurdle_run'}]")
                .set("findings.max_warp_stretch=1.5"),
            "warp_stretched",
            "ledge_too_far_for_montage",
            true,
        );
        assert_found(
            run_up()
                .obstacle(270.0, 200.0, 300.0)
                .set("traversal.chooser.cmc=[{montage='mantle_run'},{montage='climb_run'}]")
                .set("findings.max_warp_stretch=2"),
            "warp_stretched",
            "ledge_too_high_for_montage",
            true,
        );
    }
}
