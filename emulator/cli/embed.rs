//! The lessons are embedded in the binary, which cargo would not otherwise notice.

fn main() {
    println!("cargo::rerun-if-changed=docs/lessons");
    println!("cargo::rerun-if-changed=docs/operator-template");
    println!("cargo::rerun-if-changed=docs/lab-template");
}
