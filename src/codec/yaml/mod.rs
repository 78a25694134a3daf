//! Values to and from YAML, in the variety of YAML 1.1 that Terraform reads and writes.
//!
//! A YAML 1.2 parser cannot stand in: it refuses documents that Terraform reads, such as a quoted
//! string or a `[` list that continues on a line with less indentation.

mod read;
mod resolve;
mod scan;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;

/// Characters that have a one-letter escape in double quotes.
const ESCAPES: [(char, char); 15] = [
    ('\n', 'n'),
    ('"', '"'),
    ('\\', '\\'),
    ('\t', 't'),
    ('\r', 'r'),
    ('\0', '0'),
    ('\x07', 'a'),
    ('\x08', 'b'),
    ('\x0b', 'v'),
    ('\x0c', 'f'),
    ('\x1b', 'e'),
    ('\u{85}', 'N'),
    ('\u{a0}', '_'),
    ('\u{2028}', 'L'),
    ('\u{2029}', 'P'),
];
