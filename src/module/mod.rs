//! The module layer.
