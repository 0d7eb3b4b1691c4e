//! What cannot work in an asset, as far as the asset alone tells.

use super::tables::Window;
use super::{Asset, Assets};
use footwork_sim::montage::{RootMotion, Span};

/// Times this near are the same frame, in seconds.
const FRAME: f64 = 1.0 / 60.0;
/// A root that moves less than this stands still, in centimetres.
const LEAST_TRAVEL: f64 = 1.0;

/// The height in a name such as `Mantle_1m` or `Climb_150cm`, in centimetres.
fn height_in(name: &str) -> Option<f64> {
    name.to_lowercase().split(['_', '-', ' ']).find_map(|word| {
        let number = word.trim_start_matches(|it: char| it.is_ascii_alphabetic());
        match number.strip_suffix("cm") {
            Some(number) => number.parse().ok(),
            None => number.strip_suffix('m')?.parse().ok().map(|metres: f64| metres * 100.0),
        }
    })
}

fn named(window: &Window) -> String {
    let name = window.notify.warp.as_ref().map_or(&window.notify.name, |warp| &warp.target);
    let what = match window.notify.warp {
        Some(_) => "warp window",
        None if window.is_hit() => "hit",
        None => "approach window",
    };
    format!("{what} `{name}`")
}

impl Assets {
    /// Sentences, with the times that the editor shows.
    pub fn problems(&self, asset: &Asset) -> Vec<String> {
        let (windows, mut found) = (self.windows(asset), Vec::new());
        let root = RootMotion { keys: asset.root_motion.clone() };
        let offsets = |Span { start, end }| {
            let (start, end) = (asset.played(start), asset.played(end));
            let inner = root.keys.iter().filter(move |key| start < key.at && key.at < end);
            inner.map(|key| key.offset).chain([root.at(end).offset])
        };
        let warps = windows.iter().filter(|it| it.closes_in() && it.notify.warp.is_some());
        for window in warps.clone().filter(|_| asset.unknown.is_none()) {
            let Span { start, end } = window.span;
            let first = root.at(asset.played(start)).offset;
            if offsets(window.span).all(|offset| offset.distance(first) < LEAST_TRAVEL) {
                let is_off = root.keys.is_empty() && asset.travel > Some(LEAST_TRAVEL);
                let cause = if is_off { ", because Enable Root Motion is off" } else { "" };
                found.push(format!(
                    "The {}, from {start:.3} to {end:.3} s, has no root travel to scale{cause}.",
                    named(window)
                ));
            }
        }
        for window in windows.iter().filter(|window| window.closes_in()) {
            let is_early = |hit: &&Window| {
                hit.is_hit()
                    && (window.span.start..window.span.end - FRAME).contains(&hit.span.start)
            };
            found.extend(windows.iter().find(is_early).map(|hit| {
                format!(
                    "The {} opens at {:.3} s, before the {} ends at {:.3} s.",
                    named(hit),
                    hit.span.start,
                    named(window),
                    window.span.end
                )
            }));
        }
        found.extend(windows.iter().filter_map(|window| cut_off(asset, window)));
        found.extend(asset.warp_points.iter().filter_map(|(notify, point)| {
            let (cause, name) = (point.as_ref().err()?, notify.warp.as_ref()?.warp_point.as_ref()?);
            Some(format!(
                "The model warps the root in place of the warp point `{name}`, because {cause}."
            ))
        }));
        let lifts = warps.flat_map(|it| &it.notify.warp).any(|warp| !warp.ignores_z);
        let ledge = self.ledges.get(&asset.key).copied().or_else(|| height_in(&asset.name));
        let rise = root.keys.iter().map(|key| key.offset.z).fold(0.0, f64::max);
        let is_mantle = lifts && asset.is_traversal() && !root.keys.is_empty();
        if let Some(ledge) = ledge.filter(|&ledge| is_mantle && ledge > 2.0 * rise) {
            found.push(format!(
                "It is played for ledges up to {ledge:.0} cm, which is more than twice its own rise of {rise:.0} cm."
            ));
        }
        found
    }
}

/// Root motion and steering stop as the blend-out begins, and a hit can fire until it ends.
fn cut_off(asset: &Asset, window: &Window) -> Option<String> {
    let montage = asset.montage.as_ref().filter(|montage| montage.auto_blend_out)?;
    let own = montage.sections.iter().rfind(|section| section.start <= window.span.start);
    let sections = asset.sections();
    let (_, span) = sections.iter().rfind(|(_, span)| span.contains(window.span.start))?;
    let last = montage.sections.iter().rfind(|section| section.start < span.end).or(own);
    if last.is_some_and(|section| section.next.is_some()) {
        return None;
    }
    let rate = asset.rate_scale.unwrap_or(1.0);
    let begins = span.end - montage.blend_out_trigger.unwrap_or(montage.blend_out) * rate;
    let (limit, what, time) = match window.is_hit() {
        true => (begins + montage.blend_out * rate, "ends", window.span.start),
        false => (begins, "begins", window.span.end),
    };
    (time > limit + FRAME).then(|| {
        format!(
            "The {} lasts until {:.3} s, but the blend-out {what} at {limit:.3} s.",
            named(window),
            window.span.end
        )
    })
}
