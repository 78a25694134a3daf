//! The eval/hil layer.
