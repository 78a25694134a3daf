//! IP networks, read and written as Terraform does.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::diagnostic::{Error, Result};

/// An address and how many of its leading bits name the network.
#[derive(Clone, Copy, Debug)]
pub(super) struct Network {
    pub address: u128,
    pub prefix: u32,
    /// 32 or 128.
    pub bits: u32,
}

impl Network {
    /// Reads CIDR notation, and clears the host's bits.
    pub fn parse(text: &str) -> Result<Self> {
        let parsed = text.split_once('/').and_then(|(address, digits)| {
            let host = Self::host(address)?;
            let prefix = digits
                .parse()
                .ok()
                .filter(|&prefix| prefix <= host.bits && !digits.starts_with('+'))?;
            Some(host.with_prefix(prefix).first())
        });
        parsed.ok_or_else(|| {
            Error::new("expected an address and a prefix length, such as \"10.0.0.0/16\"")
                .in_argument(0)
        })
    }

    /// Reads a lone address. Unlike most readers, Terraform takes leading zeros as decimal.
    pub fn host(text: &str) -> Option<Self> {
        let without_zeros = || {
            let parts = text.split_inclusive(['.', ':']).map(|part| {
                let zeros = part.len() - part.trim_start_matches('0').len();
                let is_zero = !part[zeros..].starts_with(|c: char| c.is_ascii_hexdigit());
                &part[zeros.saturating_sub(is_zero.into())..]
            });
            parts.collect::<String>().parse()
        };
        Some(match text.parse().or_else(|_| without_zeros()).ok()? {
            IpAddr::V4(address) => Self { address: address.to_bits().into(), prefix: 32, bits: 32 },
            IpAddr::V6(address) => Self { address: address.to_bits(), prefix: 128, bits: 128 },
        })
    }

    pub fn with_prefix(self, prefix: u32) -> Self {
        Self { prefix, ..self }
    }

    pub fn with_address(self, address: u128) -> Self {
        Self { address: address & low_bits(self.bits), ..self }
    }

    /// The highest host number.
    pub fn host_mask(self) -> u128 {
        low_bits(self.bits - self.prefix)
    }

    pub fn first(self) -> Self {
        self.with_address(self.address & !self.host_mask())
    }

    pub fn last_address(self) -> u128 {
        self.address | self.host_mask()
    }

    /// As IPv4, if it is an IPv4 address written as IPv6.
    pub fn unmapped(self) -> Self {
        match Ipv6Addr::from_bits(self.address).to_ipv4_mapped() {
            Some(address) => Self {
                address: address.to_bits().into(),
                prefix: self.prefix.saturating_sub(96),
                bits: 32,
            },
            None => self,
        }
    }

    pub fn ip(self) -> IpAddr {
        match self.unmapped() {
            Self { address, bits: 32, .. } => Ipv4Addr::from_bits(address as u32).into(),
            Self { address, .. } => Ipv6Addr::from_bits(address).into(),
        }
    }
}

pub(super) fn low_bits(count: u32) -> u128 {
    u128::MAX.unbounded_shr(128 - count)
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.ip(), self.unmapped().prefix)
    }
}
