//! `tools/list` is held to what the strictest clients and model APIs accept.

use studlink_testkit::{App, Json};

const MAX_SCHEMA_BYTES: usize = 4000;
/// What rbx-studio-mcp's list takes.
const MAX_LIST_BYTES: usize = 67_058;
const TYPES: [&str; 6] = ["object", "array", "string", "number", "integer", "boolean"];

fn tools() -> Vec<Json> {
    App::start().client.tools().unwrap()
}

/// Every fault under `node`, each with where it is.
fn faults(at: &str, node: &Json, found: &mut Vec<String>) {
    let Some(schema) = node.as_object() else {
        return found.push(format!("{at} is not an object"));
    };
    for (keyword, value) in schema {
        let is_valid = match keyword.as_str() {
            "type" => TYPES.iter().any(|name| value == name),
            "description" => value.is_string(),
            "minimum" | "maximum" => value.is_number(),
            "minItems" | "maxItems" => value.is_u64(),
            "enum" => value.as_array().is_some_and(|names| !names.is_empty() && names.iter().all(Json::is_string)),
            "required" => value.as_array().is_some_and(|names| {
                names.iter().all(|name| name.as_str().is_some_and(|name| node["properties"].get(name).is_some()))
            }),
            "default" => !value.is_null(),
            "properties" | "items" => value.is_object(),
            "anyOf" => value.is_array(),
            _ => false,
        };
        found.extend((!is_valid).then(|| format!("{at} has {keyword}: {value}")));
    }
    found.extend(
        (schema.contains_key("type") == schema.contains_key("anyOf")).then(|| format!("{at} needs exactly one type")),
    );
    if node["type"] == "array" {
        faults(&format!("{at}[]"), &node["items"], found);
    }
    for choice in node["anyOf"].as_array().into_iter().flatten() {
        faults(at, choice, found);
    }
    for (name, member) in node["properties"].as_object().into_iter().flatten() {
        found.extend(member.get("description").is_none().then(|| format!("{at}.{name} is not explained")));
        faults(&format!("{at}.{name}"), member, found);
    }
}

#[test]
fn schemas_are_plain_typed_and_explained() {
    let mut found = Vec::new();
    for tool in tools() {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        assert!(schema["type"] == "object" && schema["properties"].is_object(), "{name}");
        assert!(schema.to_string().len() < MAX_SCHEMA_BYTES, "{name}");
        faults(name, schema, &mut found);
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn the_schema_check_sees_what_breaks_clients() {
    let broken = [
        r#"true"#,
        r#"{"type":"array"}"#,
        r#"{"type":["string","null"]}"#,
        r##"{"$ref":"#"}"##,
        r#"{"type":"integer","format":"uint32"}"#,
    ];
    for schema in broken {
        let mut found = Vec::new();
        faults("it", &serde_json::from_str(schema).unwrap(), &mut found);
        assert!(!found.is_empty(), "{schema}");
    }
}

#[test]
fn the_list_is_annotated_and_free_of_nulls() {
    let tools = tools();
    assert_eq!(tools.len(), 40);
    let text = Json::from(tools.clone()).to_string();
    assert!(!text.contains(":null"));
    for tool in &tools {
        let name = tool["name"].as_str().unwrap();
        assert!(name.len() <= 40 && name.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'_'), "{name}");
        assert!(tool["annotations"]["readOnlyHint"].is_boolean() && tool["description"].is_string(), "{name}");
    }
}

/// Or a policy rule on that op would miss the calls that leave it out.
#[test]
fn an_optional_op_states_its_default() {
    let lacks_default = |tool: &&Json| {
        let schema = &tool["inputSchema"];
        let op = ["op", "action"].into_iter().find(|name| schema["properties"].get(name).is_some());
        op.is_some_and(|op| {
            schema["properties"][op]["default"].is_null()
                && !schema["required"].as_array().is_some_and(|names| names.contains(&op.into()))
        })
    };
    let tools = tools();
    assert_eq!(tools.iter().filter(lacks_default).map(|tool| &tool["name"]).collect::<Vec<_>>(), [] as [&Json; 0]);
}

#[test]
fn the_list_is_no_longer_than_another_servers() {
    let bytes = Json::from(tools()).to_string().len();
    assert!(bytes <= MAX_LIST_BYTES, "{bytes}");
}
