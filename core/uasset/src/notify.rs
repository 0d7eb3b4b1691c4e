//! The notifies of montages and sequences, with their Motion Warping windows.

use crate::error::{Error, Result};
use crate::package::{Export, Package};
use crate::property::Properties;

#[derive(Clone, Debug, PartialEq)]
pub struct Notify {
    /// What the editor shows.
    pub name: String,
    /// The class of its object, with `_C` for a Blueprint. A notify that is only a name has none.
    pub class: Option<String>,
    /// From the asset's start, without the tiny offset that keeps it inside a section.
    pub time: f64,
    /// `Some` for a notify state.
    pub duration: Option<f64>,
    pub warp: Option<Warp>,
}

/// The options of a Motion Warping window, with the engine's defaults filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Warp {
    /// The modifier's class, such as `RootMotionModifier_SkewWarp`.
    pub modifier: String,
    /// The text `None`, as in the editor, if no name is set.
    pub target: String,
    pub warps_translation: bool,
    pub ignores_z: bool,
    pub warps_rotation: bool,
    /// Whether it turns to face the target, and not to match the target's rotation.
    pub faces_target: bool,
    pub to_feet: bool,
    /// What is brought to the target in place of the root: a bone's name, or `static`.
    pub warp_point: Option<String>,
    /// Where a static one is, in the space of the root's track. None if that cannot be read.
    pub static_point: Option<[f64; 3]>,
}

/// An animation's notifies, in order of time.
pub(crate) fn read_all(animation: &Properties) -> Result<Vec<Notify>> {
    let mut notifies = animation.structs("Notifies", notify)?;
    notifies.sort_by(|a, b| a.time.total_cmp(&b.time));
    Ok(notifies)
}

/// The time of something that may be tied to a segment. Early versions of Unreal 4 have a plain
/// number, `old_name`, which counts if it is not zero.
pub(crate) fn linked_time(link: &Properties, old_name: &str) -> Result<f64> {
    let number = |name| Ok::<_, Error>(link.number(name)?.unwrap_or(0.0));
    let (old, value) = (number(old_name)?, number("LinkValue")?);
    // The value is in terms of the cached method, until the editor converts it.
    let time = match link.variant("CachedLinkMethod")?.or(link.variant("LinkMethod")?) {
        _ if old != 0.0 => old,
        Some("Relative") => number("SegmentBeginTime")? + value,
        Some("Proportional") => number("SegmentBeginTime")? + value * number("SegmentLength")?,
        _ => value,
    };
    finite(time)
}

/// Finite numbers can still overflow when they are combined.
fn finite(time: f64) -> Result<f64> {
    if time.is_finite() { Ok(time) } else { Err(Error::damaged("a time is not finite")) }
}

fn notify(event: &Properties) -> Result<Notify> {
    let package = event.package;
    let time = linked_time(event, "DisplayTime")?;
    let state = event.export("NotifyStateClass")?;
    let mut name = event.name("NotifyName")?;
    let (mut class, mut window) = (None, None);
    if let Some(export) = state.or(event.export("Notify")?) {
        let object = Properties::of(package, export)?;
        class = package.name_of(export.class).map(|name| package.text(name)).transpose()?;
        if package.class(export).starts_with("AnimNotify_PlayMontageNotify") {
            name = object.name("NotifyName")?.or(name);
        }
        window = warp(&object, export)?;
    }
    let mut name = name.or_else(|| class.clone()).unwrap_or_else(|| "None".to_owned());
    // A stored name that was made from a Blueprint's class ends as the class does.
    if name.ends_with("_C") && class.as_ref().is_some_and(|class| class.ends_with("_C")) {
        name.truncate(name.len() - "_C".len());
    }
    let duration = state.map(|_| duration(event, time)).transpose()?;
    Ok(Notify { name, class, time, duration, warp: window })
}

/// On loading, the engine moves a state's end to match its duration, unless that is zero.
fn duration(event: &Properties, start: f64) -> Result<f64> {
    let duration = match event.number("Duration")? {
        Some(duration) if duration != 0.0 => duration,
        _ => linked_time(&event.fields("EndLink")?, "DisplayTime")? - start,
    };
    finite(duration.max(0.0))
}

fn warp(state: &Properties, export: &Export) -> Result<Option<Warp>> {
    let package = state.package;
    let modifier = match state.get("RootMotionModifier") {
        Some(_) => state.export("RootMotionModifier")?,
        // A modifier that the class makes for itself may be saved without the reference to it.
        None => package.child(export, |e| package.class(e).starts_with("RootMotionModifier"))?,
    };
    modifier.map(|modifier| options(package, modifier)).transpose()
}

fn options(package: &Package, export: &Export) -> Result<Warp> {
    let modifier = Properties::of(package, export)?;
    let class = package.class(export);
    package.spend(class.len())?;
    // The engine's one modifier that has no target, and none of these options.
    let warps = class != "RootMotionModifier_Scale";
    Ok(Warp {
        modifier: class.to_owned(),
        target: modifier.name("WarpTargetName")?.unwrap_or_else(|| "None".to_owned()),
        warps_translation: modifier.flag("bWarpTranslation").unwrap_or(warps),
        ignores_z: modifier.flag("bIgnoreZAxis").unwrap_or(true),
        warps_rotation: modifier.flag("bWarpRotation").unwrap_or(warps),
        faces_target: modifier.variant("RotationType")? == Some("Facing"),
        to_feet: modifier.flag("bWarpToFeetLocation").unwrap_or(true),
        warp_point: match modifier.variant("WarpPointAnimProvider")? {
            Some("Static") => Some("static".to_owned()),
            Some("Bone") => modifier.name("WarpPointAnimBoneName")?,
            _ => None,
        },
        static_point: modifier
            .fields("WarpPointAnimTransform")
            .and_then(|it| it.decode("Translation", |value| value.reals(value.left() / 3)))
            .map(Option::unwrap_or_default)
            .ok(),
    })
}
