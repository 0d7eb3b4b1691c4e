//! Assets made by the tests' own writer.

mod damage;
mod writer;

use std::io::Cursor;

use footwork_uasset::{Asset, Kind, Montage, Section, Segment, Warp, kind_of, read};
use writer::MontageSpec;

fn attack() -> MontageSpec<'static> {
    MontageSpec {
        length: 1.5,
        blend_out: Some(0.125),
        sections: &[("Recover", 1.0, None), ("Swing", 0.0, Some("Recover"))],
        sequence: "/Game/Anims/Swing",
        notifies: &[("Treffer_ü", 0.75)],
        states: &[("Combo", 0.5, 0.75)],
        warps: &[("Enemy", 0.25, 0.375)],
        ..MontageSpec::default()
    }
}

fn montage(spec: &MontageSpec) -> Montage {
    let Ok(Some(Asset::Montage(montage))) = read(&writer::montage(spec)) else { panic!() };
    montage
}

fn files() -> [(Option<Kind>, Vec<u8>); 5] {
    let root: &[_] = &[[0.0; 3], [0.0, 50.0, 0.0], [0.0, 150.0, 0.0]];
    let tracks = [("root", root), ("pelvis", &[[0.0, 0.0, 90.0]])];
    let bones = [("root", None, [0.0; 3]), ("pelvis", Some(0), [0.0, 0.0, 90.0])];
    let movement = [("MaxWalkSpeed", 500.0), ("RotationRate.Yaw", 540.0)];
    [
        (Some(Kind::Montage), writer::montage(&attack())),
        (Some(Kind::Sequence), writer::sequence(1.5, "/Game/Body", &tracks)),
        (Some(Kind::Skeleton), writer::skeleton(&bones)),
        (Some(Kind::Character), writer::character(Some(35.0), None, &movement)),
        (None, writer::other()),
    ]
}

fn asset(kind: Kind) -> Asset {
    let (_, file) = files().into_iter().find(|(k, _)| *k == Some(kind)).unwrap();
    read(&file).unwrap().unwrap()
}

/// The message for a file whose header is at fault, which both ways of reading must give.
fn refusal(file: &[u8]) -> String {
    let error = read(file).unwrap_err();
    assert_eq!(kind_of(&mut Cursor::new(file)), Err(error.clone()));
    error.to_string()
}

fn patched(byte: usize, value: i32) -> Vec<u8> {
    let mut file = writer::montage(&attack());
    file[byte..byte + 4].copy_from_slice(&value.to_le_bytes());
    file
}

#[test]
fn the_header_tells_the_kind() {
    for (kind, file) in files() {
        assert_eq!(kind_of(&mut Cursor::new(&file)), Ok(kind));
        assert_eq!(read(&file).unwrap().is_some(), kind.is_some());
    }
}

#[test]
fn the_kind_is_told_without_reading_the_keys() {
    let keys = vec![[0.0; 3]; 50_000];
    let mut file = Cursor::new(writer::sequence(1.0, "/Game/Body", &[("root", &keys)]));
    assert_eq!(kind_of(&mut file), Ok(Some(Kind::Sequence)));
    assert!(file.position() < 20_000);
}

#[test]
fn a_montage_is_read_in_order_of_time_with_defaults() {
    let montage = montage(&attack());
    assert_eq!((montage.length, montage.rate_scale), (1.5, 1.0));
    assert_eq!((montage.blend_in, montage.blend_out), (0.25, 0.125));
    assert_eq!((montage.blend_out_trigger, montage.auto_blend_out), (None, true));
    let swing = Section { name: "Swing".into(), start: 0.0, next: Some("Recover".into()) };
    let recover = Section { name: "Recover".into(), start: 1.0, next: None };
    assert_eq!(montage.sections, [swing, recover]);
    let sequence = Some("/Game/Anims/Swing".into());
    let segment = Segment { sequence, start: 0.0, from: 0.0, to: 1.5, rate: 1.0, loops: 1 };
    assert_eq!(montage.segments, [segment]);
    let notifies: Vec<_> =
        montage.notifies.iter().map(|n| (&*n.name, n.time, n.duration)).collect();
    let expected = [
        ("MotionWarping", 0.25, Some(0.375)),
        ("Combo", 0.5, Some(0.75)),
        ("Treffer_ü", 0.75, None),
    ];
    assert_eq!(notifies, expected);
}

#[test]
fn a_window_has_its_options() {
    let warp_flags = &[("bIgnoreZAxis", false)];
    let notifies = montage(&MontageSpec { warp_flags, ..attack() }).notifies;
    let expected = Warp {
        modifier: "RootMotionModifier_SkewWarp".into(),
        target: "Enemy".into(),
        warps_translation: true,
        ignores_z: false,
        warps_rotation: true,
        faces_target: false,
        to_feet: true,
        warp_point: None,
        static_point: Some([0.0; 3]),
    };
    assert_eq!(notifies[0].warp, Some(expected));
    assert_eq!(notifies[1].warp, None);
}

#[test]
fn times_are_absolute_whatever_the_link() {
    for method in ["Relative", "Proportional"] {
        let linked = MontageSpec { link_method: Some(method), ..attack() };
        assert_eq!(montage(&linked), montage(&attack()));
    }
}

#[test]
fn a_sequence_has_its_keys() {
    let Asset::Sequence(sequence) = asset(Kind::Sequence) else { panic!() };
    assert_eq!((sequence.length, sequence.has_root_motion), (1.5, true));
    assert_eq!(sequence.skeleton.as_deref(), Some("/Game/Body"));
    let [root, pelvis] = &sequence.tracks[..] else { panic!() };
    assert_eq!(root.keys.iter().map(|k| k.translation[1]).collect::<Vec<_>>(), [0.0, 50.0, 150.0]);
    assert_eq!((root.keys[2].rotation, root.keys[2].scale), ([0.0, 0.0, 0.0, 1.0], [1.0; 3]));
    assert_eq!((&*pelvis.bone, pelvis.keys.len()), ("pelvis", 1));
}

#[test]
fn a_skeleton_has_parents_first() {
    let Asset::Skeleton(skeleton) = asset(Kind::Skeleton) else { panic!() };
    let [root, pelvis] = &skeleton.bones[..] else { panic!() };
    assert_eq!((root.parent, pelvis.parent), (None, Some(0)));
    assert_eq!(pelvis.rest.translation, [0.0, 0.0, 90.0]);
    let looped = writer::skeleton(&[("root", None, [0.0; 3]), ("arm", Some(1), [0.0; 3])]);
    assert!(read(&looped).unwrap_err().to_string().contains("arm comes before its parent"));
}

#[test]
fn a_character_has_only_what_it_sets() {
    let Asset::Character(character) = asset(Kind::Character) else { panic!() };
    assert_eq!((character.radius, character.half_height), (Some(35.0), None));
    assert_eq!(character.parent.as_deref(), Some("/Script/Engine.Character"));
    let movement = [("MaxWalkSpeed".into(), 500.0), ("RotationRate.Yaw".into(), 540.0)];
    assert_eq!(character.movement, movement);
}

#[test]
fn each_refusal_has_its_own_message() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";
    assert!(refusal(pointer).contains("`git lfs pull`"));
    assert!(refusal(b"").contains("not an Unreal asset"));
    assert!(refusal(b"length = 1.5").contains("not an Unreal asset"));
    assert!(refusal(&patched(writer::FLAGS_BYTE, i32::MIN)).contains("cooked"));
    assert!(refusal(&patched(4, 868)).contains("too old"));
    assert!(refusal(&patched(writer::VERSION_BYTE, 1040)).contains("too new"));
    let mut unversioned = patched(writer::VERSION_BYTE, 0);
    unversioned[8..16].fill(0);
    assert!(refusal(&unversioned).contains("cooked"));
}

#[test]
fn a_file_cut_anywhere_says_so() {
    for (_, file) in files() {
        for size in 4..file.len() {
            let message = read(&file[..size]).unwrap_err().to_string();
            assert!(message.contains("cut short") && message.contains("at byte"), "{message}");
            assert!(kind_of(&mut Cursor::new(&file[..size])).is_err());
        }
    }
}

#[test]
fn a_number_that_is_not_finite_is_named() {
    let file = writer::montage(&MontageSpec { length: f64::NAN, ..MontageSpec::default() });
    let message = read(&file).unwrap_err().to_string();
    assert!(message.contains("in SequenceLength, a number is not finite"), "{message}");
    assert!(read(&writer::sequence(1.0, "/Game/B", &[("root", &[[f64::INFINITY; 3]])])).is_err());
}

#[test]
fn damage_never_panics() {
    for ((_, file), seed) in files().iter().zip(1..) {
        damage::survives(file, seed, 4000);
    }
}
