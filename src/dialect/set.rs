//! Groups of dialects, for saying which ones have a function.

use super::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialects(u8);

impl Dialects {
    pub const LEGACY: Self = Self::of(&[Dialect::V0_7, Dialect::V0_11]);
    pub const V0_7: Self = Self::of(&[Dialect::V0_7]);
    pub const V0_11: Self = Self::of(&[Dialect::V0_11]);
    /// 0.12 and all after it.
    pub const TYPED: Self = Self::of(&[Dialect::V0_12, Dialect::V1, Dialect::OpenTofu]);
    /// 1.x and OpenTofu.
    pub const CURRENT: Self = Self::of(&[Dialect::V1, Dialect::OpenTofu]);

    pub const fn of(dialects: &[Dialect]) -> Self {
        match dialects {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u8 | Self::of(rest).0),
        }
    }

    pub const fn contains(self, dialect: Dialect) -> bool {
        self.0 & 1 << dialect as u8 != 0
    }
}
