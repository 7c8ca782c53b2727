fn main() {
    // The starter and the example games are built in, and a new file in one must be noticed too.
    println!("cargo::rerun-if-changed=starter");
    println!("cargo::rerun-if-changed=games");
}
