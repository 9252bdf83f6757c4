//! The search behind `tree` and `find`.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::Detail;
use crate::Result;
use crate::place::Path;
use crate::place::reflection::Access;
use crate::tools::paging::{Pages, Row};
use crate::tools::slices::Slice;
use crate::tools::{Call, classes};

const TIMEOUT: Duration = Duration::from_secs(60);

/// All of its filters must hold.
#[derive(Default)]
pub struct Query<'a> {
    pub root: Option<&'a str>,
    pub depth: Option<u32>,
    pub class_name: Option<&'a str>,
    pub name_contains: Option<&'a str>,
    pub tag: Option<&'a str>,
    pub property_name: Option<&'a str>,
    pub property_value: Option<&'a Json>,
    pub handles: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Found<Rows = Vec<Hit>> {
    pub root: String,
    /// In no particular order.
    pub rows: Rows,
    pub searched: usize,
    /// Services that a search from the root leaves out.
    pub hidden: usize,
    /// Some instance had the property that was asked about.
    pub property_seen: bool,
    handle_prefix: String,
}

/// It arrives as an array, in the order of these fields, up to `serial`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub path: String,
    pub class_name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub child_count: Option<u32>,
    #[serde(skip_serializing)]
    pub depth: u32,
    #[serde(default, skip_serializing)]
    serial: Option<u64>,
    #[serde(skip_deserializing, skip_serializing_if = "String::is_empty")]
    pub handle: String,
}

impl Row for Hit {
    fn text(&self) -> String {
        let count = self.child_count.map(|count| count.to_string());
        let cells = [&*self.path, &self.class_name, count.as_deref().unwrap_or_default(), &self.handle];
        cells.into_iter().filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" | ")
    }
}

impl Query<'_> {
    pub async fn run(&self, call: &Call) -> Result<Found> {
        classes::check_filter(call, self.class_name).await?;
        let needle = self.name_contains.map(lower);
        let text =
            self.property_value.map(|value| lower(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
        let property = match self.property_name {
            Some(name) => {
                json!({ "name": name, "text": text, "options": self.readings(call, name)? })
            }
            None => Json::Null,
        };
        let params = json!({
            "root": Path::or_root(self.root)?,
            "depth": self.depth,
            "className": self.class_name,
            "tag": self.tag,
            "nameContains": needle,
            "capitals": capitals(needle.iter().chain(&text)),
            "property": property,
            "handles": self.handles,
        });
        let Found::<Slice<Hit>> { root, rows, searched, hidden, property_seen, handle_prefix } =
            call.request("query", params, TIMEOUT).await?;
        let mut rows = rows.gather(call).await?;
        for hit in &mut rows {
            hit.handle = hit.serial.map(|serial| format!("{handle_prefix}{serial}")).unwrap_or_default();
        }
        Ok(Found { root, rows, searched, hidden, property_seen, handle_prefix })
    }

    /// The wanted value as each class that has the property would hold it.
    fn readings(&self, call: &Call, name: &str) -> Result<Vec<Json>> {
        let Some(input) = self.property_value else {
            return Ok(Vec::new());
        };
        let declarations = classes::catalog(call)?.declarations(name).into_iter();
        let readable = declarations.filter(|property| property.access != Access::Closed);
        Ok(readable
            .map(|it| json!({ "owner": it.owner, "value": crate::place::Value::parse(&it.declared, input).ok() }))
            .collect())
    }
}

/// Letter by letter, as the plugin will.
fn lower(text: &str) -> String {
    text.chars().map(|letter| letter.to_lowercase().next().unwrap_or(letter)).collect()
}

/// The capitals of the letters in `texts` that Luau cannot lower itself.
fn capitals<'a>(texts: impl Iterator<Item = &'a String>) -> BTreeMap<String, char> {
    let letters = texts.flat_map(|text| text.chars()).filter(|letter| !letter.is_ascii());
    letters.map(|letter| (letter.to_uppercase().to_string(), letter)).collect()
}

impl Found {
    pub fn into_pages(mut self, summary: String, detail: Detail, handles: bool) -> Pages {
        let mut header = "path | className".to_owned();
        match detail {
            Detail::Concise => self.rows.iter_mut().for_each(|hit| hit.child_count = None),
            _ => header.push_str(" | childCount"),
        }
        if handles {
            header.push_str(" | handle");
        }
        let hidden = (self.hidden > 0)
            .then(|| format!("{} internal services are left out; name one in `path` to see it", self.hidden));
        Pages::table(summary, &header, self.rows)
            .with(json!({ "root": self.root, "searched": self.searched, "hiddenServices": self.hidden }))
            .notes(hidden)
    }
}
