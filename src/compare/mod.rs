//! The compare layer.
