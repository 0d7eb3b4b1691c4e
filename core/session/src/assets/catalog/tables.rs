//! Assets as the model's `[montage]` and `[move]` tables.

use super::roles::{Role, words};
use super::{Asset, AssetKind, Assets};
use crate::assets::clip::round_time;
use crate::error::{Error, Result};
use footwork_sim::montage::{Span, TIME, WindowType};
use footwork_sim::traversal::WarpTarget;
use footwork_uasset::{Notify, Warp};
use serde_json::{Map, Value as Json, json};

/// How long the window of an instant hit is open, in seconds: it holds a frame at 30 a second.
const INSTANT: f64 = 0.034;
/// What the names of the modelled plugin's classes hold.
const PLUGIN: &str = "UPC";
const ATTACKS: &[&str] =
    &["attack", "combo", "punch", "punching", "kick", "kicking", "slash", "stab", "swing", "melee"];
const TRAVERSALS: &[&str] = &["vault", "hurdle", "mantle", "climb"];

/// A notify that the model has a window for. Its times are the asset's own.
pub(super) struct Window<'a> {
    pub notify: &'a Notify,
    pub kind: WindowType,
    pub span: Span,
}

impl Window<'_> {
    pub(super) fn is_hit(&self) -> bool {
        self.kind == WindowType::MeleeTrace
    }

    /// Whether it takes the body to a target.
    pub(super) fn closes_in(&self) -> bool {
        !self.is_hit() && self.notify.warp.as_ref().is_none_or(|warp| warp.warps_translation)
    }
}

pub(crate) struct Move {
    pub name: String,
    pub table: Json,
    /// In seconds as the montage plays.
    pub span: Span,
    pub hit: Option<f64>,
    pub closes_in: bool,
}

fn warp_kind(warp: &Warp) -> Option<WindowType> {
    match &warp.modifier {
        _ if !warp.warps_translation => warp.warps_rotation.then_some(WindowType::Approach),
        class if class.contains("GapCloser") => Some(WindowType::GapCloserWarp),
        class if class.contains(PLUGIN) => Some(WindowType::SkewWarp),
        _ => Some(WindowType::EngineSkewWarp),
    }
}

impl Asset {
    fn is_named(&self, any: &[&str]) -> bool {
        words(&self.key).iter().any(|word| any.contains(&&**word))
    }

    pub(super) fn is_traversal(&self) -> bool {
        let mut warps = self.played_notifies().into_iter().flat_map(|notify| &notify.warp);
        self.is_named(TRAVERSALS) && !self.is_named(ATTACKS)
            || warps.any(|warp| WarpTarget::from_key(&warp.target).is_some())
    }

    /// A time of its own as it plays, to the microsecond.
    pub(crate) fn played(&self, time: f64) -> f64 {
        round_time(time / self.rate_scale.unwrap_or(1.0))
    }

    /// Each section, up to the end of those that it runs on into. A clip is one, with no name.
    pub(super) fn sections(&self) -> Vec<(&str, Span)> {
        let length = self.length.unwrap_or_default();
        let sections = self.montage.as_ref().map_or(&[][..], |montage| &montage.sections);
        let (mut all, mut end) = (Vec::<(&str, Span)>::new(), length);
        for (index, section) in sections.iter().enumerate().rev() {
            let after = sections.get(index + 1);
            if let Some(after) = after.filter(|it| section.next.as_ref() != Some(&it.name)) {
                end = after.start.min(length);
            }
            if section.start >= 0.0 && end - section.start > 1e-4 {
                all.retain(|(name, _)| *name != section.name);
                all.insert(0, (&section.name, Span { start: section.start, end }));
            }
        }
        if all.is_empty() { vec![("", Span { start: 0.0, end: length })] } else { all }
    }
}

impl Assets {
    pub(super) fn windows<'a>(&self, asset: &'a Asset) -> Vec<Window<'a>> {
        let (notifies, length) = (asset.played_notifies(), asset.length.unwrap_or_default());
        let roles: Vec<_> = notifies.iter().map(|notify| self.role(&notify.name)).collect();
        let each = notifies.iter().enumerate().filter_map(|(index, &notify)| {
            let is_of_hit = |at: &usize| matches!(roles[*at], Role::Hit | Role::HitEnd);
            let next = |role| {
                let next = (index + 1..roles.len()).find(is_of_hit);
                next.filter(|&at| roles[at] == role).map(|at| notifies[at].time)
            };
            let (start, end) = (notify.time.max(0.0), notify.duration.map(|it| notify.time + it));
            let (kind, end) = match (&notify.warp, roles[index]) {
                (Some(warp), _) => (warp_kind(warp)?, end?),
                (None, Role::Hit) => {
                    let end = end.or_else(|| next(Role::HitEnd));
                    (WindowType::MeleeTrace, end.unwrap_or(start + INSTANT))
                }
                (None, Role::Approach) if notify.name.contains("OrMove") => {
                    (WindowType::ApproachOrMove, end?)
                }
                (None, Role::Approach) => (WindowType::Approach, end.or_else(|| next(Role::Hit))?),
                (None, Role::HitEnd | Role::None) => return None,
            };
            let span = Span { start, end: end.min(length) };
            (asset.played(span.seconds()) > 1e-5).then_some(Window { notify, kind, span })
        });
        each.collect()
    }

    /// Whether the model can play it.
    pub(crate) fn is_playable(asset: &Asset) -> bool {
        asset.length.is_some_and(|length| (1e-3..=TIME.max).contains(&asset.played(length)))
    }

    /// The attacks that it holds: one for its start, and one for each later section that hits.
    pub(crate) fn moves(&self, asset: &Asset) -> Vec<Move> {
        let (windows, sections) = (self.windows(asset), asset.sections());
        let is_attack = windows.iter().any(Window::is_hit) || asset.is_named(ATTACKS);
        if !is_attack || asset.is_traversal() || !Self::is_playable(asset) {
            return Vec::new();
        }
        let each = sections.iter().enumerate().filter_map(|(index, &(section, span))| {
            let own = || windows.iter().filter(|window| span.contains(window.span.start));
            let hit = own().find(|window| window.is_hit()).map(|it| asset.played(it.span.start));
            let (name, table) = match index {
                0 => (asset.key.clone(), json!({"montage": asset.key})),
                _ if hit.is_none() => return None,
                _ => (
                    format!("{}_{section}", asset.key),
                    json!({"montage": asset.key, "section": section}),
                ),
            };
            let span = Span { start: asset.played(span.start), end: asset.played(span.end) };
            Some(Move { name, table, span, hit, closes_in: own().any(Window::closes_in) })
        });
        each.collect()
    }

    pub(crate) fn montage_table(&self, asset: &Asset) -> Json {
        let span = |it: Span| json!({"start": asset.played(it.start), "end": asset.played(it.end)});
        let sections = asset.sections().into_iter().filter(|(name, _)| !name.is_empty());
        let sections = sections.map(|(name, own)| {
            let mut table = span(own);
            table["name"] = name.into();
            table
        });
        let is_traversal = asset.is_traversal();
        let windows = self.windows(asset).into_iter().map(|window| {
            let mut table = span(window.span);
            table["kind"] = window.kind.key().into();
            match &window.notify.warp {
                Some(_) if !window.closes_in() => table["mode"] = "face_only".into(),
                // A game's code gives the engine's own warp its target, under whatever name.
                Some(warp) if is_traversal || window.kind != WindowType::EngineSkewWarp => {
                    table["warp_target_name"] = warp.target.as_str().into();
                }
                _ => {}
            }
            if let Some(warp) =
                window.notify.warp.as_ref().filter(|_| window.kind == WindowType::EngineSkewWarp)
            {
                // Left unset, it is on in an attack and off in a traversal.
                if warp.ignores_z == is_traversal {
                    table["ignore_z_axis"] = warp.ignores_z.into();
                }
                if let Some((_, Ok(point))) =
                    asset.warp_points.iter().find(|(it, _)| it == window.notify)
                {
                    table["warp_point"] = json!(point);
                }
            }
            table
        });
        let length = asset.played(asset.length.unwrap_or_default());
        let keys = asset.root_motion.iter().filter(|key| key.at <= length);
        let keys = keys.map(|key| json!({"at": key.at, "offset": key.offset, "yaw": key.yaw}));
        let mut table = json!({"length": length});
        if let Some(rate) = asset.rate_scale {
            table["rate_scale"] = rate.into();
        }
        let blends_out =
            |it: &&Notify| it.name.replace([' ', '_'], "").to_lowercase().contains("blendout");
        if let Some(notify) =
            asset.played_notifies().into_iter().find(blends_out).filter(|_| is_traversal)
        {
            table["blend_out_notify"] = asset.played(notify.time).clamp(0.0, length).into();
        }
        let lists: [(_, Vec<_>); 3] = [
            ("section", sections.collect()),
            ("window", windows.collect()),
            ("root_motion", keys.collect()),
        ];
        for (key, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            table[key] = list.into();
        }
        table
    }

    /// Unreal plays a sequence through a montage, so one has a table only where no montage has.
    pub(crate) fn animations(&self) -> impl Iterator<Item = &Asset> {
        let has_montages = self.all.iter().any(|asset| asset.kind == AssetKind::Montage);
        self.all.iter().filter(move |asset| {
            let is_sequence =
                asset.kind == AssetKind::Clip && super::extension(&asset.file) == "uasset";
            Self::is_playable(asset) && !(is_sequence && has_montages)
        })
    }

    /// The montages and moves, as the text of a parameter file.
    pub fn parameters(&self) -> Result<String> {
        toml::to_string(&self.tables()).map_err(|cause| Error::new("the assets", cause))
    }

    /// Only the modelled plugin stops short of a target, so a game with none of its windows does not.
    pub(crate) fn styles(&self) -> Json {
        let is_plugins = |notify: &Notify| {
            let classes = notify.class.iter().chain(notify.warp.as_ref().map(|it| &it.modifier));
            classes.into_iter().any(|class| class.contains(PLUGIN))
        };
        match self.all.iter().flat_map(|asset| &asset.notifies).any(is_plugins) {
            true => json!({}),
            false => json!({"default": {"keep_distance": false, "stop_distance": 0}}),
        }
    }

    pub(crate) fn tables(&self) -> Json {
        let montages = self.animations().map(|it| (it.key.clone(), self.montage_table(it)));
        let moves = self.animations().flat_map(|asset| self.moves(asset));
        let moves: Map<_, _> = moves.map(|it| (it.name, it.table)).collect();
        json!({"style": self.styles(), "move": moves, "montage": montages.collect::<Map<_, _>>()})
    }
}
