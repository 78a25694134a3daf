//! Durations such as `1h30m`.

/// The nanoseconds in `text`, if it is a duration of less than about 292 years.
pub(super) fn parse(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let in_number = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = 0i128;
    loop {
        let (amount, after) = rest.split_at(rest.find(|c| !in_number(c))?);
        let unit;
        (unit, rest) = after.split_at(after.find(in_number).unwrap_or(after.len()));
        total += nanoseconds(amount, unit)?;
        if rest.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
    }
}

fn nanoseconds(amount: &str, unit: &str) -> Option<i128> {
    let unit: i64 = match unit {
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
        "ms" => 1_000_000,
        "s" => 1_000_000_000,
        "m" => 60_000_000_000,
        "h" => 3_600_000_000_000,
        _ => return None,
    };
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    if matches!(amount, "" | ".") || fraction.contains('.') {
        return None;
    }
    let value = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u64>().ok() };
    // Terraform scales the fraction in floating point, which can round it up to a whole unit.
    let fraction = &fraction[..fraction.len().min(18)];
    let part = value(fraction)? as f64 * (unit as f64 / 10u64.pow(fraction.len() as u32) as f64);
    Some(i128::from(value(whole)?) * i128::from(unit) + part as i128)
}
