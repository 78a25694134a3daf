//! The structure of a YAML document: collections, keys, anchors and tags.

use std::borrow::Cow;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::resolve::{Style, resolve};
use super::scan::Scanner;
use crate::diagnostic::{Limit, Limits, Result, with_stack};
use crate::dialect::FunctionProfile;
use crate::value::{Collection, Type, Value, compose};

const CORE_TAGS: &str = "tag:yaml.org,2002:";
const LONGEST_KEY: usize = 1024;

/// The value of the one document in `text`.
pub(crate) fn read(text: &str, profile: &FunctionProfile, limits: &Limits) -> Result<Value> {
    let mut text = Cow::Borrowed(text.strip_prefix('\u{feff}').unwrap_or(text));
    let ordinary = text.bytes().fold(true, |all, byte| all & matches!(byte, b'\n' | b' '..=b'~'));
    if !ordinary {
        text = text.replace("\r\n", "\n").replace(['\r', '\u{85}'], "\n").into();
    }
    let mut scanner = Scanner::new(&text);
    let forbidden = |c| matches!(c, '\0'..='\x08' | '\x0b'..='\x1f' | '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}');
    if !ordinary && let Some(offset) = text.find(forbidden) {
        scanner.offset = offset;
        return Err(scanner.error("a control character must be written as an escape"));
    }
    let (anchors, handles) = Default::default();
    Reader { scanner, profile, limits, anchors, handles, depth: 0, weight: 0, effort: 0 }.document()
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    profile: &'a FunctionProfile,
    limits: &'a Limits,
    anchors: HashMap<&'a str, Anchor>,
    handles: HashMap<&'a str, &'a str>,
    depth: u64,
    /// Of what has been read so far, with each alias counted in full.
    weight: u64,
    /// The steps that its numbers take to read and print.
    effort: u64,
}

#[derive(Default)]
struct Anchor {
    /// How many nodes of this name are still being read.
    open: usize,
    value: Option<Value>,
}

/// What may stand before a node. A tag is the name of a core one, such as `str`.
#[derive(Default)]
struct Properties<'a> {
    anchor: Option<&'a str>,
    tag: Option<&'a str>,
}

enum Content<'a> {
    Scalar(Cow<'a, str>, Style),
    Alias(Value),
    Collection(Value),
}

impl Content<'_> {
    const EMPTY: Self = Self::Scalar(Cow::Borrowed(""), Style::Plain);
}

/// A node that may yet turn out to be a key.
type Node<'a> = (Properties<'a>, Content<'a>);

type Entries = Vec<(SmolStr, Value)>;

impl<'a> Reader<'a> {
    fn document(&mut self) -> Result<Value> {
        let directives = self.directives()?;
        if self.scanner.at_marker(b'-') {
            self.scanner.offset += 3;
            self.scanner.fresh = false;
        } else if directives || self.scanner.at_document_end() {
            return Err(self.scanner.error("expected a document"));
        }
        let value = self.block_value(false)?;
        self.scanner.skip();
        while self.scanner.at_marker(b'.') {
            self.scanner.offset += 3;
            self.scanner.skip();
        }
        match self.scanner.peek(0) {
            0 => Ok(value),
            _ if self.scanner.at_marker(b'-') => {
                Err(self.scanner.error("only one document is allowed"))
            }
            _ => Err(self.scanner.error("expected the end of the document")),
        }
    }

    fn directives(&mut self) -> Result<bool> {
        let mut versioned = false;
        self.scanner.skip();
        while self.scanner.column() == 0 && self.scanner.eat(b'%') {
            let line = self.scanner.take_while(|byte| !matches!(byte, b'\n' | b'#'));
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["YAML", "1.1"] if !versioned => versioned = true,
                ["TAG", handle, prefix] if self.handles.insert(handle, prefix).is_none() => {}
                _ => return Err(self.scanner.error("expected `%YAML 1.1` or `%TAG`, each once")),
            }
            self.scanner.skip();
        }
        Ok(versioned || !self.handles.is_empty())
    }

    fn block_value(&mut self, after_key: bool) -> Result<Value> {
        let node = self.block_node(after_key)?;
        self.value(node)
    }

    /// A node outside brackets. After a key, a list need not be indented.
    fn block_node(&mut self, after_key: bool) -> Result<Node<'a>> {
        let mut outer = Properties::default();
        loop {
            let scanner = &mut self.scanner;
            scanner.skip();
            let (column, start, fresh) = (scanner.column(), scanner.offset, scanner.fresh);
            let level = matches!(scanner.peek(0), b'|' | b'>') || (after_key && scanner.at(b'-'));
            if scanner.at_document_end() || column + isize::from(level) <= scanner.indent {
                return Ok((outer, Content::EMPTY));
            } else if fresh && scanner.at(b'-') {
                return Ok((outer, self.nested(column, Self::block_sequence)?));
            } else if fresh && scanner.at(b'?') {
                return Ok((outer, self.nested(column, |reader| reader.block_mapping(None))?));
            }
            let own = self.properties()?;
            if self.scanner.offset > start && matches!(self.scanner.peek(0), b'\n' | 0) {
                outer = self.combined(outer, own)?;
                continue;
            }
            let content = self.content(self.scanner.offset > start)?;
            if fresh && self.ends_key(start) {
                let first = Some((own, content));
                return Ok((outer, self.nested(column, |reader| reader.block_mapping(first))?));
            }
            return Ok((self.combined(outer, own)?, content));
        }
    }

    /// Reads a collection that is one level deeper, and whose entries begin at `column`.
    fn nested(
        &mut self,
        column: isize,
        read: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Content<'a>> {
        self.count(size_of::<Collection>() as u64)?;
        self.depth += 1;
        self.limits.check(Limit::Nesting, self.depth)?;
        let outer = std::mem::replace(&mut self.scanner.indent, column);
        let value = with_stack(|| read(self))?.within(self.limits)?;
        self.scanner.indent = outer;
        self.depth -= 1;
        Ok(Content::Collection(value))
    }

    /// Whether another line of the current block collection follows.
    fn continues(&mut self) -> Result<bool> {
        let scanner = &mut self.scanner;
        scanner.skip();
        if scanner.at_document_end() || scanner.column() < scanner.indent {
            Ok(false)
        } else if scanner.fresh && scanner.column() == scanner.indent {
            Ok(true)
        } else {
            Err(scanner.error("this does not line up with the entries before it"))
        }
    }

    /// Takes `indicator` if it begins another line of the current block collection.
    fn begins_line(&mut self, indicator: u8) -> Result<bool> {
        Ok(self.continues()? && self.scanner.at(indicator) && self.scanner.eat(indicator))
    }

    fn block_sequence(&mut self) -> Result<Value> {
        let mut values = Vec::new();
        while self.begins_line(b'-')? {
            values.push(self.block_value(false)?);
        }
        Ok(Value::structure(None, values))
    }

    fn block_mapping(&mut self, mut first: Option<Node<'a>>) -> Result<Value> {
        let mut entries = Entries::new();
        while first.is_some() || self.continues()? {
            let start = self.scanner.offset;
            let (key, has_value) = if let Some(key) = first.take() {
                (key, true)
            } else if self.begins_line(b'?')? {
                (self.block_node(true)?, self.begins_line(b':')?)
            } else {
                let key = (self.properties()?, self.content(self.scanner.offset > start)?);
                if !self.ends_key(start) {
                    self.scanner.offset = start;
                    return Err(self.scanner.error("expected a key and `:`"));
                }
                (key, true)
            };
            let key = self.key(key)?;
            let value = if has_value { self.block_value(true)? } else { Value::NULL };
            self.insert(&mut entries, key, value)?;
        }
        Ok(Value::object_of(entries))
    }

    /// Takes the `:` after a key that began at `start`, which must be on the same line.
    fn ends_key(&mut self, start: usize) -> bool {
        let scanner = &mut self.scanner;
        if start < scanner.line_start {
            return false;
        }
        scanner.skip_in_line();
        scanner.offset - start <= LONGEST_KEY
            && (scanner.in_flow || scanner.at(b':'))
            && scanner.eat(b':')
    }

    /// What follows `[` or `{`.
    fn flow_collection(&mut self, close: u8) -> Result<Value> {
        let outer = std::mem::replace(&mut self.scanner.in_flow, true);
        let (mut values, mut entries) = (Vec::new(), Entries::new());
        while !self.flow_takes(close) {
            let explicit = self.scanner.eat(b'?');
            self.scanner.skip();
            let start = self.scanner.offset;
            let node = self.flow_node(explicit)?;
            let has_value = if explicit { self.flow_takes(b':') } else { self.ends_key(start) };
            if close == b']' && !explicit && !has_value {
                values.push(self.value(node)?);
            } else {
                let key = self.key(node)?;
                let node = if has_value {
                    self.flow_node(true)?
                } else {
                    (Properties::default(), Content::EMPTY)
                };
                let value = self.value(node)?;
                self.insert(&mut entries, key, value)?;
                if close == b']' {
                    values.push(Value::object_of(std::mem::take(&mut entries)));
                }
            }
            if !self.flow_takes(b',') && self.scanner.peek(0) != close {
                return Err(self
                    .scanner
                    .error(&format!("expected `,` or `{}`", char::from(close))));
            }
        }
        (self.scanner.in_flow, self.scanner.fresh) = (outer, false);
        Ok(if close == b']' { Value::structure(None, values) } else { Value::object_of(entries) })
    }

    fn flow_takes(&mut self, byte: u8) -> bool {
        self.scanner.skip();
        self.scanner.eat(byte)
    }

    fn flow_node(&mut self, optional: bool) -> Result<Node<'a>> {
        self.scanner.skip();
        let start = self.scanner.offset;
        let properties = self.properties()?;
        self.scanner.skip();
        Ok((properties, self.content(optional || self.scanner.offset > start)?))
    }

    /// A scalar, an alias, or a collection in brackets.
    fn content(&mut self, optional: bool) -> Result<Content<'a>> {
        self.count(size_of::<Value>() as u64)?;
        let scanner = &mut self.scanner;
        if scanner.starts_plain() {
            return Ok(Content::Scalar(scanner.plain()?, Style::Plain));
        }
        scanner.fresh = false;
        match scanner.peek(0) {
            b'"' | b'\'' => Ok(Content::Scalar(scanner.quoted()?, Style::Quoted)),
            b'|' | b'>' if !scanner.in_flow => {
                Ok(Content::Scalar(scanner.block()?.into(), Style::Block))
            }
            open @ (b'[' | b'{') => {
                scanner.offset += 1;
                let close = if open == b'[' { b']' } else { b'}' };
                self.nested(self.scanner.indent, |reader| reader.flow_collection(close))
            }
            b'*' => self.alias().map(Content::Alias),
            b',' | b']' | b'}' | b':' if optional => Ok(Content::EMPTY),
            b'\t' => Err(scanner.error("a tab cannot indent")),
            _ => Err(scanner.error("expected a value; text that begins like this needs quotes")),
        }
    }

    /// Refuses a document that is too large while it is still being read.
    fn count(&mut self, bytes: u64) -> Result<()> {
        self.weight = self.weight.saturating_add(bytes);
        self.limits.check(Limit::ValueSize, self.weight)
    }

    fn alias(&mut self) -> Result<Value> {
        let name = self.anchor_name()?;
        let Some(Anchor { open: 0, value: Some(value) }) = self.anchors.get(name) else {
            return Err(self.scanner.error(&format!("`*{name}` follows no finished `&{name}`")));
        };
        let value = value.clone();
        self.count(value.weight())?;
        Ok(value)
    }

    fn anchor_name(&mut self) -> Result<&'a str> {
        let scanner = &mut self.scanner;
        scanner.offset += 1;
        let name =
            scanner.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
        if name.is_empty() || !(scanner.blank_at(0) || b"?:,]}%@`".contains(&scanner.peek(0))) {
            return Err(scanner.error("an anchor's name takes letters, digits, `_` and `-`"));
        }
        Ok(name)
    }

    fn properties(&mut self) -> Result<Properties<'a>> {
        let mut properties = Properties::default();
        loop {
            match self.scanner.peek(0) {
                b'&' if properties.anchor.is_none() => {
                    let name = self.anchor_name()?;
                    self.anchors.entry(name).or_default().open += 1;
                    properties.anchor = Some(name);
                }
                b'!' if properties.tag.is_none() => properties.tag = Some(self.tag()?),
                _ => return Ok(properties),
            }
            self.scanner.fresh = false;
            self.scanner.skip_in_line();
        }
    }

    fn tag(&mut self) -> Result<&'a str> {
        let tag = self.scanner.take_while(|byte| !byte.is_ascii_whitespace());
        let (handle, suffix) = tag.split_at(tag.rfind('!').map_or(0, |last| last + 1));
        let name = match self.handles.get(handle).copied().or((handle == "!!").then_some(CORE_TAGS))
        {
            _ if suffix.starts_with('<') => {
                suffix[1..].strip_prefix(CORE_TAGS).and_then(|s| s.strip_suffix('>'))
            }
            prefix => {
                prefix.and_then(|prefix| suffix.strip_prefix(CORE_TAGS.strip_prefix(prefix)?))
            }
        };
        name.ok_or_else(|| self.scanner.error(&format!("the tag `{tag}` is not supported")))
    }

    fn combined(&self, outer: Properties<'a>, own: Properties<'a>) -> Result<Properties<'a>> {
        if outer.anchor.and(own.anchor).or(outer.tag.and(own.tag)).is_some() {
            return Err(self.scanner.error("a node has at most one anchor and one tag"));
        }
        Ok(Properties { anchor: outer.anchor.or(own.anchor), tag: outer.tag.or(own.tag) })
    }

    fn scalar(&mut self, text: &str, style: Style, tag: Option<&str>) -> Result<Value> {
        let value =
            resolve(text, style, tag, self.profile).map_err(|reason| self.scanner.error(reason))?;
        if let Some(number) = value.as_number() {
            self.effort += u64::from(number.effort());
            self.limits.check(Limit::Steps, self.effort)?;
            self.count(number.weight())?;
        }
        Ok(value)
    }

    fn value(&mut self, (properties, content): Node<'a>) -> Result<Value> {
        let value = match (content, properties.tag) {
            // A block is always a string, yet is first read as a plain scalar: `yes` gives "true".
            (Content::Scalar(text, Style::Block), None) => self
                .scalar(&text, Style::Block, None)?
                .to_text()
                .map_or(Value::null(Type::String), Value::composed),
            (Content::Scalar(text, style), tag) => self.scalar(&text, style, tag)?,
            (Content::Alias(value), None) if properties.anchor.is_none() => value,
            (Content::Collection(value), None) => value,
            (Content::Collection(value), Some("seq")) if value.as_slice().is_some() => value,
            (Content::Collection(value), Some("map")) if value.as_slice().is_none() => value,
            _ => return Err(self.scanner.error("this node cannot have that tag or anchor")),
        };
        if let Some(anchor) = properties.anchor.and_then(|name| self.anchors.get_mut(name)) {
            *anchor = Anchor { open: anchor.open - 1, value: Some(value.clone()) };
        }
        Ok(value)
    }

    /// The text of a key, or `None` for the `<<` that merges.
    fn key(&mut self, (properties, content): Node<'a>) -> Result<Option<SmolStr>> {
        let key = match (content, properties.tag) {
            (Content::Scalar(text, _), None) if text == "<<" => return Ok(None),
            (Content::Scalar(text, Style::Quoted), None) => Ok(compose(&text)),
            (scalar @ Content::Scalar(..), tag) => {
                self.value((Properties { anchor: None, tag }, scalar))?.to_text()
            }
            _ => Value::NULL.to_text(),
        };
        key.map(Some).map_err(|_| self.scanner.error("a key must be a scalar that is not null"))
    }

    fn insert(&self, entries: &mut Entries, key: Option<SmolStr>, value: Value) -> Result<()> {
        match (key, value.as_collection()) {
            (Some(key), _) => entries.push((key, value)),
            (None, Some(merged)) if merged.kind.has_keys() => {
                entries.extend(merged.entries().map(|(key, value)| (key.clone(), value.clone())));
            }
            (None, _) => return Err(self.scanner.error("`<<` merges one mapping")),
        }
        Ok(())
    }
}
