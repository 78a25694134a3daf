//! Types as the commands print them.

use hcl_eval::{Type, Value};

/// The type of a value, less the attribute names of its sensitive parts, which may be secrets too.
pub fn shown_type(value: &Value) -> Type {
    let ty = value.ty();
    if !value.is_sensitive() && !value.is_ephemeral() {
        return ty;
    }
    match (&ty, value.entries(), value.as_slice()) {
        (Type::Object(_), Some(entries), _) => {
            Type::object(entries.map(|(name, part)| (name, shown_type(part))))
        }
        (Type::Tuple(_), _, Some(parts)) => Type::tuple(parts.iter().map(shown_type)),
        _ => without_names(&ty),
    }
}

fn without_names(ty: &Type) -> Type {
    match ty {
        Type::Object(_) => Type::Dynamic,
        Type::Tuple(members) => Type::tuple(members.types().iter().map(without_names)),
        Type::List(element) => Type::list(without_names(element)),
        Type::Set(element) => Type::set(without_names(element)),
        Type::Map(element) => Type::map(without_names(element)),
        _ => ty.clone(),
    }
}

/// A type as `type(...)` prints it in `terraform console`.
pub fn type_text(ty: &Type) -> String {
    let members = |open: &str, members: Vec<String>, close: &str| {
        let lines = members.iter().map(|member| format!("\n{member},").replace('\n', "\n    "));
        let last_break = if members.is_empty() { "" } else { "\n" };
        format!("{open}{}{last_break}{close}", String::from_iter(lines))
    };
    match ty {
        Type::Dynamic => "dynamic".into(),
        Type::List(element) => format!("list({})", type_text(element)),
        Type::Set(element) => format!("set({})", type_text(element)),
        Type::Map(element) => format!("map({})", type_text(element)),
        Type::Tuple(elements) => {
            members("tuple([", elements.types().iter().map(type_text).collect(), "])")
        }
        Type::Object(attributes) => {
            let attributes =
                attributes.attributes().map(|(name, ty)| format!("{name}: {}", type_text(ty)));
            members("object({", attributes.collect(), "})")
        }
        _ => ty.to_string(),
    }
}
