//! Gives the main thread on Windows the 8 MB of stack that it has elsewhere, in place of 1 MB.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let of_target = |part| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if of_target("OS") == "windows" {
        let flag = if of_target("ENV") == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{}", 8 << 20);
    }
}
