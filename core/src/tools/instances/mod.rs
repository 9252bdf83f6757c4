//! The tools that add, change, move and remove instances, and take that back.

pub mod create;
pub mod delete;
pub mod modify;
pub mod move_items;
mod selection;
pub mod undo;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::place::outcome::Touched;
use crate::place::patch::Edits;
use crate::toolkit::paging::Row;

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Tags {
    /// As `inspect` prints them.
    Added(Vec<String>),
    Changed {
        /// The tags to add.
        #[serde(default)]
        add: Vec<String>,
        /// The tags to remove.
        #[serde(default)]
        remove: Vec<String>,
    },
}

fn edits(origin: String, properties: Map<String, Json>, attributes: Map<String, Json>, tags: Option<Tags>) -> Edits {
    let (add_tags, remove_tags) = match tags {
        Some(Tags::Added(add)) => (add, Vec::new()),
        Some(Tags::Changed { add, remove }) => (add, remove),
        None => Default::default(),
    };
    Edits { origin, properties, attributes, add_tags, remove_tags, ..Edits::default() }
}

/// A row of a write's answer: the instance, and at most one further column.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Written {
    path: String,
    class_name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    handle: Option<String>,
    #[serde(flatten)]
    fields: Map<String, Json>,
    #[serde(skip)]
    cell: Option<String>,
}

impl Written {
    pub fn of(touched: &Touched) -> Self {
        Self {
            path: touched.path.clone(),
            class_name: touched.class_name.clone(),
            handle: touched.handle.clone(),
            fields: Map::new(),
            cell: None,
        }
    }

    pub fn column(mut self, name: &str, value: impl Into<Json>) -> Self {
        let value = value.into();
        self.cell = Some(value.to_string());
        self.fields.insert(name.to_owned(), value);
        self
    }
}

impl Row for Written {
    fn text(&self) -> String {
        let cell = self.cell.as_ref().map(|cell| format!(" | {cell}"));
        format!("{} | {}{}", self.path, self.class_name, cell.unwrap_or_default())
    }
}
