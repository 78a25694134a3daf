//! Reads a pattern in Go's syntax into the tree that the regex engine compiles.

use regex_syntax::hir::{Capture, Class, ClassUnicode, Hir, Look, Repetition};
use smol_str::SmolStr;

use super::classes::{self, range};
use crate::diagnostic::{Error, Limit, Result, with_stack};
use crate::function::Call;

/// The most copies that counted repetitions may make of anything.
const MOST_COPIES: u32 = 1000;

/// A pattern's tree, and the name of each of its groups; an unnamed one has an empty name.
pub(super) struct Parsed {
    pub tree: Hir,
    pub groups: Vec<SmolStr>,
}

/// Reads `pattern` for use on text made of `alphabet`. A small alphabet makes a small program.
pub(super) fn parse(call: &Call, pattern: &str, alphabet: &ClassUnicode) -> Result<Parsed> {
    call.budget.spend(4 * pattern.len() as u64)?;
    let (aliases, flags) = (call.profile().functions.regex_aliases, Flags::default());
    let mut parser =
        Parser { call, rest: pattern, alphabet, aliases, flags, groups: Vec::new(), ranges: 0 };
    let tree = parser.alternation(0)?.tree;
    if parser.rest.is_empty() {
        Ok(Parsed { tree, groups: parser.groups })
    } else {
        Err(invalid("a `)` has no `(`"))
    }
}

fn invalid(reason: &str) -> Error {
    Error::new(format!("this is not a valid regular expression: {reason}"))
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multi_line: bool,
    dot_matches_newline: bool,
    lazy: bool,
}

struct Piece {
    tree: Hir,
    /// How many copies its repetitions make of its innermost part.
    copies: u32,
    /// How many repetitions are stacked directly on it.
    stacked: u64,
}

impl Piece {
    fn plain(tree: Hir) -> Self {
        Self { tree, copies: 1, stacked: 0 }
    }

    fn joined(pieces: Vec<Self>, join: fn(Vec<Hir>) -> Hir) -> Self {
        let copies = pieces.iter().map(|piece| piece.copies).max().unwrap_or(1);
        Self {
            tree: join(pieces.into_iter().map(|piece| piece.tree).collect()),
            copies,
            stacked: 0,
        }
    }
}

struct Parser<'a> {
    call: &'a Call<'a>,
    rest: &'a str,
    alphabet: &'a ClassUnicode,
    aliases: bool,
    flags: Flags,
    groups: Vec<SmolStr>,
    /// Character ranges made so far; a few letters can name hundreds.
    ranges: u64,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        chars.next().inspect(|_| self.rest = chars.as_str())
    }

    fn until(&mut self, end: &str) -> Option<&'a str> {
        let (before, after) = self.rest.split_once(end)?;
        self.rest = after;
        Some(before)
    }

    fn alternation(&mut self, depth: u64) -> Result<Piece> {
        self.call.limits().check(Limit::Nesting, depth)?;
        let mut branches = vec![self.sequence(depth)?];
        while self.eat("|") {
            branches.push(self.sequence(depth)?);
        }
        Ok(Piece::joined(branches, Hir::alternation))
    }

    fn sequence(&mut self, depth: u64) -> Result<Piece> {
        let mut pieces = Vec::new();
        let mut just_repeated = false;
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            if let Some((min, max)) = self.repetition() {
                let piece = pieces.pop().filter(|_| !just_repeated);
                let piece = piece.ok_or_else(|| invalid("a repetition has nothing to repeat"))?;
                pieces.push(self.repeat(piece, min, max)?);
                just_repeated = true;
                continue;
            }
            just_repeated = false;
            if self.eat("(") {
                pieces.extend(with_stack(|| self.group(depth + 1))?);
            } else if self.eat(r"\Q") {
                let text = self.until(r"\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
                for c in text.chars() {
                    let class = self.folded(range(c.into(), c.into()))?;
                    pieces.push(Piece::plain(self.one_of(class)?));
                }
            } else {
                pieces.push(Piece::plain(self.atom()?));
            }
        }
        Ok(Piece::joined(pieces, Hir::concat))
    }

    /// The bounds of a repetition operator. Braces that hold anything else are plain text.
    fn repetition(&mut self) -> Option<(u32, Option<u32>)> {
        fn count(text: &str) -> Option<(u32, &str)> {
            let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
            match &text.as_bytes()[..text.len() - rest.len()] {
                [] | [b'0', _, ..] => None,
                digits => Some((text[..digits.len()].parse().unwrap_or(u32::MAX), rest)),
            }
        }
        let (operator, rest) = self.rest.split_at_checked(1)?;
        let (bounds, rest) = match operator {
            "*" => ((0, None), rest),
            "+" => ((1, None), rest),
            "?" => ((0, Some(1)), rest),
            "{" => {
                let (min, rest) = count(rest)?;
                let (max, rest) = match rest.strip_prefix(',') {
                    None => (Some(min), rest),
                    Some(rest) => count(rest).map_or((None, rest), |(max, rest)| (Some(max), rest)),
                };
                ((min, max), rest.strip_prefix('}')?)
            }
            _ => return None,
        };
        self.rest = rest;
        Some(bounds)
    }

    fn repeat(&mut self, piece: Piece, min: u32, max: Option<u32>) -> Result<Piece> {
        let copies = match max {
            Some(max) if max < min => return Err(invalid("a repetition's bounds are reversed")),
            Some(0) => 1,
            _ => piece.copies.saturating_mul(max.unwrap_or(min).max(1)),
        };
        if copies > MOST_COPIES {
            return Err(invalid("something is repeated more than 1000 times"));
        }
        self.call.limits().check(Limit::Nesting, piece.stacked)?;
        let greedy = self.eat("?") == self.flags.lazy;
        let tree = Hir::repetition(Repetition { min, max, greedy, sub: Box::new(piece.tree) });
        Ok(Piece { tree, copies, stacked: piece.stacked + 1 })
    }

    /// What follows `(`. Flags alone make no piece, and last until the enclosing group ends.
    fn group(&mut self, depth: u64) -> Result<Option<Piece>> {
        let outer = self.flags;
        let name = if self.eat("?P<") || (self.aliases && self.eat("?<")) {
            let is_word = |name: &&str| {
                !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
            };
            let bad_name = || invalid("a group's name is malformed, or this is a look-behind");
            Some(self.until(">").filter(is_word).ok_or_else(bad_name)?)
        } else if !self.eat("?") {
            Some("")
        } else if self.set_flags()? == ')' {
            return Ok(None);
        } else {
            None
        };
        self.groups.extend(name.map(SmolStr::from));
        let index = self.groups.len() as u32;
        let mut piece = self.alternation(depth)?;
        if !self.eat(")") {
            return Err(invalid("a `(` has no `)`"));
        }
        self.flags = outer;
        if name.is_some() {
            piece.tree = Hir::capture(Capture { index, name: None, sub: Box::new(piece.tree) });
        }
        Ok(Some(piece))
    }

    /// Reads flags, and gives the `:` or `)` that ends them.
    fn set_flags(&mut self) -> Result<char> {
        let mut on = true;
        loop {
            match self.next() {
                Some('i') => self.flags.ignore_case = on,
                Some('m') => self.flags.multi_line = on,
                Some('s') => self.flags.dot_matches_newline = on,
                Some('U') => self.flags.lazy = on,
                Some('-') if on && !self.rest.starts_with([':', ')']) => on = false,
                Some(end @ (':' | ')')) => return Ok(end),
                _ => {
                    return Err(invalid(
                        "only the flags i, m, s and U, or a name, may follow `(?`",
                    ));
                }
            }
        }
    }

    fn atom(&mut self) -> Result<Hir> {
        let (start, end) = match self.flags.multi_line {
            true => (Look::StartLF, Look::EndLF),
            false => (Look::Start, Look::End),
        };
        let looks = [
            ("^", start),
            ("$", end),
            (r"\A", Look::Start),
            (r"\z", Look::End),
            (r"\b", Look::WordAscii),
            (r"\B", Look::WordAsciiNegate),
        ];
        if let Some((_, look)) = looks.into_iter().find(|(text, _)| self.eat(text)) {
            return Ok(Hir::look(look));
        }
        let class = if self.eat(".") {
            let newline = if self.flags.dot_matches_newline { range(1, 0) } else { range(10, 10) };
            negated(newline, true)
        } else if self.eat("[") {
            self.bracketed()?
        } else if let Some(class) = self.named_class()? {
            class
        } else {
            let code = self.character()?;
            self.folded(range(code, code))?
        };
        self.one_of(class)
    }

    fn one_of(&mut self, mut class: ClassUnicode) -> Result<Hir> {
        const BYTES_PER_RANGE: u64 = 256;
        self.ranges += class.ranges().len() as u64;
        self.call.limits().check(Limit::ValueSize, self.ranges * BYTES_PER_RANGE)?;
        class.intersect(self.alphabet);
        Ok(Hir::class(Class::Unicode(class)))
    }

    fn folded(&self, mut class: ClassUnicode) -> Result<ClassUnicode> {
        if self.flags.ignore_case {
            self.call
                .budget
                .spend(class.iter().map(|range| range.len() as u64).sum::<u64>() / 16)?;
            class.case_fold_simple();
        }
        Ok(class)
    }

    /// What follows `[`.
    fn bracketed(&mut self) -> Result<ClassUnicode> {
        let negate = self.eat("^");
        let mut ranges = Vec::new();
        loop {
            let item = match self.posix_class()? {
                Some(class) => class,
                None => self.named_class()?.map_or_else(|| self.character_range(), Ok)?,
            };
            ranges.extend(item.iter());
            self.call.limits().check(Limit::ValueSize, ranges.len() as u64 * 64)?;
            if self.eat("]") {
                return Ok(negated(ClassUnicode::new(ranges), negate));
            }
        }
    }

    fn character_range(&mut self) -> Result<ClassUnicode> {
        let first = self.character()?;
        let is_range = !self.rest.starts_with("-]") && self.eat("-");
        let last = if is_range { self.character()? } else { first };
        if last < first {
            return Err(invalid("a character range is reversed"));
        }
        self.folded(range(first, last))
    }

    fn posix_class(&mut self) -> Result<Option<ClassUnicode>> {
        let Some(rest) = self.rest.strip_prefix("[:") else { return Ok(None) };
        self.call.budget.spend_bytes(rest.len() as u64)?;
        let Some((name, rest)) = rest.split_once(":]") else { return Ok(None) };
        self.rest = rest;
        let positive = name.strip_prefix('^');
        let class = classes::posix(positive.unwrap_or(name));
        let class = class.ok_or_else(|| invalid("a `[:name:]` class is unknown"))?;
        Ok(Some(negated(self.folded(class)?, positive.is_some())))
    }

    /// A class such as `\d` or `\p{Greek}`.
    fn named_class(&mut self) -> Result<Option<ClassUnicode>> {
        let [b'\\', letter @ (b'd' | b'D' | b's' | b'S' | b'w' | b'W' | b'p' | b'P'), ..] =
            *self.rest.as_bytes()
        else {
            return Ok(None);
        };
        self.rest = &self.rest[2..];
        let mut negate = letter.is_ascii_uppercase();
        let class = match letter.to_ascii_lowercase() {
            b'd' => classes::posix("digit"),
            b'w' => classes::posix("word"),
            b's' => Some(classes::perl_space()),
            _ if self.eat("{") => {
                negate ^= self.eat("^");
                self.until("}").and_then(|name| classes::unicode(name, self.aliases))
            }
            _ => self.next().and_then(|name| classes::unicode(&name.to_string(), self.aliases)),
        };
        let class = class.ok_or_else(|| invalid(r"a `\p` names no Unicode category or script"))?;
        self.call.budget.spend(20 + class.ranges().len() as u64)?;
        Ok(Some(negated(self.folded(class)?, negate)))
    }

    /// One code point, perhaps escaped. It may be a surrogate, which no text contains.
    fn character(&mut self) -> Result<u32> {
        match self.next() {
            None => Err(invalid("a `[` has no `]`")),
            Some('\\') => self.escape().ok_or_else(|| invalid("an escape is not supported")),
            Some(c) => Ok(c.into()),
        }
    }

    fn escape(&mut self) -> Option<u32> {
        let octal = self.rest.bytes().take(3).take_while(|b| matches!(b, b'0'..=b'7')).count();
        // A lone digit would be a back-reference.
        if octal > 1 || self.rest.starts_with('0') {
            return self.code(octal, 8);
        }
        match self.next()? {
            'x' if self.eat("{") => self.code(self.rest.find('}')?, 16).filter(|_| self.eat("}")),
            'x' => self.code(2, 16),
            'a' => Some(0x07),
            't' => Some(0x09),
            'n' => Some(0x0a),
            'v' => Some(0x0b),
            'f' => Some(0x0c),
            'r' => Some(0x0d),
            c => (c.is_ascii() && !c.is_ascii_alphanumeric()).then_some(c.into()),
        }
    }

    fn code(&mut self, length: usize, radix: u32) -> Option<u32> {
        let (digits, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        let code = u32::from_str_radix(digits, radix).ok()?;
        (code <= char::MAX.into() && !digits.starts_with('+')).then_some(code)
    }
}

fn negated(mut class: ClassUnicode, negate: bool) -> ClassUnicode {
    if negate {
        class.negate();
    }
    class
}
