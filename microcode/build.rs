//! Rebuilds the crate when the embedded firmware changes, which `include_dir!` cannot tell Cargo by itself.

fn main() {
    println!("cargo::rerun-if-changed=firmware");
}
