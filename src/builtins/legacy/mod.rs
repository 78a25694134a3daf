//! The builtins/legacy layer.
