fn main() {
    // The starter project is built in, and a new file in it must be noticed too.
    println!("cargo::rerun-if-changed=starter");
}
