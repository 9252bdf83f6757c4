//! Reading all that a place holds, for a checkpoint.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Slice;
use crate::Bytes;
use crate::op::ops;

ops! {
    /// The place in pieces, each of which is read again only once it has changed.
    ReadContent {
        /// The ids of the pieces that the service has. All others are read afresh.
        held: BTreeMap<String, bool>,
        /// By the class that declares them, the properties that hold an instance. The plugin keeps them.
        pointers: Option<BTreeMap<String, Vec<String>>>,
    } -> Content {
        name: "content",
        seconds: 300,
        gate: Read,
        fails: [ExportFailed],
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Content {
    /// An instance's handle is this and its serial.
    pub handles: String,
    /// Parents first, and siblings in order.
    pub pieces: Slice<Piece>,
    /// The serials of each instance that is left out because it is not Archivable, and of its parent.
    pub unsaved: Slice<(u64, u64)>,
    /// Absent where the engine cannot count them.
    pub terrain_cells: Option<u64>,
}

/// Some neighbouring siblings with all that is in them, or one instance without its children.
#[derive(Deserialize, JsonSchema)]
pub struct Piece {
    pub id: String,
    /// A serial, or 0 for `game`.
    pub parent: u64,
    /// Absent if the service has it.
    pub body: Option<PieceBody>,
}

#[derive(Deserialize, JsonSchema)]
pub struct PieceBody {
    /// Of its instances, depth first.
    pub serials: Vec<u64>,
    /// A digest of their names, which shows whether the model has them in that order.
    pub names: String,
    /// An .rbxm file in base64. Absent for an instance that no model can hold, such as a service.
    pub model: Option<String>,
    pub links: Vec<PieceLink>,
    /// By serial, the text of the scripts that are ahead of the model in the editor.
    pub drafts: Vec<(u64, Bytes)>,
}

/// A reference that leads out of its piece, and so is missing from the model.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PieceLink {
    pub from: u64,
    /// A property, or with a `$` an attribute.
    pub name: String,
    pub to: u64,
}
