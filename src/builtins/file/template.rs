//! Functions that render a template.

use crate::diagnostic::{Error, ErrorKind, Result, Source};
use crate::function::{Call, DYNAMIC, MARKS, Raw};
use crate::syntax::is_identifier;
use crate::value::{Type, Value};

pub(super) fn from_file(call: &Call, path: &str, variables: Raw) -> Result<Value> {
    render(call, Source::new(path, super::file(call, path)?), &variables)
}

/// Terraform's `templatestring`, which takes and gives nothing but a string.
pub(super) fn from_reference(call: &Call, template: Raw<DYNAMIC>, variables: Raw) -> Result<Value> {
    let text = template.as_str().ok_or_else(|| {
        Error::from(ErrorKind::mismatch("a string", template.noun())).in_argument(0)
    })?;
    call.rules().convert(&render(call, Source::new("template", text), &variables)?, &Type::String)
}

/// OpenTofu's `templatestring`, whose result is marked only where it uses a marked variable.
pub(super) fn from_string(call: &Call, template: &str, variables: Raw<MARKS>) -> Result<Value> {
    render(call, Source::new("template", template), &variables)
}

fn render(call: &Call, template: Source, variables: &Value) -> Result<Value> {
    let profile = &call.profile().functions;
    if call.renderer.template_depth() > 0 && !profile.nested_templates {
        return Err(Error::new("a template cannot render another template"));
    }
    let Some(mut entries) = variables.entries() else {
        return Err(
            Error::from(ErrorKind::mismatch("a map or object", variables.noun())).in_argument(1)
        );
    };
    if profile.checks_template_names
        && let Some((name, _)) = entries.find(|(name, _)| !is_identifier(name))
    {
        return Err(Error::new(format!("{name:?} cannot be the name of a template variable"))
            .in_argument(1));
    }
    let result = call.renderer.render(template, variables)?;
    if result.is_null() && !profile.null_templates {
        return Err(Error::new("the template gives null"));
    }
    Ok(result)
}
