//! Functions that divide IP networks.

mod address;

use num_traits::ToPrimitive;

use super::catalogue::{Row, row};
use crate::diagnostic::{Error, Result};
use crate::dialect::{Dialect, Dialects};
use crate::function::{Call, Function, Rest};
use crate::value::Number;
use address::{Network, low_bits};

pub(super) const ROWS: &[Row] = &[
    row("cidrcontains(network, address_or_network)", Dialects::of(&[Dialect::OpenTofu]), || {
        Function::new(cidrcontains).nullable()
    })
    .doc(
        "Whether an address, or all of another network, lies in the network.",
        r#"cidrcontains("10.0.0.0/16", "10.0.3.4")"#,
    ),
    row("cidrhost(network, number)", Dialects::TYPED, || Function::new(cidrhost)).doc(
        "The address of a numbered host. A negative number counts from the end.",
        r#"cidrhost("10.0.0.0/16", 258)"#,
    ),
    row("cidrnetmask(network)", Dialects::TYPED, || Function::new(cidrnetmask))
        .doc("The mask of an IPv4 network, as an address.", r#"cidrnetmask("10.0.0.0/20")"#),
    row("cidrsubnet(network, bits, number)", Dialects::TYPED, || Function::new(cidrsubnet)).doc(
        "A numbered subnet whose prefix is longer by some bits.",
        r#"cidrsubnet("10.0.0.0/16", 8, 2)"#,
    ),
    row("cidrsubnets(network, bits...)", Dialects::TYPED, || Function::new(cidrsubnets)).doc(
        "Consecutive subnets, each with a prefix that is longer by some bits.",
        r#"cidrsubnets("10.0.0.0/16", 8, 4)[1]"#,
    ),
];

/// The most bits that `cidrsubnets`, and at first `cidrsubnet`, adds to a prefix.
const NARROW_BITS: i64 = 32;

/// Whether a whole number is negative, and its magnitude.
fn whole(call: &Call, number: &Number, argument: usize) -> Result<(bool, u128)> {
    let wide = || {
        number.to_bigint().filter(|_| call.profile().functions.wide_networks)?.magnitude().to_u128()
    };
    let magnitude = number.as_i64().map(|small| small.unsigned_abs().into()).or_else(wide);
    let refusal =
        || Error::new("expected a whole number that fits in the network").in_argument(argument);
    Ok((number.is_negative(), magnitude.ok_or_else(refusal)?))
}

fn lengthened(network: Network, bits: i64, argument: usize) -> Result<Network> {
    let prefix = u32::try_from(bits.saturating_add(network.prefix.into()))
        .ok()
        .filter(|&prefix| prefix <= network.bits);
    let refusal = || {
        Error::new("the address is not long enough for a prefix with these bits")
            .in_argument(argument)
    };
    prefix.map(|prefix| network.with_prefix(prefix)).ok_or_else(refusal)
}

pub(super) fn cidrhost(call: &Call, network: &str, number: &Number) -> Result<String> {
    let network = Network::parse(network)?;
    let host = match whole(call, number, 1)? {
        (true, magnitude) => network.host_mask().checked_sub(magnitude - 1),
        (false, magnitude) => Some(magnitude).filter(|&host| host <= network.host_mask()),
    };
    let host =
        host.ok_or_else(|| Error::new("the network has no host with this number").in_argument(1))?;
    Ok(network.with_address(network.address | host).ip().to_string())
}

pub(super) fn cidrnetmask(call: &Call, network: &str) -> Result<String> {
    let network = Network::parse(network)?;
    if network.unmapped().bits > 32 && !call.profile().functions.ipv6_netmasks {
        return Err(Error::new("an IPv6 network has no netmask").in_argument(0));
    }
    Ok(network.with_address(!network.host_mask()).ip().to_string())
}

pub(super) fn cidrsubnet(call: &Call, network: &str, bits: i64, number: &Number) -> Result<String> {
    let subnet = lengthened(Network::parse(network)?, bits, 1)?;
    let (negative, magnitude) = whole(call, number, 2)?;
    let is_wide = call.profile().functions.wide_networks;
    // With a shorter prefix, any number goes that stays inside the address.
    let highest = low_bits(u32::try_from(bits).unwrap_or(subnet.prefix));
    if bits > NARROW_BITS && !is_wide {
        return Err(Error::new("a prefix can grow by at most 32 bits").in_argument(1));
    } else if (negative && !is_wide) || magnitude > highest {
        return Err(Error::new("there is no subnet with this number").in_argument(2));
    }
    // Terraform merges a negative number in as two's complement, then drops the sign.
    let signed = |number: u128| if negative { number.wrapping_neg() } else { number };
    let address =
        signed(subnet.address | signed(magnitude.unbounded_shl(subnet.bits - subnet.prefix)));
    Ok(subnet.with_address(address).to_string())
}

fn cidrsubnets(network: &str, Rest(sizes): Rest<i64>) -> Result<Vec<String>> {
    let network = Network::parse(network)?;
    // Terraform steps on from the address before the network, so one at zero has no room.
    let mut taken =
        network.address.checked_sub(1).filter(|_| network.unmapped().bits == network.bits);
    let next = |(bits, argument)| {
        if !(1..=NARROW_BITS).contains(&bits) {
            return Err(Error::new("a prefix can grow by 1 to 32 bits").in_argument(argument));
        }
        let sized = lengthened(network, bits, argument)?;
        let start = taken.and_then(|taken| sized.with_address(taken).last_address().checked_add(1));
        let start = start.filter(|&start| start <= network.last_address());
        let subnet = sized.with_address(start.ok_or_else(|| {
            Error::new("the network has no room for this subnet").in_argument(argument)
        })?);
        taken = Some(subnet.last_address());
        Ok(subnet.to_string())
    };
    sizes.into_iter().zip(1..).map(next).collect()
}

fn cidrcontains(network: &str, inner: &str) -> Result<bool> {
    let network = Network::parse(network)?.unmapped();
    let inner = Network::host(inner).or_else(|| Network::parse(inner).ok()).map(Network::unmapped);
    let inner = inner.filter(|inner| inner.bits == network.bits);
    let inner = inner.ok_or_else(|| {
        Error::new("expected an address or network of the same IP version").in_argument(1)
    })?;
    Ok(network.address <= inner.address && inner.last_address() <= network.last_address())
}
