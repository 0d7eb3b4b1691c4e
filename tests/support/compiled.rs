//! The small C++ games in `tests/clients`.
#![allow(dead_code, reason = "each test target uses its own share of these")]

use std::path::{Path, PathBuf};
use std::process::Command;

/// The part of the Unreal plugin that needs no engine.
pub(crate) const UNREAL_CORE: &str = "assets/clients/unreal/Footwork/Source/Footwork/Private/Core";

/// A file of the repository.
pub(crate) fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Builds `NAME.cpp` beside the test's own program, unless that has been done since it last changed.
pub(crate) fn compile(name: &str) -> PathBuf {
    let code = source(&format!("tests/clients/{name}.cpp"));
    let program = std::env::current_exe().unwrap().with_file_name(format!("client-{name}"));
    let changed = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let headers = std::fs::read_dir(source(UNREAL_CORE)).unwrap().map(|it| it.unwrap().path());
    let inputs = headers.chain([code.clone(), source("assets/clients/footwork.hpp")]);
    if changed(&program) > inputs.filter_map(|path| changed(&path)).max() {
        return program;
    }
    // Other tests may be running the last one.
    let folder = tempfile::tempdir_in(program.parent().unwrap()).unwrap();
    let mut compiler = Command::new("c++");
    compiler.args("-std=c++17 -Wall -Wextra -Werror -fno-exceptions -fno-rtti -pthread".split(' '));
    compiler.current_dir(code.parent().unwrap()).arg(code.file_name().unwrap());
    compiler.arg("-I").arg(source(UNREAL_CORE).parent().unwrap());
    compiler.arg("-I").arg(source("assets/clients")).arg("-o").arg(folder.path().join(name));
    let built = compiler.output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    std::fs::rename(folder.path().join(name), &program).unwrap();
    program
}

/// The command that has the platformer serve replays, with a `fault` or an empty one.
pub(crate) fn platformer_command(fault: &str) -> String {
    format!("'{}' replay {fault}", platformer().display())
}

fn platformer() -> &'static Path {
    static PROGRAM: std::sync::LazyLock<PathBuf> =
        std::sync::LazyLock::new(|| compile("platformer"));
    &PROGRAM
}

/// Plays the platformer with `values` such as `gravity=18`, and returns its score.
pub(crate) fn record_platformer(trace: &Path, values: &[String]) -> String {
    let played = Command::new(platformer()).arg("record").arg(trace).args(values).output().unwrap();
    assert!(played.status.success(), "{played:?}");
    String::from_utf8(played.stdout).unwrap()
}
