//! The plan layer.
