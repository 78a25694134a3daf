//! What the chumsky grammars share: tokens, state, and the rules that commit and report.
//!
//! Every grammar decides by its next token, so the first failure is final. It is kept in the
//! state, chumsky's own errors are empty, and no rule is ever retried.

use chumsky::error::EmptyErr;
use chumsky::input::{InputRef, MapExtra};
use chumsky::inspector::SimpleState;
use chumsky::prelude::*;
use smallvec::SmallVec;

use super::ast::{Name, NodeId, NodeKind};
use super::builder::Builder;
use super::fragment::Fragment;
use super::syntax_error;
use crate::diagnostic::{Error, Result, Span, with_stack};
use crate::value::BinaryOperator;

/// The kinds of token in one language.
pub(super) trait TokenKind: Copy + PartialEq + 'static {
    /// Follows the last token, or stands where the lexer gave up.
    const END: Self;

    /// What to call a token in a message, if its own text will not do.
    fn description(self) -> Option<&'static str>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Token<K> {
    pub kind: K,
    /// Where it is in its fragment.
    pub span: Span,
}

pub(super) type Tokens<K> = SmallVec<[Token<K>; 32]>;

pub(super) struct State<'a, K> {
    pub builder: &'a mut Builder,
    pub fragment: Fragment<'a>,
    pub tokens: &'a [Token<K>],
    /// The variables of the enclosing `for`s, two for each. A key that is not named is empty.
    pub bound: Vec<&'a str>,
    /// Why the lexer gave up, which is the error if the parser gets that far.
    unreadable: Option<Error>,
    error: Option<Error>,
}

pub(super) type Extra<'a, K> = extra::Full<EmptyErr, SimpleState<State<'a, K>>, ()>;
pub(super) type Input<'a, 'p, K> = InputRef<'a, 'p, &'a [Token<K>], Extra<'a, K>>;
pub(super) type Matched<'a, 'p, K> = MapExtra<'a, 'p, &'a [Token<K>], Extra<'a, K>>;
pub(super) type Outcome<T> = Result<T, EmptyErr>;

pub(super) trait Rule<'a, K: TokenKind, O>:
    Parser<'a, &'a [Token<K>], O, Extra<'a, K>> + Clone
{
}

impl<'a, K: TokenKind, O, P> Rule<'a, K, O> for P where
    P: Parser<'a, &'a [Token<K>], O, Extra<'a, K>> + Clone
{
}

impl<'a, K: TokenKind> State<'a, K> {
    #[inline]
    pub fn text(&self, token: Token<K>) -> &'a str {
        &self.fragment.text[token.span.range()]
    }

    /// Where a token is in the source.
    #[inline]
    pub fn locate(&self, token: Token<K>) -> Span {
        self.fragment.locate(token.span)
    }

    /// Where a run of tokens is in the source.
    #[inline]
    pub fn span(&self, run: SimpleSpan) -> Span {
        let start = self.tokens[run.start].span.start;
        let end = if run.end > run.start { self.tokens[run.end - 1].span.end } else { start };
        self.fragment.locate(Span { start, end })
    }

    /// The name that a span of the fragment spells.
    #[inline]
    pub fn name(&mut self, span: Span) -> Name {
        if self.fragment.is_verbatim() {
            Name(self.fragment.locate(span))
        } else {
            self.builder.decoded_name(&self.fragment.text[span.range()])
        }
    }

    #[cold]
    pub fn fail(&mut self, error: Error) -> EmptyErr {
        self.error.get_or_insert(error);
        EmptyErr::default()
    }

    #[cold]
    pub fn refuse(&mut self, message: &'static str, span: Span) -> EmptyErr {
        self.fail(syntax_error(message, span))
    }

    #[cold]
    pub fn expected(&mut self, wanted: &str, found: Token<K>) -> EmptyErr {
        if self.error.is_some() {
            return EmptyErr::default();
        }
        let error = self.unreadable.take_if(|_| found.kind == K::END).unwrap_or_else(|| {
            let message = match found.kind.description() {
                Some(description) => format!("expected {wanted}, found {description}"),
                None => format!("expected {wanted}, found `{}`", self.text(found)),
            };
            syntax_error(message, self.locate(found))
        });
        self.fail(error)
    }
}

/// Runs a grammar over all of the tokens. `lexed` says whether they reach the end of the text.
#[inline]
pub(super) fn run<'a, K: TokenKind, O>(
    builder: &'a mut Builder,
    fragment: Fragment<'a>,
    tokens: &'a [Token<K>],
    lexed: Result<()>,
    grammar: impl Rule<'a, K, O>,
    ending: &'static str,
) -> Result<O> {
    let unreadable = lexed.err();
    let mut state =
        SimpleState(State { builder, fragment, tokens, bound: Vec::new(), unreadable, error: None });
    let grammar = grammar.then_ignore(expect(K::END, ending));
    let output = grammar.parse_with_state(tokens, &mut state).into_output();
    match (state.0.error.or(state.0.unreadable), output) {
        (None, Some(output)) => Ok(output),
        (Some(error), _) => Err(error),
        (None, None) => Err(syntax_error("this cannot be parsed", fragment.locate(Span::default()))),
    }
}

#[inline]
pub(super) fn peek<K: TokenKind>(input: &mut Input<'_, '_, K>) -> Token<K> {
    input.peek().unwrap_or(Token { kind: K::END, span: Span::default() })
}

/// The kind of the token after the next.
#[inline]
pub(super) fn peek_second<K: TokenKind>(input: &mut Input<'_, '_, K>) -> K {
    let next = *input.cursor().inner();
    input.state().tokens.get(next + 1).map_or(K::END, |token| token.kind)
}

/// A token that may or may not come next.
#[inline]
pub(super) fn token<'a, K: TokenKind>(kind: K) -> impl Rule<'a, K, Token<K>> {
    chumsky::primitive::select(move |token: Token<K>, _| (token.kind == kind).then_some(token))
}

/// A token that must come next.
#[inline]
pub(super) fn expect<'a, K: TokenKind>(kind: K, wanted: &'static str) -> impl Rule<'a, K, Token<K>> {
    token(kind).or(unexpected(wanted))
}

/// Fails for good, saying what should have come next.
#[inline]
pub(super) fn unexpected<'a, K: TokenKind, O>(wanted: &'static str) -> impl Rule<'a, K, O> {
    custom(move |input| {
        let found = peek(input);
        Err(input.state().0.expected(wanted, found))
    })
}

/// `rule`, unless the token that closes its list comes next.
#[inline]
pub(super) fn before<'a, K: TokenKind, O>(close: K, rule: impl Rule<'a, K, O>) -> impl Rule<'a, K, O> {
    custom(move |input| if peek(input).kind == close { Err(EmptyErr::default()) } else { Ok(()) })
        .ignore_then(rule)
}

/// Adds the node that `rule` gives to the innermost open list.
#[inline]
pub(super) fn child<'a, K: TokenKind>(rule: impl Rule<'a, K, NodeId>) -> impl Rule<'a, K, ()> {
    custom(move |input| {
        let id = input.parse(&rule)?;
        input.state().builder.open_children.push(id);
        Ok(())
    })
}

/// Adds a node that covers what was matched.
#[inline]
pub(super) fn node<K: TokenKind>(kind: NodeKind, matched: &mut Matched<'_, '_, K>) -> NodeId {
    let span = located(matched);
    matched.state().builder.node(kind, span)
}

/// Where what was matched is in the source.
#[inline]
pub(super) fn located<K: TokenKind>(matched: &mut Matched<'_, '_, K>) -> Span {
    let run = matched.span();
    matched.state().span(run)
}

#[inline]
pub(super) fn binary<K: TokenKind>(
    left: NodeId,
    operator: BinaryOperator,
    right: NodeId,
    matched: &mut Matched<'_, '_, K>,
) -> NodeId {
    node(NodeKind::Binary { operator, left, right }, matched)
}

/// Parses one level deeper. Every cycle in a grammar passes through here.
#[inline]
pub(super) fn nested<'a, 'p, K: TokenKind, O>(
    input: &mut Input<'a, 'p, K>,
    rule: fn(&mut Input<'a, 'p, K>) -> Outcome<O>,
) -> Outcome<O> {
    if input.state().error.is_some() {
        return Err(EmptyErr::default());
    }
    let outcome = match input.state().builder.descend() {
        Ok(false) => rule(input),
        Ok(true) => with_stack(|| rule(input)),
        Err(error) => {
            let next = peek(input);
            let span = input.state().locate(next);
            Err(input.state().fail(error.at(span)))
        }
    };
    input.state().builder.ascend();
    outcome
}
