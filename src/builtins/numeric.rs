//! Functions on numbers.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};

use super::catalogue::{Row, row};
use super::shape::{Shape, at_least};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::dialect::Dialects;
use crate::function::{Call, Function, Raw, Rest};
use crate::value::{Number, Type, Value};

pub(super) const ROWS: &[Row] = &[
    row("abs(number)", Dialects::TYPED, || Function::new(Number::abs))
        .doc("Without its sign.", "abs(-1.5)"),
    row("ceil(number)", Dialects::TYPED, || {
        Function::new(|call: &Call, n: &Number| round(call, n, Ordering::Greater))
    })
    .doc("The nearest whole number that is not less.", "ceil(1.2)"),
    row("floor(number)", Dialects::TYPED, || {
        Function::new(|call: &Call, n: &Number| round(call, n, Ordering::Less))
    })
    .doc("The nearest whole number that is not greater.", "floor(-1.2)"),
    row("log(number, base)", Dialects::TYPED, || Function::new(log))
        .doc("The logarithm, with 53 bits of precision.", "log(16, 2)"),
    row("max(numbers...)", Dialects::TYPED, || {
        Function::new(|all: Rest<&Number>| extreme(all, Ordering::Greater))
    })
    .doc("The greatest.", "max(3, 10, -1)"),
    row("min(numbers...)", Dialects::TYPED, || {
        Function::new(|all: Rest<&Number>| extreme(all, Ordering::Less))
    })
    .doc("The least.", "min([3, 10, -1]...)"),
    row("parseint(text, base)", Dialects::TYPED, || {
        Function::new(parseint)
            .returning_by(|_, arguments| require_string(&arguments[0]).map(|()| Type::Number))
    })
    .doc("Reads a whole number in a base from 2 to 62.", r#"parseint("ff", 16)"#),
    row("pow(number, power)", Dialects::TYPED, || Function::new(pow))
        .doc("A number raised to a power, with 53 bits of precision.", "pow(2, 10)"),
    row("signum(number)", Dialects::TYPED, || {
        Function::new(|whole: i64| Number::from_count(whole.signum()))
    })
    .doc("The sign of a whole number: -1, 0 or 1.", "signum(-13)"),
    row("sum(list)", Dialects::CURRENT, || Function::new(sum).returning(Type::Number))
        .doc("The total of one or more numbers.", "sum([0.1, 0.2])"),
];

fn round(call: &Call, number: &Number, towards: Ordering) -> Result<Number> {
    if !call.profile().functions.rounds_exactly {
        let float = machine(number, 0)?;
        let whole = if towards.is_lt() { float.floor() } else { float.ceil() };
        return Ok(Number::from_count(if whole.abs() < i64::MAX as f64 {
            whole as i64
        } else {
            i64::MIN
        }));
    }
    let whole = number.truncate();
    if number.compare(&whole) == towards {
        whole.add(&Number::unit(towards.is_lt()))
    } else {
        Ok(whole)
    }
}

fn extreme(Rest(numbers): Rest<&Number>, wanted: Ordering) -> Result<Number> {
    at_least(1, numbers.len())?;
    let best = numbers
        .iter()
        .fold(numbers[0], |best, &next| if next.compare(best) == wanted { next } else { best });
    Ok(best.clone())
}

fn machine(number: &Number, argument: usize) -> Result<f64> {
    let float = Some(number.to_f64()).filter(|float| float.is_finite() || number.is_infinite());
    float.ok_or_else(|| {
        Error::new("this number is too large for a 64-bit float").in_argument(argument)
    })
}

/// The last bit matters, as in `ceil(log(n, 2))`, and `libm` rounds it as Terraform does.
fn log(number: &Number, base: &Number) -> Result<f64> {
    Ok(libm::log(machine(number, 0)?) / libm::log(machine(base, 1)?))
}

fn pow(number: &Number, power: &Number) -> Result<f64> {
    Ok(raise(machine(number, 0)?, machine(power, 1)?))
}

/// Squares its way through the whole part of the power, rounding at each step as Terraform does.
pub(super) fn raise(base: f64, power: f64) -> f64 {
    let nearest = libm::pow(base, power);
    if nearest == 0.0
        || !nearest.is_finite()
        || !base.is_finite()
        || power.is_nan()
        || power.abs() > f64::from(i16::MAX)
    {
        return nearest;
    }
    if power.abs() == 0.5 {
        return if power < 0.0 { base.sqrt().recip() } else { base.sqrt() };
    }
    let whole = (power.abs() - 0.5).ceil();
    let fraction = power.abs() - whole;
    let mut product = if fraction == 0.0 { 1.0 } else { exp(fraction * libm::log(base)) };
    // Exponents are kept apart, so that no step on the way overflows.
    let (mut square, mut square_exponent) = libm::frexp(base);
    let mut exponent = 0;
    for bit in 0..i16::BITS {
        if (whole as u32) >> bit & 1 == 1 {
            product *= square;
            exponent += square_exponent;
        }
        let (mantissa, shift) = libm::frexp(square * square);
        (square, square_exponent) = (mantissa, 2 * square_exponent + shift);
    }
    if power < 0.0 {
        libm::ldexp(product.recip(), -exponent)
    } else {
        libm::ldexp(product, exponent)
    }
}

/// Shibata's method, whose last bit is the one Terraform gives on x86-64: take out the powers of
/// two, sum the series for a sixteenth of the rest, and square four times.
fn exp(x: f64) -> f64 {
    const LN_2_HEAD: f64 = 0.693_147_180_559_663;
    const LN_2_TAIL: f64 = 2.823_529_056_303_157_7e-13;
    let twos = (x * std::f64::consts::LOG2_E).round_ties_even();
    let small = (-twos).mul_add(LN_2_TAIL, (-twos).mul_add(LN_2_HEAD, x)) / 16.0;
    let factorials = [40320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0];
    let series =
        factorials.iter().fold(0.0, |sum: f64, factorial| sum.mul_add(small, 1.0 / factorial));
    // The leading one stays out until the end, so that it costs no precision.
    let excess = (0..3).fold(small * series, |excess, _| excess * (excess + 2.0));
    libm::ldexp(excess.mul_add(excess + 2.0, 1.0), twos as i32)
}

/// Unlike most parameters, this one does not take a number for a string.
fn require_string(value: &Value) -> Result<()> {
    let mismatch = || Error::from(ErrorKind::mismatch("a string", value.noun())).in_argument(0);
    if value.ty() == Type::String { Ok(()) } else { Err(mismatch()) }
}

fn parseint(text: Raw, base: i64) -> Result<Number> {
    require_string(&text)?;
    let text = text.as_str().unwrap_or_default();
    let base @ 2..=62 = u32::try_from(base).unwrap_or(0) else {
        return Err(Error::new("a base must be from 2 to 62").in_argument(1));
    };
    let bits = text.trim_start_matches(['+', '-', '0']).len() as f64 * f64::from(base).log2();
    if bits > Number::MOST_BITS as f64 {
        return Err(Error::new("a whole number can have at most 4096 bits")
            .in_argument(0)
            .uncatchable());
    }
    let digit = |character: char| {
        let capital = if base > 36 && character.is_ascii_uppercase() { 26 } else { 0 };
        Some((character.to_digit(36)? + capital) as u8)
    };
    let sign = if text.starts_with('-') { Sign::Minus } else { Sign::Plus };
    let digits: Option<Vec<u8>> =
        text.strip_prefix(['+', '-']).unwrap_or(text).chars().map(digit).collect();
    let whole = digits
        .filter(|digits| !digits.is_empty())
        .and_then(|digits| BigInt::from_radix_be(sign, &digits, base));
    whole
        .map(Number::from_bigint)
        .ok_or_else(|| Error::new("this is not a whole number in that base").in_argument(0))
}

fn sum(call: &Call, list: Raw) -> Result<Value> {
    let elements = Shape::Elements.known(&list, 0)?.values();
    if !list.is_known() {
        return Ok(Value::unknown_of(Type::Number));
    }
    let mut total: Option<Number> = None;
    for element in elements {
        call.budget.spend_on_operand(element)?;
        let element =
            call.rules().convert(element, &Type::Number).map_err(|error| error.in_argument(0))?;
        let number =
            element.as_number().ok_or_else(|| Error::new("an element is null").in_argument(0))?;
        total = Some(total.map_or_else(|| Ok(number.clone()), |total| total.add(number))?);
    }
    total.map(Value::from).ok_or_else(|| Error::new("an empty list has no sum").in_argument(0))
}
