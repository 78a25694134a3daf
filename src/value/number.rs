//! Placeholder.
/// A number.
#[derive(Clone, Debug)]
pub struct Number(String);
impl Number {
    /// Reads a number.
    pub fn parse(text: &str) -> crate::Result<Self> {
        Ok(Self(text.into()))
    }
}
