//! Reads IP addresses and the problems' queries for Python, by the same rules as the programs.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::request::spelled;
use crate::batch::Problem;
use crate::batch::query_format::{Answerer, Query};
use crate::sources::key_range;
use crate::text::key::{self, Radix};

/// Parses an IP address. One of IPv4 is given in its IPv4-mapped form, `::ffff:a.b.c.d`.
#[inline]
pub fn address_of(text: &[u8]) -> Option<Ipv6Addr> {
    let text: &[u8] = text.trim_ascii();
    match key::ipv6(text) {
        Some(address) => Some(address.into()),
        None => Some(std::str::from_utf8(text).ok()?.parse::<Ipv4Addr>().ok()?.to_ipv6_mapped()),
    }
}

/// The first and the last address of a CIDR block, a range or a single address. `None` if the text
/// does not start as an address does.
pub fn addresses_of(text: &[u8]) -> Option<Result<[Ipv6Addr; 2], String>> {
    let text: &[u8] = text.trim_ascii();
    let mapped = |key: &i128| Ipv4Addr::from(*key as u32).to_ipv6_mapped();
    let ends = match key_range::of_ipv6(text, None) {
        Some(ends) => ends.map(|ends| ends.map(Ipv6Addr::from)),
        None if key::starts_as_address(text) => key_range::parse(text, None, Radix::DECIMAL)
            .map(|keys| [keys.start(), keys.end()].map(mapped)),
        None => return None,
    };
    Some(ends.map_err(|fault| fault.message.spelled(spelled)))
}

/// Checks a query's numbers. The error says which of them the problem does not take, and why.
pub fn check_query(problem: Problem, numbers: &[String]) -> Result<(), String> {
    let (format, mut query) = (problem.format(), Query::default());
    let mut each = numbers.iter().take(format.fields.len()).enumerate();
    each.try_for_each(|(at, number)| {
        format.parse(at, number.as_bytes(), Radix::DECIMAL, &mut query)
    })
    .map_err(|fault| fault.message.spelled(spelled))
}
