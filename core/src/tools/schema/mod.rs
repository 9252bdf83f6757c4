//! Argument schemas, in the narrow dialect that every MCP client and model API accepts: no
//! references, no boolean schemas, one type to a node, `items` on every array.

mod validate;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value as Json, json};

use crate::Result;

/// The full schema, which may be recursive. Calls are checked against this one.
pub struct Schema(Json);

impl Schema {
    pub fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
        let mut root = settings.into_generator().into_root_schema_for::<T>().to_value();
        simplify(&mut root);
        if root.get("properties").is_none() {
            root["properties"] = json!({});
        }
        Self(root)
    }

    pub(super) fn add(&mut self, name: &str, property: Json) {
        self.0["properties"][name] = property;
    }

    pub fn has(&self, name: &str) -> bool {
        self.0["properties"].get(name).is_some()
    }

    /// Checks arguments and gives them back without their nulls, which mean "absent".
    pub fn validate(&self, arguments: Map<String, Json>) -> Result<Map<String, Json>> {
        validate::arguments(&self.0, arguments, false)
    }

    /// As `validate`, but lets `{"$from": ...}` stand for any value, and puts a sample in its place.
    pub fn validate_template(&self, arguments: Map<String, Json>) -> Result<Map<String, Json>> {
        validate::arguments(&self.0, arguments, true)
    }

    /// The values of the argument that chooses what the tool does.
    pub fn ops(&self) -> impl Iterator<Item = &str> {
        let names = self.op_argument().and_then(|(_, schema)| schema["enum"].as_array());
        names.into_iter().flatten().filter_map(Json::as_str)
    }

    pub fn op_of(&self, arguments: &Map<String, Json>) -> Option<String> {
        let (name, schema) = self.op_argument()?;
        arguments.get(name).unwrap_or(&schema["default"]).as_str().map(str::to_owned)
    }

    fn op_argument(&self) -> Option<(&str, &Json)> {
        ["op", "action"].into_iter().find_map(|name| Some((name, self.0["properties"].get(name)?)))
    }

    /// The form for `tools/list`.
    pub fn published(&self) -> Map<String, Json> {
        let mut root = publish(&self.0);
        root.shift_remove("description");
        root
    }
}

/// Rewrites what schemars makes of `Option`, of documented enums and of `serde_json::Value`.
fn simplify(node: &mut Json) {
    if !node.is_object() {
        *node = json!({});
    }
    let Json::Object(schema) = node else { return };

    if let Some(Json::Array(mut choices)) = schema.shift_remove("oneOf").or_else(|| schema.shift_remove("anyOf")) {
        choices.retain(|choice| choice["type"] != "null");
        choices.iter_mut().for_each(simplify);
        let names: Option<Vec<&Vec<Json>>> = choices.iter().map(|choice| choice["enum"].as_array()).collect();
        let merged = match (names, choices.as_slice()) {
            (_, [only]) => only.clone(),
            (Some(names), _) => {
                json!({ "type": "string", "enum": names.into_iter().flatten().collect::<Vec<_>>() })
            }
            (None, _) => json!({ "anyOf": choices }),
        };
        for (keyword, value) in merged.as_object().into_iter().flatten() {
            schema.entry(keyword).or_insert_with(|| value.clone());
        }
    }
    if let Some(constant) = schema.shift_remove("const") {
        schema.insert("enum".into(), json!([constant]));
    }
    if let Some(Json::Array(names)) = schema.get_mut("enum") {
        names.retain(|name| !name.is_null());
    }
    if let Some(Json::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = types.as_slice() {
            schema["type"] = only.clone();
        }
    }

    for keyword in ["properties", "$defs"] {
        if let Some(Json::Object(members)) = schema.get_mut(keyword) {
            members.values_mut().for_each(simplify);
        }
    }
    for keyword in ["items", "additionalProperties"] {
        if let Some(inner) = schema.get_mut(keyword).filter(|inner| **inner != false) {
            simplify(inner);
        }
    }
}

fn publish(node: &Json) -> Map<String, Json> {
    let mut published = Map::new();
    let untitled = |inner: &Json| {
        // The comment on a Rust type is for us; the one on the field is for the model.
        let mut inner = publish(inner);
        inner.shift_remove("description");
        Json::Object(inner)
    };
    for (keyword, value) in node.as_object().into_iter().flatten() {
        let value = match (keyword.as_str(), value) {
            // A type that contains itself is spelt out once.
            ("$ref", _) => {
                published.insert("type".into(), "object".into());
                continue;
            }
            ("properties", Json::Object(members)) => {
                Json::Object(members.iter().map(|(name, member)| (name.clone(), publish(member).into())).collect())
            }
            // Every unsigned field has it, and it tells a model nothing.
            ("minimum", _) if value == 0 => continue,
            ("items", _) => untitled(value),
            ("anyOf", Json::Array(choices)) => choices.iter().map(untitled).collect(),
            ("description", Json::String(text)) => text.split_whitespace().collect::<Vec<_>>().join(" ").into(),
            ("default", Json::Bool(true) | Json::Number(_) | Json::String(_))
            | ("type" | "enum" | "required" | "minimum" | "maximum" | "minItems" | "maxItems", _) => value.clone(),
            _ => continue,
        };
        published.insert(keyword.clone(), value);
    }
    if !published.contains_key("type") && !published.contains_key("anyOf") {
        let types = ["string", "number", "boolean", "object"];
        published.insert("anyOf".into(), types.map(|name| json!({ "type": name })).into());
    }
    published
}
