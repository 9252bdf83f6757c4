//! A long list comes from the plugin in slices, so that encoding it never holds Studio up.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::json;

use super::{Call, USUAL_TIMEOUT};
use crate::Result;

#[derive(Deserialize)]
pub struct Slice<T> {
    items: Vec<T>,
    /// The ticket for the next slice.
    rest: Option<u64>,
}

/// A slice after the first, which comes as JSON in a string.
struct Encoded<T>(Slice<T>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Encoded<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
    }
}

impl<T: DeserializeOwned> Slice<T> {
    /// This slice and all after it.
    pub async fn gather(mut self, call: &Call) -> Result<Vec<T>> {
        while let Some(ticket) = self.rest {
            let Encoded::<T>(next) = call.request("slice", json!({ "ticket": ticket }), USUAL_TIMEOUT).await?;
            self.items.extend(next.items);
            self.rest = next.rest;
        }
        Ok(self.items)
    }
}
