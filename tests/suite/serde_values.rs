//! Tests of serde_values.
