//! What a save holds that no plugin can read. With it, a checkpoint of a file can be saved as a whole place.

use studlink_formats::{Encoding, Item};

use crate::place_file::{PlaceFile, Refusal};

const SUPPLIED: [&str; 4] = ["Camera", "StarterCharacterScripts", "StarterPlayerScripts", "Terrain"];

impl PlaceFile {
    /// The place, with nothing in `services` but what the engine supplies.
    pub fn fixtures(&self, services: &[String]) -> Result<Vec<u8>, Refusal> {
        let (mut contents, _) = self.whole(|model| model.snapshot())?;
        let (mut positions, mut is_emptied) = (Vec::<Option<usize>>::new(), false);
        for item in std::mem::take(&mut contents.items) {
            let parent = item.parent.map(|parent| positions[parent]);
            let is_kept = match parent {
                None => {
                    is_emptied = services.iter().any(|service| item.class == *service);
                    true
                }
                Some(parent) => parent.is_some() && (!is_emptied || SUPPLIED.contains(&item.class.as_str())),
            };
            positions.push(is_kept.then_some(contents.items.len()));
            contents.items.extend(is_kept.then(|| Item { parent: parent.flatten(), ..item }));
        }
        let written = contents.write(Encoding::Binary).map_err(|error| {
            Refusal::new(
                "SAVE_FAILED",
                format!("The place's services cannot be written: {error}."),
                "Save it as .rbxlx.",
            )
        })?;
        Ok(written.bytes)
    }
}
