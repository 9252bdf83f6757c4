//! Turns the type names of the dump and of the engine reference into Luau's.

use std::collections::HashSet;

pub struct Types<'a> {
    /// Classes and datatypes.
    pub named: HashSet<&'a str>,
    pub enums: HashSet<&'a str>,
}

pub struct Parameter {
    pub luau: String,
    pub optional: bool,
}

impl Types<'_> {
    /// A type that the sources leave undefined, as they do many result tables, becomes `any`.
    pub fn value(&self, name: &str) -> String {
        if name.contains('|') {
            return format!(
                "({})",
                name.split('|').map(|part| self.value(part.trim())).collect::<Vec<_>>().join(" | ")
            );
        }
        if let Some(inner) = name.strip_suffix('?') {
            return optional(&self.value(inner));
        }
        if let Some(item) = inside(name, "List<", ">").or(inside(name, "Array<", ">")).or(inside(name, "{", "}")) {
            return format!("{{ {} }}", self.value(item));
        }
        if let Some(item) = inside(name, "Tuple<", ">") {
            return format!("...{}", self.value(item));
        }
        match name {
            "bool" | "boolean" => "boolean",
            "int" | "int64" | "float" | "double" | "number" => "number",
            "string" | "ContentId" | "ProtectedString" | "BinaryString" => "string",
            "buffer" | "thread" | "nil" => name,
            "null" | "void" | "()" => "()",
            "Function" | "function" => "((...any) -> ...any)",
            "Tuple" => "...any",
            "Array" => "{ any }",
            "Instances" => "{ Instance }",
            "Dictionary" | "Map" | "table" => "{ [any]: any }",
            "OptionalCoordinateFrame" => "CFrame?",
            _ if self.named.contains(name) => name,
            _ => {
                let name = name.trim_start_matches("Enum.");
                return if self.enums.contains(name) { format!("Enum{name}") } else { "any".into() };
            }
        }
        .into()
    }

    /// As [`Self::value`], for an argument. Luau's tables are invariant, so `{ Instance }` would refuse
    /// a list of parts, and a dictionary type would refuse a record.
    pub fn argument(&self, name: &str) -> String {
        match self.value(name).as_str() {
            "{ [any]: any }" => "{}".into(),
            "{ [any]: any }?" => "{}?".into(),
            "{ Instance }" => "{ any }".into(),
            other => other.into(),
        }
    }
}

fn inside<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

pub fn optional(luau: &str) -> String {
    if luau == "any" || luau.ends_with('?') { luau.into() } else { format!("{luau}?") }
}

/// A parameter or result list without its brackets. A variadic entry ends it.
pub fn list(entries: impl IntoIterator<Item = Parameter>) -> String {
    let mut parts = Vec::new();
    for Parameter { luau, optional: may_omit } in entries {
        if luau.starts_with("...") {
            parts.push(luau);
            break;
        } else if luau != "()" {
            parts.push(if may_omit { optional(&luau) } else { luau });
        }
    }
    parts.join(", ")
}

pub fn required(luau: String) -> Parameter {
    Parameter { luau, optional: false }
}
