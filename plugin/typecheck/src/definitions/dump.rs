//! Classes and enums, from the API dump.

use serde::Deserialize;

use super::{
    corrections::{UNDOCUMENTED_ENUMS, corrected, undocumented},
    types::{Parameter, Types, list, optional, required},
};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Dump {
    classes: Vec<Class>,
    enums: Vec<Enum>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Class {
    name: String,
    superclass: String,
    #[serde(default)]
    tags: Tags,
    members: Vec<Member>,
}

/// Studio's own dumps mix objects in with the names.
#[derive(Default, Deserialize)]
struct Tags(Vec<serde_json::Value>);

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Member {
    member_type: String,
    name: String,
    security: Security,
    #[serde(default)]
    tags: Tags,
    #[serde(default)]
    parameters: Vec<Argument>,
    #[serde(rename = "ReturnType", alias = "ValueType")]
    result: Option<Type>,
}

#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "PascalCase")]
enum Security {
    Whole(String),
    Split { read: String, write: String },
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Argument {
    r#type: Type,
    default: Option<serde_json::Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Type {
    category: String,
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Enum {
    name: String,
    items: Vec<Item>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Item {
    name: String,
}

impl Tags {
    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|tag| tag == name)
    }
}

impl Type {
    /// Some enums share a name with a class or a datatype.
    fn qualified(&self) -> String {
        if self.category == "Enum" { format!("Enum.{}", self.name) } else { self.name.clone() }
    }
}

fn open_to_plugins(level: &str) -> bool {
    matches!(level, "None" | "PluginSecurity")
}

impl Member {
    fn declaration(&self, class: &str, types: &Types) -> Option<String> {
        let (read, write) = match &self.security {
            Security::Whole(level) => (level, level),
            Security::Split { read, write } => (read, write),
        };
        if !open_to_plugins(read) || self.tags.has("NotScriptable") {
            return None;
        }
        let luau = corrected(class, &self.name).map_or_else(|| self.luau(class, types), String::from);
        let access = if self.tags.has("ReadOnly") || !open_to_plugins(write) { "read " } else { "" };
        // A few Studio settings have spaces in their names, and that form takes no access word.
        Some(if self.name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
            format!("\t{access}{}: {luau}", self.name)
        } else {
            format!("\t[{:?}]: {luau}", self.name)
        })
    }

    fn luau(&self, class: &str, types: &Types) -> String {
        let result = self.result.as_ref().map_or("()".into(), |result| types.value(&result.qualified()));
        let received = list(self.parameters.iter().map(|each| required(types.value(&each.r#type.qualified()))));
        match self.member_type.as_str() {
            "Event" => format!("RBXScriptSignal<({received})>"),
            "Callback" => format!("(({received}) -> ...any)?"),
            "Function" => {
                let taken = self.parameters.iter().map(|each| Parameter {
                    luau: types.argument(&each.r#type.qualified()),
                    optional: each.default.is_some(),
                });
                format!("({}) -> {result}", list([required(class.into())].into_iter().chain(taken)))
            }
            _ if self.result.as_ref().is_some_and(|held| held.category == "Class") => optional(&result),
            _ => result,
        }
    }
}

impl Dump {
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        let mut dump: Self = serde_json::from_str(text)?;
        for &(name, items) in UNDOCUMENTED_ENUMS {
            if !dump.enum_names().any(|known| known == name) {
                let items = items.iter().map(|&name| Item { name: name.into() }).collect();
                dump.enums.push(Enum { name: name.into(), items });
            }
        }
        Ok(dump)
    }

    pub fn class_names(&self) -> impl Iterator<Item = &str> {
        self.classes.iter().map(|class| class.name.as_str())
    }

    pub fn enum_names(&self) -> impl Iterator<Item = &str> {
        self.enums.iter().map(|each| each.name.as_str())
    }

    pub fn declare_enums(&self, lines: &mut Vec<String>) {
        for Enum { name, items } in &self.enums {
            lines.push(format!("declare extern type Enum{name} extends EnumItem with end"));
            lines.push(format!("declare extern type Enum{name}Items extends Enum with"));
            lines.extend(items.iter().map(|item| format!("\t[{:?}]: Enum{name}", item.name)));
            lines.push(format!("\tGetEnumItems: (Enum) -> {{ Enum{name} }}"));
            lines.push(format!("\tFromName: (Enum, string) -> Enum{name}?"));
            lines.push(format!("\tFromValue: (Enum, number) -> Enum{name}?\nend"));
        }
        lines.push("declare extern type Enums with\n\tGetEnums: (Enums) -> { Enum }".into());
        lines.extend(self.enum_names().map(|name| format!("\t{name}: Enum{name}Items")));
        lines.push("end\ndeclare Enum: Enums\nexport type EnumItemTypes = {".into());
        lines.extend(self.enum_names().map(|name| format!("\t{name}: Enum{name},")));
        lines.push("}".into());
    }

    pub fn declare_classes(&self, types: &Types, lines: &mut Vec<String>) {
        self.declare_subclasses(None, types, lines);
        let mut set = |name: &str, belongs: fn(&Tags) -> bool| {
            lines.push(format!("export type {name} = {{"));
            let members = self.classes.iter().filter(|class| belongs(&class.tags));
            lines.extend(members.map(|class| format!("\t{0}: {0},", class.name)));
            lines.push("}".into());
        };
        set("AllClasses", |_| true);
        set("ServiceClasses", |tags| tags.has("Service"));
        set("CreatableClasses", |tags| !tags.has("NotCreatable"));
    }

    /// Luau wants a superclass declared before its subclasses.
    fn declare_subclasses(&self, parent: Option<&str>, types: &Types, lines: &mut Vec<String>) {
        for class in self.classes.iter().filter(|class| class.superclass == parent.unwrap_or("<<<ROOT>>>")) {
            let extends = parent.map_or(String::new(), |parent| format!(" extends {parent}"));
            lines.push(format!("declare extern type {}{extends} with", class.name));
            lines.extend(class.members.iter().filter_map(|member| member.declaration(&class.name, types)));
            lines.extend(undocumented(&class.name).iter().map(|member| format!("\t{member}")));
            lines.push("end".into());
            self.declare_subclasses(Some(&class.name), types, lines);
        }
    }
}
