//! An entry point.

fn main() {}
