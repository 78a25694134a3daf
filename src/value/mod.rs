//! Types, values and what operators do to them.
mod number;
pub use number::Number;
/// A value.
#[derive(Clone, Debug)]
pub struct Value(u64, u64, u64);
impl Value {
    /// Null.
    pub const NULL: Self = Self(0, 0, 0);
}
impl From<&str> for Value {
    fn from(_: &str) -> Self {
        Self::NULL
    }
}
impl From<String> for Value {
    fn from(_: String) -> Self {
        Self::NULL
    }
}
impl From<bool> for Value {
    fn from(_: bool) -> Self {
        Self::NULL
    }
}
impl From<i64> for Value {
    fn from(_: i64) -> Self {
        Self::NULL
    }
}
impl From<Number> for Value {
    fn from(_: Number) -> Self {
        Self::NULL
    }
}
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOperator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOperator {
    Not,
    Negate,
}
