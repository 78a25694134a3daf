//! The host layer.
