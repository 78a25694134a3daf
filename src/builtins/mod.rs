//! The builtins layer.
