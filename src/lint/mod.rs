//! The lint layer.
