//! A whole file, for tools that give its blocks a meaning of their own.

use std::fmt;

use triomphe::Arc;

use super::{Engine, Expression};
use crate::diagnostic::{ErrorKind, Result, Source};
use crate::syntax::ast::{self, Ast};
use crate::syntax::parse_body;

/// A parsed file in HCL's native syntax.
///
/// ```
/// use hcl_eval::{Engine, Source};
///
/// let file = Engine::default().parse_file(Source::new("web.nomad", "job \"web\" { count = 1 + 2 }"))?;
/// let job = file.root().blocks().next().unwrap();
/// assert_eq!((job.kind(), job.labels().next()), ("job", Some("web")));
/// let (name, count) = job.attributes().next().unwrap();
/// assert_eq!((name, count.eval(&())?.as_i64()), ("count", Some(3)));
/// # Ok::<(), hcl_eval::Error>(())
/// ```
pub struct Document {
    engine: Engine,
    ast: Arc<Ast>,
    body: ast::Body,
}

/// A block of a [`Document`], or its top level.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    document: &'a Document,
    header: Option<&'a ast::Block>,
}

impl Engine {
    /// Parses a file of any blocks and attributes. To read Terraform's, load a module instead.
    ///
    /// Fails in 0.7 and 0.11, whose files do not say what is a block and what is a value.
    pub fn parse_file(&self, source: Source) -> Result<Document> {
        if self.dialect().is_legacy() {
            return Err(ErrorKind::Input(
                "this dialect's files can only be read as a module".into(),
            )
            .into());
        }
        let (ast, body) = parse_body(source, self.0.dialect.profile(), &self.0.limits)?;
        Ok(Document { engine: self.clone(), ast, body })
    }
}

impl Document {
    /// The top level, as a block with an empty kind.
    pub fn root(&self) -> Block<'_> {
        Block { document: self, header: None }
    }
}

impl<'a> Block<'a> {
    /// The word that begins it, such as `resource`.
    pub fn kind(self) -> &'a str {
        self.header.map_or("", |header| self.document.ast.name(header.kind))
    }

    /// The labels after its kind.
    pub fn labels(self) -> impl Iterator<Item = &'a str> {
        self.header
            .into_iter()
            .flat_map(|header| &header.labels)
            .map(|&label| self.document.ast.name(label))
    }

    /// Its attributes, in source order.
    pub fn attributes(self) -> impl ExactSizeIterator<Item = (&'a str, Expression)> {
        let Document { engine, ast, .. } = self.document;
        self.body().attributes.iter().map(|attribute| {
            let expression =
                Expression { engine: engine.clone(), ast: Arc::clone(ast), expr: attribute.value };
            (ast.name(attribute.name), expression)
        })
    }

    /// The blocks directly inside it, in source order.
    pub fn blocks(self) -> impl ExactSizeIterator<Item = Self> {
        self.body().blocks.iter().map(move |block| Self { header: Some(block), ..self })
    }

    fn body(self) -> &'a ast::Body {
        self.header.map_or(&self.document.body, |header| &header.body)
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Document({})", self.ast.source.name())
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Block({})", self.kind())
    }
}
