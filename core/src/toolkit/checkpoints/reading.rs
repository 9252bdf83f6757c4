//! Reads a place as a snapshot, asking the plugin only for the pieces that have changed.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::place::snapshot::{Blob, Piece, Snapshot, Unread};
use crate::place::{Path, reflection};
use crate::protocol::ops::{PieceBody, PropertyList, ReadContent, ReadInstances};
use crate::sync::off_thread;
use crate::toolkit::Call;
use crate::{Error, Result};

const ATTEMPTS: usize = 3;

/// What was last read of one place.
#[derive(Default)]
pub struct Reader {
    /// By the plugin's ids.
    pieces: HashMap<String, Arc<Piece>>,
    fixtures: Option<Arc<Blob>>,
}

impl Call {
    /// The target as it is now.
    pub async fn snapshot(&self) -> Result<Arc<Snapshot>> {
        let reader = self.services.readers.of(self.editing_session()?);
        let mut reader = reader.lock().await;
        for _ in 0..ATTEMPTS {
            if let Some(snapshot) = self.read_pieces(&mut reader).await? {
                return Ok(Arc::new(snapshot));
            }
        }
        Err(Error::runtime("PLACE_UNSETTLED", "The place kept changing while it was being read.")
            .hint("Try again once nothing is adding or renaming instances.")
            .retryable())
    }

    /// As `snapshot`, but unless this is a dry run it does not rely on Studio having announced each change.
    pub(super) async fn snapshot_to_edit(&self) -> Result<Arc<Snapshot>> {
        if !self.meta.dry_run {
            self.services.readers.of(self.editing_session()?).lock().await.pieces.clear();
        }
        self.snapshot().await
    }

    fn editing_session(&self) -> Result<&Arc<crate::bridge::Session>> {
        self.session().and_then(|session| match session.info().context.is_playtest() {
            true => Err(Error::client("IN_PLAYTEST", "A running game has no checkpoints.").hint("Stop the playtest.")),
            false => Ok(session),
        })
    }

    /// `None` if some piece changed under the plugin's hands. The others are kept.
    async fn read_pieces(&self, reader: &mut Reader) -> Result<Option<Snapshot>> {
        let held = reader.pieces.keys().map(|id| (id.clone(), true)).collect();
        let pointers = reader.pieces.is_empty().then(|| reflection::pointer_properties().collect());
        let content = self.request(&ReadContent { held, pointers }).await?;
        let (mut listed, mut bodies) = (Vec::new(), Vec::new());
        for piece in self.gather(content.pieces).await? {
            bodies.extend(piece.body.map(|body| (piece.id.clone(), body)));
            listed.push((piece.id, piece.parent));
        }
        let unread = self.with_fixed_values(&content.handles, bodies).await?;
        let read = |(id, unread)| Ok(Piece::read(unread)?.map(|piece| (id, Arc::new(piece))));
        let read: Vec<Option<_>> = off_thread(move || unread.into_iter().map(read).collect()).await?;
        let mut known = std::mem::take(&mut reader.pieces);
        known.extend(read.into_iter().flatten());
        reader.pieces = listed.iter().filter_map(|(id, _)| known.remove_entry(id)).collect();

        let pieces = listed.iter().map(|(id, parent)| Some((*parent, reader.pieces.get(id)?.clone())));
        let Some(pieces) = pieces.collect::<Option<Vec<_>>>() else { return Ok(None) };
        if let Some(host) = self.host().filter(|_| reader.fixtures.is_none()) {
            let services = pieces.iter().filter(|(parent, _)| *parent == 0).filter_map(|(_, it)| it.fixed_class());
            let place = host.fixtures(services.map(str::to_owned).collect()).await?;
            reader.fixtures = Some(Arc::new(Blob::new(BASE64_STANDARD.decode(place).map_err(Error::internal)?)));
        }
        let (fixtures, unsaved) = (reader.fixtures.clone(), self.gather(content.unsaved).await?);
        Ok(Some(Snapshot { handles: content.handles, pieces, unsaved, terrain_cells: content.terrain_cells, fixtures }))
    }

    /// What no model can hold is read property by property.
    async fn with_fixed_values(
        &self,
        handles: &str,
        bodies: Vec<(String, PieceBody)>,
    ) -> Result<Vec<(String, Unread)>> {
        let handle =
            |body: &PieceBody| Some(format!("{handles}{}", body.serials.first()?)).filter(|_| body.model.is_none());
        let paths = Path::parse_all(&Vec::from_iter(bodies.iter().filter_map(|(_, body)| handle(body))))?;
        let read = ReadInstances { paths, list: Some(PropertyList::Stored), ..ReadInstances::default() };
        let items = if read.paths.is_empty() { Vec::new() } else { self.read_instances(read).await?.0 };
        let mut items: HashMap<_, _> = items.into_iter().map(|item| (item.handle.clone(), item)).collect();
        let unread = |(id, body)| (id, Unread { fixed: handle(&body).and_then(|it| items.remove(&it)), body });
        Ok(bodies.into_iter().map(unread).collect())
    }
}
