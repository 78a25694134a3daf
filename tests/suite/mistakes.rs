//! Tests of mistakes.
