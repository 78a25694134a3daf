//! The codec/yaml layer.
