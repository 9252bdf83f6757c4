//! Says why the plugin could not apply a patch, from the class that it met and what the client wrote.

use serde_json::Value as Json;

use crate::error::Category;
use crate::place::reflection::{self, Access, Catalog, Property};
use crate::place::value::Type;
use crate::place::{Patch, Value, excerpt, suggest};
use crate::tools::{Call, classes};
use crate::{Error, Result};

/// What the plugin says of the change that failed.
struct Facts<'a> {
    origin: Option<&'a str>,
    path: &'a str,
    class: &'a str,
    kind: &'a str,
    key: &'a str,
}

impl<'a> Facts<'a> {
    fn of(error: &'a Error) -> Self {
        let fact = |name: &str| error.details[name].as_str();
        let [path, class, kind, key] = ["path", "className", "kind", "key"].map(|name| fact(name).unwrap_or_default());
        Self { origin: fact("origin"), path, class, kind, key }
    }

    fn locate(&self, error: Error, field: &str, rule: &str) -> Error {
        match self.origin.filter(|origin| !origin.is_empty()) {
            Some(origin) => error.at(&format!("{origin}.{field}"), rule),
            None => error,
        }
    }
}

/// Whether the property that we could not type is one that Studio has and our database lacks. It has
/// now been learnt, so the patch can be sent again.
pub async fn is_news_to_us(call: &Call, error: &Error) -> Result<bool> {
    let Facts { class, key, .. } = Facts::of(error);
    let is_known = || classes::catalog(call).map(|catalog| catalog.property(class, key).is_some());
    Ok(error.code == "UNFIT_PROPERTY" && !is_known()? && classes::learn(call, class).await? && is_known()?)
}

pub fn explain(patch: &Patch, catalog: &Catalog, error: Error) -> Error {
    let facts = Facts::of(&error);
    let Facts { path, class, key, .. } = facts;
    let engine_said = excerpt(error.message.trim_end_matches('.'));
    let explained = match (&*error.code, facts.kind) {
        ("BAD_CLASS", _) => facts.locate(bad_class(class), "className", "enum"),
        ("UNFIT_PROPERTY", _) | ("REFUSED_VALUE", "property" | "source") => {
            let edits = patch.all_edits().into_iter().find(|edits| Some(&*edits.origin) == facts.origin);
            let input = edits.and_then(|edits| edits.properties.get(key));
            let explained = match catalog.property(class, key) {
                Some(property) => bad_property(&facts, &property, input, &engine_said, catalog),
                None => {
                    let ending = classes::suggest_property(catalog, class, key);
                    Error::client(
                        "UNKNOWN_PROPERTY",
                        format!("{class} ({path}) has no property {}{ending}", excerpt(key)),
                    )
                    .hint(format!("api with className \"{class}\" and inherited lists its properties."))
                }
            };
            facts.locate(explained, &format!("properties.{key}"), "type")
        }
        ("REFUSED_VALUE", "parent") => {
            Error::client("BAD_PARENT", format!("Studio would not move, add or remove {path}: {engine_said}."))
                .hint("Some instances are fixed where they are, or fit only certain parents.")
        }
        ("REFUSED_VALUE", kind) => {
            let explained = Error::client(
                "BAD_ATTRIBUTE",
                format!("Studio refused the {kind} {} of {path}: {engine_said}.", excerpt(key)),
            )
            .hint("An attribute's name has up to 100 letters, digits and _ . - /, and may not start with RBX.");
            facts.locate(explained, &format!("attributes.{key}"), "propertyNames")
        }
        ("EDIT_FAILED", _) => {
            let code = if engine_said.to_lowercase().contains("lock") { "SCRIPT_LOCKED" } else { "EDIT_FAILED" };
            Error::new(Category::Runtime, code, format!("Studio would not write the text of {path}: {engine_said}."))
                .hint("A teammate or a package may have it locked. Otherwise try again.")
        }
        _ => return error,
    };
    let hint = format!("{} Nothing was changed.", explained.hint.as_deref().unwrap_or_default());
    explained.hint(hint)
}

fn bad_class(class: &str) -> Error {
    if !reflection::is_class(class) {
        return classes::unknown_class("UNKNOWN_CLASS", class);
    }
    let hint = match reflection::is_service(class) {
        true => "It is a service, and the place has one already.",
        false => "It is abstract, or only the engine makes it. Choose a class that Studio can insert.",
    };
    Error::client("BAD_CLASS", format!("A {class} cannot be created.")).hint(hint)
}

fn bad_property(
    facts: &Facts,
    property: &Property,
    input: Option<&Json>,
    engine_said: &str,
    catalog: &Catalog,
) -> Error {
    let Facts { path, class, key, .. } = facts;
    match property.access {
        Access::Closed => {
            let ending = classes::suggest_property(catalog, class, key);
            return Error::client(
                "RESTRICTED_PROPERTY",
                format!("{class}.{key} exists, but is closed to plugins{ending}"),
            )
            .hint("If Studio's Properties panel shows it, ask the user to set it.");
        }
        Access::Read => {
            return Error::client("BAD_PROPERTY", format!("{class}.{key} is read-only.")).hint("Leave it out.");
        }
        Access::Write => {}
    }
    let declared = &property.declared;
    let cause = match (input.map(|input| Value::parse(declared, input)), declared) {
        (Some(Err(cause)), _) if cause.ends_with('?') => cause,
        (Some(Err(cause)), _) => format!("{cause}."),
        (Some(Ok(Value::Enum { item, .. })), Type::Enum(kind))
            if reflection::enum_items(kind).iter().all(|(name, _)| *name != item) =>
        {
            let names = reflection::enum_items(kind).into_iter().map(|(name, _)| name);
            format!("there is no such item{}", suggest::did_you_mean(&item, names))
        }
        _ => format!("Studio said \"{engine_said}\"."),
    };
    let given = input.map_or("that value".to_owned(), |input| excerpt(&input.to_string()));
    let ending = match property.deprecated {
        true => format!(", and is deprecated{}", classes::suggest_property(catalog, class, key)),
        false => ".".to_owned(),
    };
    Error::client("BAD_PROPERTY", format!("{key} of {path} ({}) cannot be {given}: {cause}", declared.name()))
        .hint(format!("It takes {}{ending}", declared.example()))
}
