//! A trace as text for people.

use std::fmt;

use super::{Remark, Role, Trace};
use crate::diagnostic::escape_controls;

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.headline();
        self.write_below(&mut text, "\n");
        f.write_str(&escape_controls(&text))
    }
}

impl Trace {
    fn headline(&self) -> String {
        let label = match self.role {
            Role::Part => String::new(),
            Role::Definition => format!("defined at {}: ", self.place),
            role => format!("{role}: "),
        };
        let text = self.text();
        match &self.result {
            Some(Ok(value)) if value.abridged() != text => {
                format!("{label}{text} → {}", value.abridged())
            }
            Some(Err(_)) if self.passes_on_a_failure() => format!("{label}{text} fails"),
            Some(Err(error)) => format!("{label}{text} fails: {error}"),
            _ => format!("{label}{text}"),
        }
    }

    fn passes_on_a_failure(&self) -> bool {
        self.steps.iter().any(|step| step.has_failed() && step.role != Role::Attempt)
    }

    /// Writes the remarks and steps, each after `margin`, which starts with a line break.
    fn write_below(&self, out: &mut String, margin: &str) {
        let has_steps = !self.steps.is_empty() || self.omitted > 0;
        for remark in &self.remarks {
            out.extend([
                margin,
                if has_steps { "│ " } else { "  " },
                "(",
                &remark.to_string(),
                ")",
            ]);
        }
        for (index, step) in self.steps.iter().enumerate() {
            let is_last = index + 1 == self.steps.len() && self.omitted == 0;
            out.extend([margin, if is_last { "└─ " } else { "├─ " }, &step.headline()]);
            step.write_below(out, &format!("{margin}{}", if is_last { "   " } else { "│  " }));
        }
        if self.omitted > 0 {
            out.extend([margin, &format!("└─ ... {} more", self.omitted)]);
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Part => "part",
            Self::Condition => "condition",
            Self::Taken => "taken",
            Self::NotTaken => "not taken",
            Self::Possible => "possible",
            Self::NotNeeded => "not needed",
            Self::Attempt => "tried",
            Self::Definition => "definition",
        })
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Converted(ty) => write!(f, "converted to {}", ty.abridged()),
            Self::DifferentTypes(left, right) => {
                write!(f, "{} never equals {}", left.abridged(), right.abridged())
            }
            Self::Origin(description, None) => f.write_str(description),
            Self::Origin(description, Some(place)) => write!(f, "{description} at {place}"),
            Self::Repeated => f.write_str("explained above"),
            Self::WaitsFor(addresses) => write!(f, "waits for {}", addresses.join(", ")),
            Self::MarkedBy(sources) => write!(f, "withheld because of {}", sources.join(", ")),
            Self::Withheld => {
                f.write_str("steps that would give away a sensitive value are left out")
            }
        }
    }
}
