//! What the benchmarks share.

#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod process;
pub mod timing;
pub mod workloads;
