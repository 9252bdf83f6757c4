//! An instance as the plugin read it.

use serde::Deserialize;

use super::Value;
use super::bytes::Bytes;

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub path: String,
    pub class_name: String,
    pub handle: String,
    pub name: Bytes,
    pub parent: Option<String>,
    pub properties: Vec<(String, Value)>,
    pub attributes: Vec<(String, Value)>,
    pub tags: Vec<Bytes>,
    /// Names and classes.
    pub children: Vec<(String, String)>,
    pub child_count: usize,
}

impl Item {
    pub fn property(&self, name: &str) -> Option<&Value> {
        self.properties.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    pub fn attribute(&self, name: &str) -> Option<&Value> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }
}
