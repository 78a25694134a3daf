//! Errors as text for people, with the source line and a caret.
