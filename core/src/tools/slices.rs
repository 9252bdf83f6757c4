//! A long list comes from the plugin in slices, so that encoding it never holds Studio up.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{Call, USUAL_TIMEOUT};
use crate::Result;

#[derive(Deserialize)]
pub struct Slice<T> {
    items: Vec<T>,
    /// The ticket for the next slice.
    rest: Option<u64>,
}

impl<T: DeserializeOwned> Slice<T> {
    /// This slice and all after it.
    pub async fn gather(mut self, call: &Call) -> Result<Vec<T>> {
        while let Some(ticket) = self.rest {
            let next: Self = call.request("slice", json!({ "ticket": ticket }), USUAL_TIMEOUT).await?;
            self.items.extend(next.items);
            self.rest = next.rest;
        }
        Ok(self.items)
    }
}
