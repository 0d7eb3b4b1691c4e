//! Writes small synthetic assets, laid out as Unreal 5.1 saves them. Times and lengths are stored
//! as `f32` wherever the engine does so.

#![allow(dead_code, reason = "each test that includes the writer uses a part of it")]

/// Where the file's version is, for tests that change it.
pub(crate) const VERSION_BYTE: usize = 16;
/// Where the package's flags are.
pub(crate) const FLAGS_BYTE: usize = 41;

#[derive(Clone, Debug, Default)]
pub(crate) struct MontageSpec<'a> {
    pub(crate) length: f64,
    /// `None` leaves it to the class's default.
    pub(crate) blend_out: Option<f64>,
    /// Name, start and the next section.
    pub(crate) sections: &'a [(&'a str, f64, Option<&'a str>)],
    /// The package's path of the sequence that plays from 0 to `length`. Empty for no segment.
    pub(crate) sequence: &'a str,
    /// Name and time.
    pub(crate) notifies: &'a [(&'a str, f64)],
    /// Name, start and duration.
    pub(crate) states: &'a [(&'a str, f64, f64)],
    /// Motion Warping windows: target, start and duration.
    pub(crate) warps: &'a [(&'a str, f64, f64)],
    /// Options that are set on every window, such as `("bWarpTranslation", false)`.
    pub(crate) warp_flags: &'a [(&'a str, bool)],
    pub(crate) warp_bone: Option<&'a str>,
    /// `Relative` or `Proportional` ties the notifies' times to a segment. Absolute if `None`.
    pub(crate) link_method: Option<&'a str>,
}

pub(crate) fn montage(spec: &MontageSpec) -> Vec<u8> {
    let mut w = Writer::default();
    let montage = w.export("AnimMontage", 0, "Montage");
    let mut events = Vec::new();
    for &(name, time) in spec.notifies {
        events.push([w.name_tag("NotifyName", name), w.link(spec.link_method, time)].concat());
    }
    for &(name, start, duration) in spec.states {
        let state = w.export(&format!("{name}_C"), montage, name);
        events.push(w.state_event(name, state, spec.link_method, start, duration));
    }
    for &(target, start, duration) in spec.warps {
        let state = w.export("AnimNotifyState_MotionWarping", montage, "Window");
        let modifier = w.export("RootMotionModifier_SkewWarp", state, "Modifier");
        let mut options = w.name_tag("WarpTargetName", target);
        for &(name, value) in spec.warp_flags {
            options.extend(w.flag(name, value));
        }
        if let Some(bone) = spec.warp_bone {
            options.extend(w.name_tag("WarpPointAnimProvider", "EWarpPointAnimProvider::Bone"));
            options.extend(w.name_tag("WarpPointAnimBoneName", bone));
        }
        w.fill(modifier, &options, &[]);
        let reference = w.object("RootMotionModifier", modifier);
        w.fill(state, &reference, &[]);
        events.push(w.state_event("MotionWarping", state, spec.link_method, start, duration));
    }
    let sections = spec.sections.iter().map(|&(name, start, next)| {
        let next = w.name_tag("NextSectionName", next.unwrap_or("None"));
        [w.name_tag("SectionName", name), next, w.link(None, start)].concat()
    });
    let sections: Vec<_> = sections.collect();
    let mut segments = Vec::new();
    if !spec.sequence.is_empty() {
        let sequence = w.asset("AnimSequence", spec.sequence);
        let reference = w.object("AnimReference", sequence);
        segments.push([reference, w.float("AnimEndTime", spec.length)].concat());
    }
    let segments = w.structs("AnimSegments", "AnimSegment", &segments);
    let slot = w.fields("AnimTrack", "AnimTrack", &segments);
    let skeleton = w.asset("Skeleton", "/Game/Body");
    let mut tags = [
        w.object("Skeleton", skeleton),
        w.structs("CompositeSections", "CompositeSection", &sections),
        w.structs("SlotAnimTracks", "SlotAnimationTrack", &[slot]),
        w.structs("Notifies", "AnimNotifyEvent", &events),
        w.float("SequenceLength", spec.length),
    ]
    .concat();
    if let Some(time) = spec.blend_out {
        let time = w.float("BlendTime", time);
        tags.extend(w.fields("BlendOut", "AlphaBlend", &time));
    }
    w.fill(montage, &tags, &[]);
    w.finish()
}

/// A sequence with root motion on. Each bone has translations at even times, and does not turn.
pub(crate) fn sequence(length: f64, skeleton: &str, tracks: &[(&str, &[[f64; 3]])]) -> Vec<u8> {
    let mut w = Writer::default();
    let sequence = w.export("AnimSequence", 0, "Sequence");
    let model = w.export("AnimDataModel", sequence, "AnimDataModel");
    let tracks = tracks.iter().zip(0..).map(|(&(bone, keys), index)| {
        let translations = [ints(&[12, keys.len() as i32]), floats(keys.as_flattened())].concat();
        let lists = [translations, ints(&[16, 1]), floats(&[0.0, 0.0, 0.0, 1.0]), ints(&[12, 0])];
        [
            w.native("InternalTrackData", "RawAnimSequenceTrack", &lists.concat()),
            w.tag("BoneTreeIndex", "IntProperty", &[], &ints(&[index])),
            w.name_tag("Name", bone),
        ]
        .concat()
    });
    let tracks: Vec<_> = tracks.collect();
    let tracks = w.structs("BoneAnimationTracks", "BoneAnimationTrack", &tracks);
    w.fill(model, &tracks, &[]);
    let skeleton = w.asset("Skeleton", skeleton);
    let tags = [
        w.flag("bEnableRootMotion", true),
        w.float("SequenceLength", length),
        w.object("DataModel", model),
        w.object("Skeleton", skeleton),
    ];
    w.fill(sequence, &tags.concat(), &[]);
    w.finish()
}

/// Each bone has a name, a parent and its offset from that parent.
pub(crate) fn skeleton(bones: &[(&str, Option<usize>, [f64; 3])]) -> Vec<u8> {
    let mut w = Writer::default();
    let skeleton = w.export("Skeleton", 0, "Skeleton");
    let count = ints(&[bones.len() as i32]);
    let mut tail = count.clone();
    for &(name, parent, _) in bones {
        let parent = parent.map_or(-1, |parent| parent as i32);
        tail.extend([w.name(name), ints(&[parent]), string(name)].concat());
    }
    tail.extend(count);
    for &(_, _, [x, y, z]) in bones {
        tail.extend(doubles(&[0.0, 0.0, 0.0, 1.0, x, y, z, 1.0, 1.0, 1.0]));
    }
    w.fill(skeleton, &[], &tail);
    w.finish()
}

/// A Blueprint of the engine's Character. `movement` may have `RotationRate.Yaw`.
pub(crate) fn character(
    radius: Option<f64>,
    half_height: Option<f64>,
    movement: &[(&str, f64)],
) -> Vec<u8> {
    let mut w = Writer::default();
    w.export("Blueprint", 0, "Hero");
    let class = w.export("BlueprintGeneratedClass", 0, "Hero_C");
    w.row(class).parent_class = w.class("Character");
    let owner = w.export("Object", 0, "Default__Hero_C");
    w.row(owner).class = class;
    let capsule = w.export("CapsuleComponent", owner, "CollisionCylinder");
    let sizes = [("CapsuleRadius", radius), ("CapsuleHalfHeight", half_height)];
    let sizes = sizes.iter().filter_map(|&(name, size)| Some(w.float(name, size?)));
    let sizes: Vec<_> = sizes.flatten().collect();
    w.fill(capsule, &sizes, &[]);
    let component = w.export("CharacterMovementComponent", owner, "CharMoveComp");
    let values = movement.iter().flat_map(|&(name, value)| match name {
        "RotationRate.Yaw" => w.native("RotationRate", "Rotator", &doubles(&[0.0, value, 0.0])),
        _ => w.float(name, value),
    });
    let values: Vec<_> = values.collect();
    w.fill(component, &values, &[]);
    w.finish()
}

/// An asset that has nothing to do with movement.
pub(crate) fn other() -> Vec<u8> {
    let mut w = Writer::default();
    w.export("Texture2D", 0, "Texture");
    w.finish()
}

fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn floats(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as f32).to_le_bytes()).collect()
}

fn doubles(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    if text.is_ascii() {
        return [&ints(&[text.len() as i32 + 1]), text.as_bytes(), &[0]].concat();
    }
    let units: Vec<_> = text.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect();
    [ints(&[-(units.len() as i32) / 2]), units].concat()
}

struct Export {
    class: i32,
    parent_class: i32,
    outer: i32,
    name: Vec<u8>,
    data: Vec<u8>,
}

#[derive(Default)]
struct Writer {
    names: Vec<String>,
    imports: Vec<Vec<u8>>,
    exports: Vec<Export>,
}

impl Writer {
    fn name(&mut self, name: &str) -> Vec<u8> {
        let index = self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        });
        ints(&[index as i32, 0])
    }

    fn import(&mut self, class: &str, outer: i32, name: &str) -> i32 {
        let class = [self.name("/Script/CoreUObject"), self.name(class)].concat();
        let row = [class, ints(&[outer]), self.name(name), self.name("None"), ints(&[0])];
        self.imports.push(row.concat());
        -(self.imports.len() as i32)
    }

    fn class(&mut self, name: &str) -> i32 {
        let package = self.import("Package", 0, "/Script/Engine");
        self.import("Class", package, name)
    }

    fn asset(&mut self, class: &str, path: &str) -> i32 {
        let package = self.import("Package", 0, path);
        self.import(class, package, path.rsplit('/').next().unwrap_or(path))
    }

    /// Adds an object with no properties, and gives the reference to it.
    fn export(&mut self, class: &str, outer: i32, name: &str) -> i32 {
        let (class, name) = (self.class(class), self.name(name));
        self.exports.push(Export { class, parent_class: 0, outer, name, data: Vec::new() });
        let export = self.exports.len() as i32;
        self.fill(export, &[], &[]);
        export
    }

    fn row(&mut self, export: i32) -> &mut Export {
        &mut self.exports[export as usize - 1]
    }

    fn fill(&mut self, export: i32, tags: &[u8], tail: &[u8]) {
        self.row(export).data = [tags, &self.name("None"), &ints(&[0]), tail].concat();
    }

    /// `extra` is what the type adds to its tag.
    fn tag(&mut self, name: &str, kind: &str, extra: &[u8], value: &[u8]) -> Vec<u8> {
        let head = [self.name(name), self.name(kind), ints(&[value.len() as i32, 0])].concat();
        [&head, extra, &[0], value].concat()
    }

    fn float(&mut self, name: &str, value: f64) -> Vec<u8> {
        self.tag(name, "FloatProperty", &[], &floats(&[value]))
    }

    fn flag(&mut self, name: &str, value: bool) -> Vec<u8> {
        self.tag(name, "BoolProperty", &[value.into()], &[])
    }

    fn object(&mut self, name: &str, reference: i32) -> Vec<u8> {
        self.tag(name, "ObjectProperty", &[], &ints(&[reference]))
    }

    fn name_tag(&mut self, name: &str, value: &str) -> Vec<u8> {
        let value = self.name(value);
        self.tag(name, "NameProperty", &[], &value)
    }

    /// A struct that has its own layout.
    fn native(&mut self, name: &str, kind: &str, value: &[u8]) -> Vec<u8> {
        let extra = [self.name(kind), vec![0; 16]].concat();
        self.tag(name, "StructProperty", &extra, value)
    }

    fn fields(&mut self, name: &str, kind: &str, tags: &[u8]) -> Vec<u8> {
        let value = [tags, &self.name("None")].concat();
        self.native(name, kind, &value)
    }

    fn structs(&mut self, name: &str, kind: &str, items: &[Vec<u8>]) -> Vec<u8> {
        let end = self.name("None");
        let bytes: Vec<_> = items.iter().flat_map(|tags| [&tags[..], &end].concat()).collect();
        let value = [ints(&[items.len() as i32]), self.native(name, kind, &bytes)].concat();
        let inner = self.name("StructProperty");
        self.tag(name, "ArrayProperty", &inner, &value)
    }

    /// A time, tied to a segment that starts at 0.125 s and lasts 2 s.
    fn link(&mut self, method: Option<&str>, time: f64) -> Vec<u8> {
        let (begin, length) = (0.125, 2.0);
        let value = match method {
            Some("Relative") => time - begin,
            Some("Proportional") => (time - begin) / length,
            _ => time,
        };
        let kind = self.name("EAnimLinkMethod");
        let method = self.name(&format!("EAnimLinkMethod::{}", method.unwrap_or("Absolute")));
        [
            self.tag("LinkMethod", "ByteProperty", &kind, &method),
            self.tag("CachedLinkMethod", "ByteProperty", &kind, &method),
            self.float("SegmentBeginTime", begin),
            self.float("SegmentLength", length),
            self.float("LinkValue", value),
        ]
        .concat()
    }

    fn state_event(
        &mut self,
        name: &str,
        state: i32,
        method: Option<&str>,
        start: f64,
        duration: f64,
    ) -> Vec<u8> {
        let end = self.link(method, start + duration);
        [
            self.name_tag("NotifyName", name),
            self.object("NotifyStateClass", state),
            self.float("Duration", duration),
            self.fields("EndLink", "AnimLinkableElement", &end),
            self.link(method, start),
        ]
        .concat()
    }

    /// The summary as far as the table of imports, given the tables' offsets and the header's size.
    fn summary(&self, [names, imports, exports, size]: [usize; 4]) -> Vec<u8> {
        let table = |count: usize, offset: usize| ints(&[count as i32, offset as i32]);
        [
            vec![0xC1, 0x83, 0x2A, 0x9E],
            ints(&[-8, 864, 522, 1008, 0, 0, size as i32]),
            string("None"),
            ints(&[0]), // Flags
            table(self.names.len(), names),
            table(0, 0), // Soft paths
            string(""),  // The localization ID
            table(0, 0), // Gathered text
            table(self.exports.len(), exports),
            table(self.imports.len(), imports),
        ]
        .concat()
    }

    fn finish(self) -> Vec<u8> {
        const EXPORT_ROW: usize = 96;
        let names: Vec<_> =
            self.names.iter().flat_map(|name| [string(name), ints(&[0])].concat()).collect();
        let imports = self.imports.concat();
        let names_at = self.summary([0; 4]).len();
        let imports_at = names_at + names.len();
        let exports_at = imports_at + imports.len();
        let mut at = exports_at + EXPORT_ROW * self.exports.len();
        let summary = self.summary([names_at, imports_at, exports_at, at]);
        let mut file = [summary, names, imports].concat();
        for export in &self.exports {
            let end = file.len() + EXPORT_ROW;
            file.extend(ints(&[export.class, export.parent_class, 0, export.outer]));
            file.extend(&export.name);
            file.extend(ints(&[0, export.data.len() as i32, 0, at as i32, 0]));
            file.resize(end, 0);
            at += export.data.len();
        }
        file.extend(self.exports.into_iter().flat_map(|export| export.data));
        file
    }
}
