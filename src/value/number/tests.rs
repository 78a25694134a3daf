use super::*;

fn number(text: &str) -> Number {
    Number::parse(text).unwrap()
}

#[test]
fn a_decimal_prints_as_it_was_written() {
    let long = "0.1234567890123456789012345678901234567890123";
    for text in ["0", "-0", "1.1", "-0.25", "0.000001", "100", "9223372036854775808", "+Inf", long]
    {
        assert_eq!(number(text).to_string(), text);
    }
    assert_eq!(number("1e200").to_string(), format!("1{}", "0".repeat(200)));
    assert_eq!(number("1e-200").to_string(), format!("0.{}1", "0".repeat(199)));
}

#[test]
fn malformed_text_is_refused() {
    for text in ["", ".", "-", "1e", " 1", "0x1", "1_0", "1.2.3", "NaN", "--1", "1e99999999999"] {
        assert!(Number::parse(text).is_err(), "{text}");
    }
}

#[test]
fn at_53_bits_it_agrees_with_the_hardware() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut draw = || (random.f64() - 0.5) * 10f64.powi(random.i32(-20..14));
    for _ in 0..2000 {
        let (a, b) = (draw(), draw());
        let (x, y) = (Number::from_f64(a).unwrap(), Number::from_f64(b).unwrap());
        assert_eq!(x.add(&y).unwrap().to_f64(), a + b);
        assert_eq!(x.subtract(&y).unwrap().to_f64(), a - b);
        assert_eq!(x.multiply(&y).unwrap().to_f64(), a * b);
        assert_eq!(x.divide(&y).unwrap().to_f64(), a / b);
        assert_eq!(Some(x.compare(&y)), a.partial_cmp(&b));
        assert_eq!(x.to_string().parse(), Ok(a));
        assert_eq!(number(&a.to_string()).to_string(), a.to_string());
    }
}

#[test]
fn extreme_exponents_are_quick() {
    let huge = number("1e400000000");
    assert!(huge.multiply(&huge).unwrap().is_infinite());
    assert_eq!(huge.add(&number("1")).unwrap(), huge);
    assert_eq!(number(&huge.to_string()), huge);
    let tiny = number("1e-400000000");
    assert_eq!(tiny.multiply(&tiny).unwrap().as_i64(), Some(0));
    assert_eq!((tiny.to_f64(), number("5e-324").to_f64()), (0.0, 5e-324));
}

#[test]
fn fractions_of_different_precision_are_equal_when_they_print_alike() {
    assert_eq!(Number::from_f64(0.1).unwrap(), number("0.1"));
    assert_ne!(Number::from_f64(0.1).unwrap().compare(&number("0.1")), Ordering::Equal);
}

#[test]
fn whole_numbers_of_several_limbs_agree_with_big_integers() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut draw = || {
        // Runs of ones and zeros provoke long carries.
        let bytes = (0..random.usize(1..30)).map(|_| [0, 0xff, random.u8(..)][random.usize(..3)]);
        BigInt::from_signed_bytes_le(&Vec::from_iter(bytes)) | BigInt::from(4)
    };
    for _ in 0..2000 {
        let (a, b) = (draw(), draw());
        let (x, y) = (number(&a.to_string()), number(&b.to_string()));
        assert_eq!(x.add(&y).unwrap().to_bigint(), Some(&a + &b));
        assert_eq!(x.subtract(&y).unwrap().to_bigint(), Some(&a - &b));
        assert_eq!(x.multiply(&y).unwrap().to_bigint(), Some(&a * &b));
        assert_eq!(x.divide(&y).unwrap().truncate().to_bigint(), Some(&a / &b));
        assert_eq!(x.modulo(&y).unwrap().to_bigint(), Some(&a % &b));
        assert_eq!(x.compare(&y), a.cmp(&b));
    }
}
