//! What the chumsky grammars share: their state, and the rules that commit and report.
//!
//! Every grammar decides by its next token, so the first failure is final. It is kept in the
//! state, chumsky's own errors are empty, and no rule is ever retried.

use chumsky::error::EmptyErr;
use chumsky::input::{InputRef, MapExtra};
use chumsky::inspector::SimpleState;
use chumsky::prelude::*;

use super::ast::{Name, NodeId, NodeKind};
use super::builder::Builder;
use super::fragment::Fragment;
use super::syntax_error;
use super::token::{Kind, Token};
use crate::diagnostic::{Error, Limit, Result, Span, with_stack};

/// Dense text takes some fifty times its size to parse, so its size alone does not bound memory.
const STEPS_PER_TOKEN: u64 = 4;

pub(super) struct State<'a> {
    pub builder: &'a mut Builder,
    pub fragment: Fragment<'a>,
    pub tokens: &'a [Token],
    /// The variables of the enclosing `for`s, two for each. A key that is not named is empty.
    pub bound: Vec<&'a str>,
    /// Why the lexer gave up, which is the error if the parser gets that far.
    unreadable: Option<Error>,
    error: Option<Error>,
}

pub(super) type Extra<'a> = extra::Full<EmptyErr, SimpleState<State<'a>>, ()>;
pub(super) type Input<'a, 'p> = InputRef<'a, 'p, &'a [Token], Extra<'a>>;
pub(super) type Matched<'a, 'p> = MapExtra<'a, 'p, &'a [Token], Extra<'a>>;
pub(super) type Outcome<T> = Result<T, EmptyErr>;

pub(super) trait Rule<'a, O>: Parser<'a, &'a [Token], O, Extra<'a>> + Clone {}

impl<'a, O, P> Rule<'a, O> for P where P: Parser<'a, &'a [Token], O, Extra<'a>> + Clone {}

impl<'a> State<'a> {
    #[inline]
    pub fn text(&self, token: Token) -> &'a str {
        &self.fragment.text[token.span.range()]
    }

    /// Where a token is in the source.
    #[inline]
    pub fn locate(&self, token: Token) -> Span {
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
        self.builder.name(self.fragment, span)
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
    pub fn expected(&mut self, wanted: &str, found: Token) -> EmptyErr {
        if self.error.is_some() {
            return EmptyErr::default();
        }
        let error = self.unreadable.take_if(|_| found.kind == Kind::End).unwrap_or_else(|| {
            let message = match found.kind.description() {
                Some(description) => format!("expected {wanted}, found {description}"),
                None => format!("expected {wanted}, found `{}`", self.text(found)),
            };
            let error = syntax_error(message, self.locate(found));
            let could_compare = found.kind == Kind::Assign && !wanted.contains(['=', '{']);
            if could_compare { error.with_hint("to compare two values, write `==`") } else { error }
        });
        self.fail(error)
    }
}

/// Runs a grammar over all of the tokens. `lexed` says whether they reach the end of the text.
#[inline]
pub(super) fn run<'a, O>(
    builder: &'a mut Builder,
    fragment: Fragment<'a>,
    tokens: &'a [Token],
    lexed: Result<()>,
    grammar: impl Rule<'a, O>,
    ending: &'static str,
) -> Result<O> {
    builder.limits.check(Limit::Steps, STEPS_PER_TOKEN * tokens.len() as u64)?;
    let unreadable = lexed.err();
    let mut state = SimpleState(State {
        builder,
        fragment,
        tokens,
        bound: Vec::new(),
        unreadable,
        error: None,
    });
    let grammar = grammar.then_ignore(expect(Kind::End, ending));
    let output = grammar.parse_with_state(tokens, &mut state).into_output();
    match (state.0.error.or(state.0.unreadable), output) {
        (None, Some(output)) => Ok(output),
        (Some(error), _) => Err(error),
        (None, None) => {
            Err(syntax_error("this cannot be parsed", fragment.locate(Span::default())))
        }
    }
}

#[inline]
pub(super) fn peek(input: &mut Input<'_, '_>) -> Token {
    input.peek().unwrap_or(Token { kind: Kind::End, span: Span::default() })
}

/// The kind of the token after the next.
#[inline]
pub(super) fn peek_second(input: &mut Input<'_, '_>) -> Kind {
    let next = *input.cursor().inner();
    input.state().tokens.get(next + 1).map_or(Kind::End, |token| token.kind)
}

/// Takes the next token if it is of this kind.
#[inline]
pub(super) fn accept(input: &mut Input<'_, '_>, kind: Kind) -> bool {
    let found = peek(input).kind == kind;
    if found {
        input.skip();
    }
    found
}

/// A token that may or may not come next.
#[inline]
pub(super) fn token<'a>(kind: Kind) -> impl Rule<'a, Token> {
    chumsky::primitive::select(move |token: Token, _| (token.kind == kind).then_some(token))
}

/// A token that must come next.
#[inline]
pub(super) fn expect<'a>(kind: Kind, wanted: &'static str) -> impl Rule<'a, Token> {
    custom(move |input| {
        let found = peek(input);
        if found.kind != kind {
            return Err(input.state().expected(wanted, found));
        }
        input.skip();
        Ok(found)
    })
}

/// Fails for good, saying what should have come next.
#[inline]
pub(super) fn unexpected<'a, O>(wanted: &'static str) -> impl Rule<'a, O> {
    custom(move |input| {
        let found = peek(input);
        Err(input.state().expected(wanted, found))
    })
}

/// `rule`, unless the token that closes its list comes next.
#[inline]
pub(super) fn before<'a, O>(close: Kind, rule: impl Rule<'a, O>) -> impl Rule<'a, O> {
    custom(move |input| if peek(input).kind == close { Err(EmptyErr::default()) } else { Ok(()) })
        .ignore_then(rule)
}

/// Adds the node that `rule` gives to the innermost open list.
#[inline]
pub(super) fn child<'a>(rule: impl Rule<'a, NodeId>) -> impl Rule<'a, ()> {
    custom(move |input| {
        let id = input.parse(&rule)?;
        input.state().builder.open_children.push(id);
        Ok(())
    })
}

/// Adds a node that covers what was matched.
#[inline]
pub(super) fn node(kind: NodeKind, matched: &mut Matched<'_, '_>) -> NodeId {
    let span = located(matched);
    matched.state().builder.node(kind, span)
}

/// Where what was matched is in the source.
#[inline]
pub(super) fn located(matched: &mut Matched<'_, '_>) -> Span {
    let run = matched.span();
    matched.state().span(run)
}

/// Parses one level deeper. Every cycle in a grammar passes through here.
#[inline]
pub(super) fn nested<'a, 'p, O>(
    input: &mut Input<'a, 'p>,
    rule: impl FnOnce(&mut Input<'a, 'p>) -> Outcome<O>,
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
