//! Cuts a long answer between rows, and holds the rest for a cursor, so that a later page costs
//! Studio nothing and never skips or repeats a row.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::{Answer, Call, MAX_TEXT_CHARACTERS};
use crate::sync::lock;
use crate::{Error, Result};

pub const USUAL_LIMIT: usize = 100;
pub const NO_LIMIT: usize = usize::MAX;

const MAX_HELD: usize = 64;
const MAX_HELD_BYTES: usize = 64 << 20;
const MAX_NOTES_LENGTH: usize = 8000;
/// For the paging note, and the one in which the runtime names the place.
const SPARE_ROOM: usize = 600;

pub trait Row: Serialize + Send + Sync + 'static {
    fn text(&self) -> String;
}

impl Row for String {
    fn text(&self) -> String {
        self.clone()
    }
}

trait Rows: Send + Sync {
    fn len(&self) -> usize;
    fn text(&self, position: usize) -> String;
    fn json(&self, position: usize) -> Json;
}

impl<R: Row> Rows for Vec<R> {
    fn len(&self) -> usize {
        self.len()
    }

    fn text(&self, position: usize) -> String {
        self[position].text()
    }

    fn json(&self, position: usize) -> Json {
        json!(self[position])
    }
}

type Observer = Box<dyn Fn(&Call, Range<usize>) + Send + Sync>;

/// A whole answer, before it is cut into pages.
pub struct Pages {
    summary: String,
    /// Before the rows, between them and after them, on every page.
    frame: [String; 3],
    rows: Box<dyn Rows>,
    /// The field of the typed output that holds a page's rows.
    field: Option<&'static str>,
    output: Map<String, Json>,
    notes: Vec<String>,
    /// The tool to give the cursor to, if not the one that was called.
    continued_by: Option<&'static str>,
    when_shown: Option<Observer>,
}

impl Pages {
    pub fn lines<R: Row>(summary: impl Into<String>, rows: Vec<R>) -> Self {
        Self {
            summary: summary.into(),
            frame: ["", "\n", ""].map(str::to_owned),
            rows: Box::new(rows),
            field: None,
            output: Map::new(),
            notes: Vec::new(),
            continued_by: None,
            when_shown: None,
        }
    }

    pub fn table<R: Row>(summary: impl Into<String>, header: &str, rows: Vec<R>) -> Self {
        let mut pages = Self::lines(summary, rows).rows_in("rows");
        pages.frame[0] = format!("{header}\n");
        pages
    }

    /// Each page is a JSON array, with an item to a line.
    pub fn json_array<R: Row>(summary: impl Into<String>, rows: Vec<R>) -> Self {
        Self { frame: ["[", ",\n", "]"].map(str::to_owned), ..Self::lines(summary, rows) }
    }

    #[must_use]
    pub fn rows_in(self, field: &'static str) -> Self {
        Self { field: Some(field), ..self }
    }

    #[must_use]
    pub fn continued_by(self, tool: &'static str) -> Self {
        Self { continued_by: Some(tool), ..self }
    }

    /// Adds the fields of `output` to the typed output of every page.
    #[must_use]
    pub fn with(mut self, output: impl Serialize) -> Self {
        if let Json::Object(fields) = json!(output) {
            self.output.extend(fields);
        }
        self
    }

    #[must_use]
    pub fn notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Has `observer` told of the rows that end on each page, as that page is given out.
    #[must_use]
    pub fn when_shown(self, observer: impl Fn(&Call, Range<usize>) + Send + Sync + 'static) -> Self {
        Self { when_shown: Some(Box::new(observer)), ..self }
    }

    /// The first page.
    pub fn answer(self, call: &Call, limit: usize) -> Answer {
        let id = uuid::Uuid::new_v4().simple().to_string()[..12].to_owned();
        let (answer, has_more) = self.page(call, &id, Position::default(), limit);
        if has_more {
            let bytes = (0..self.rows.len()).map(|position| self.rows.text(position).len()).sum();
            let tool = self.continued_by.unwrap_or(call.tool);
            call.services.held_pages.keep(Rest { id, tool, bytes, pages: self });
        }
        answer
    }

    fn note_lines(&self) -> String {
        let mut lines = String::new();
        for (shown, note) in self.notes.iter().enumerate() {
            if lines.len() + note.len() > MAX_NOTES_LENGTH {
                lines.push_str(&format!("\n[and {} more notes]", self.notes.len() - shown));
                break;
            }
            lines.push_str(&format!("\n[{note}]"));
        }
        lines
    }

    fn page(&self, call: &Call, id: &str, start: Position, limit: usize) -> (Answer, bool) {
        let [before, between, after] = &self.frame;
        let (notes, total) = (self.note_lines(), self.rows.len());
        let (limit, mut room) = match call.meta.is_unpaged {
            true => (NO_LIMIT, NO_LIMIT),
            false => (limit, MAX_TEXT_CHARACTERS - SPARE_ROOM - notes.len() - before.len()),
        };
        let (mut texts, mut typed) = (Vec::new(), Vec::new());
        let mut next = start;
        let mut paging_note = None;
        while next.row < total && texts.len() < limit && paging_note.is_none() {
            let whole = self.rows.text(next.row);
            let text: String = whole.chars().skip(next.offset).take(room).collect();
            let (length, whole_length) = (text.chars().count(), whole.chars().count());
            let is_cut = next.offset + length < whole_length;
            if is_cut && !texts.is_empty() {
                break;
            }
            if next.offset == 0 && self.field.is_some() {
                typed.push(self.rows.json(next.row));
            }
            texts.push(text);
            room = room.saturating_sub(length + between.len());
            if is_cut {
                next.offset += length;
                paging_note = Some(format!(
                    "Row {} of {total} is cut after {} of its {whole_length} characters",
                    next.row + 1,
                    next.offset
                ));
            } else {
                next = Position { row: next.row + 1, offset: 0 };
            }
        }

        if let Some(observer) = &self.when_shown {
            observer(call, start.row..next.row);
        }

        let cursor = (next.row < total).then(|| format!("{id}-{}-{}", next.row, next.offset));
        let mut text = format!("{before}{}{after}", texts.join(between));
        let shown = paging_note.unwrap_or_else(|| format!("Rows {} to {} of {total}", start.row + 1, next.row));
        match (&cursor, self.continued_by) {
            (Some(cursor), None) => text.push_str(&format!("\n[{shown}. For more, pass cursor \"{cursor}\"]")),
            (Some(cursor), Some(tool)) => {
                text.push_str(&format!("\n[{shown}. For more, call {tool} with cursor \"{cursor}\"]"))
            }
            (None, _) if start != Position::default() => text.push_str(&format!("\n[{shown}]")),
            (None, _) => {}
        }
        if total == 0 && after.is_empty() {
            text.clear();
        }
        text.push_str(&notes);

        let mut output = self.output.clone();
        if let Some(field) = self.field {
            output.insert(field.to_owned(), typed.into());
            output.insert("total".to_owned(), total.into());
        }
        output.extend(cursor.iter().map(|cursor| ("nextCursor".to_owned(), json!(cursor))));
        (Answer::new(&self.summary, text.trim_start_matches('\n'), output), cursor.is_some())
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Position {
    row: usize,
    /// In characters, within a row that is too long for one page.
    offset: usize,
}

/// An answer that has more pages.
struct Rest {
    id: String,
    /// The only tool that serves them, since policy may treat another differently.
    tool: &'static str,
    bytes: usize,
    pages: Pages,
}

#[derive(Default)]
pub(super) struct Held(Mutex<VecDeque<Arc<Rest>>>);

impl Held {
    fn keep(&self, rest: Rest) {
        let mut held = lock(&self.0);
        while !held.is_empty()
            && (held.len() >= MAX_HELD
                || held.iter().map(|other| other.bytes).sum::<usize>() + rest.bytes > MAX_HELD_BYTES)
        {
            held.pop_front();
        }
        held.push_back(Arc::new(rest));
    }

    /// What is being paged through is the last to be dropped.
    fn find(&self, id: &str) -> Option<Arc<Rest>> {
        let mut held = lock(&self.0);
        let position = held.iter().position(|rest| rest.id == id)?;
        let rest = held.remove(position)?;
        held.push_back(rest.clone());
        Some(rest)
    }
}

/// The page that `cursor` stands for.
pub fn resume(call: &Call, cursor: &str, limit: usize) -> Result<Answer> {
    let bad = |cause: &str, remedy: &str| Error::client("BAD_CURSOR", cause).at("cursor", "format").hint(remedy);
    let find = || {
        let mut parts = cursor.splitn(3, '-');
        let rest = call.services.held_pages.find(parts.next()?)?;
        let start = Position { row: parts.next()?.parse().ok()?, offset: parts.next()?.parse().ok()? };
        let rows = &rest.pages.rows;
        let exists = start.row < rows.len() && start.offset <= rows.text(start.row).chars().count();
        exists.then_some((rest, start))
    };
    match find() {
        Some((rest, start)) if rest.tool == call.tool => Ok(rest.pages.page(call, &rest.id, start, limit).0),
        Some((rest, _)) => Err(bad(
            &format!("That cursor belongs to {}, not to {}.", rest.tool, call.tool),
            &format!("Pass it to {}, or make this call without `cursor`.", rest.tool),
        )),
        None => Err(bad(
            "That cursor is not one that Studlink gave, or its result has been dropped for newer ones.",
            "Make the call again without `cursor`.",
        )),
    }
}
