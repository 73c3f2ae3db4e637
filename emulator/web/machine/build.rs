//! Gives the module as much stack as the translators have natively. The linker's default is an eighth of that.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=-zstack-size={}", 8 << 20);
    }
}
