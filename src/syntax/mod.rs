//! Lexers, parsers and the tree that they all build.

pub(crate) mod ast;
