//! `.rbxlx` and `.rbxmx`.

use std::{
    borrow::Cow,
    collections::{BTreeSet, HashSet},
    ops::Range,
    slice,
};

use rbx_dom_weak::{
    Instance, Ustr, WeakDom,
    types::{BinaryString, Ref, Variant, VariantType},
};
use rbx_xml::{DecodeOptions, DecodePropertyBehavior, EncodeOptions, EncodePropertyBehavior};

use crate::{Document, Error, Layout, NAME_BYTES, attributes, values, xml_bytes};

/// The value types that `rbx_xml` reads. It skips any other without an error.
const KNOWN_TAGS: &str = "Axes BinaryString bool Color3 Color3uint8 ColorSequence Content ContentId CoordinateFrame \
                          double Faces float Font int int64 NetAssetRef NumberRange NumberSequence \
                          OptionalCoordinateFrame PhysicalProperties ProtectedString Ray Rect2D Ref \
                          SecurityCapabilities SharedString string token UDim UDim2 UniqueId Vector2 Vector2int16 \
                          Vector3 Vector3int16";

/// Noncharacters that carry through the parser what it would drop and Studio keeps: a CR in a
/// string, and a string of nothing but spaces.
const CARRIAGE_RETURN: &str = "\u{fdd0}";
const PADDING: &str = "\u{fdd1}";

pub fn read(bytes: &[u8]) -> Result<Document, Error> {
    let text = str::from_utf8(bytes).map_err(|error| match error.error_len() {
        None => Error::Truncated,
        Some(_) => Error::Damaged(format!("byte {} is not UTF-8 text", error.valid_up_to())),
    })?;
    let text = with_studio_line_endings(text.trim_start_matches('\u{feff}').trim_start());
    crate::nesting::check_text(&text)?;
    let text = xml_bytes::standard(&text);
    let has_bytes = matches!(text, Cow::Owned(_));
    let outline = roxmltree::Document::parse(&text).map_err(|error| match text.contains("</roblox>") {
        true => Error::Damaged(error.to_string()),
        false => Error::Truncated,
    })?;
    if !outline.root_element().has_tag_name("roblox") {
        return Err(Error::Foreign);
    }

    let known: HashSet<&str> = KNOWN_TAGS.split_whitespace().collect();
    let mut losses = BTreeSet::new();
    let mut urls = HashSet::new();
    let mut rewrites = Vec::new();
    for list in outline.descendants().filter(|node| node.has_tag_name("Properties")) {
        let class = list.parent().and_then(|item| item.attribute("class")).unwrap_or_default();
        for property in list.children().filter(roxmltree::Node::is_element) {
            let (tag, name) = (property.tag_name().name(), property.attribute("name").unwrap_or_default());
            if !known.contains(tag) {
                losses.insert(format!("{class}.{name}, whose type ({tag}) is unknown to this version"));
            } else if tag == "Content" && property.children().any(|child| child.has_tag_name("url")) {
                urls.insert((Ustr::from(class), Ustr::from(name)));
            } else if let ("Content" | "ContentId", Some(source)) = (tag, property.first_element_child())
                && matches!(source.tag_name().name(), "binary" | "hash")
            {
                // Studio long ago stopped reading assets that are held in the file.
                rewrites.push((source.range(), "<null></null>".to_owned()));
            } else if let ("string" | "ProtectedString", Some(value)) = (tag, property.text()) {
                let element = &text[property.range()];
                if element.contains('\r') || value.trim().is_empty() {
                    let start = property.range().start;
                    rewrites.extend(element.find('>').zip(element.rfind('<')).map(|(open, close)| {
                        let shielded = element[open + 1..close].replace('\r', CARRIAGE_RETURN) + PADDING;
                        (start + open + 1..start + close, shielded)
                    }));
                }
            }
        }
    }
    let entries = outline
        .root_element()
        .children()
        .filter(|node| node.has_tag_name("Meta"))
        .filter_map(|node| Some((node.attribute("name")?.to_owned(), node.text().unwrap_or_default().to_owned())))
        .collect();
    drop(outline);
    let text = rewrite(&text, &rewrites);

    let options = DecodeOptions::new().property_behavior(DecodePropertyBehavior::NoReflection);
    let dom = rbx_xml::from_str(&text, options).map_err(|error| Error::Damaged(error.to_string()))?;
    let mut document = Document::new(dom);
    restore_urls(&mut document.dom, &urls);
    if !rewrites.is_empty() {
        unshield(&mut document.dom);
    }
    if has_bytes {
        restore_bytes(&mut document.dom);
    }
    restore_types(&mut document.dom);
    document.metadata.entries = entries;
    document.losses = losses.into_iter().collect();
    Ok(document)
}

/// Studio ends its own lines with LF and keeps a CR only inside a string that has one. CRLF
/// between the tags therefore means that git or an editor converted the whole file.
fn with_studio_line_endings(text: &str) -> Cow<'_, str> {
    match text.split_once('\n') {
        Some((first, _)) if first.ends_with(">\r") => text.replace("\r\n", "\n").into(),
        _ => text.into(),
    }
}

fn rewrite(text: &str, rewrites: &[(Range<usize>, String)]) -> String {
    let mut rewritten = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, new) in rewrites {
        rewritten += &text[copied..range.start];
        rewritten += new;
        copied = range.end;
    }
    rewritten + &text[copied..]
}

fn unshield(dom: &mut WeakDom) {
    for_each_instance(dom, |instance| {
        let strings = instance.properties.values_mut().filter_map(|value| match value {
            Variant::String(text) => Some(text),
            _ => None,
        });
        for text in strings.chain([&mut instance.name]) {
            if let Some(shielded) = text.strip_suffix(PADDING) {
                *text = shielded.replace(CARRIAGE_RETURN, "\r");
            }
        }
    });
}

fn restore_bytes(dom: &mut WeakDom) {
    for_each_instance(dom, |instance| {
        for value in instance.properties.values_mut() {
            if let Variant::String(text) = value {
                *value = values::string(&xml_bytes::restored(text));
            }
        }
        let name = xml_bytes::restored(&instance.name);
        instance.name = String::from_utf8_lossy(&name).into_owned();
        if let bytes @ Variant::BinaryString(_) = values::string(&name) {
            instance.properties.insert(NAME_BYTES.into(), bytes);
        }
    });
}

/// `<url>` marks the older content type, which matters for properties that the database lacks.
fn restore_urls(dom: &mut WeakDom, urls: &HashSet<(Ustr, Ustr)>) {
    for_each_instance(dom, |instance| {
        for (name, value) in &mut instance.properties {
            if matches!(value, Variant::Content(_))
                && urls.contains(&(instance.class, *name))
                && Layout::of(instance.class).declared_type(*name).is_none()
                && let Some(url) = values::convert(value, VariantType::ContentId)
            {
                *value = url;
            }
        }
    });
}

fn restore_types(dom: &mut WeakDom) {
    for_each_instance(dom, |instance| {
        for (name, value) in &mut instance.properties {
            values::restore_types(instance.class, *name, slice::from_mut(value));
        }
    });
}

/// Every instance but the root, so that each can be borrowed mutably in turn.
fn referents(dom: &WeakDom) -> Vec<Ref> {
    dom.descendants().skip(1).map(|instance| instance.referent()).collect()
}

fn for_each_instance(dom: &mut WeakDom, mut change: impl FnMut(&mut Instance)) {
    for referent in referents(dom) {
        dom.get_by_ref_mut(referent).into_iter().for_each(&mut change);
    }
}

pub fn write(document: &mut Document) -> Result<Vec<u8>, Error> {
    crate::nesting::check_tree(&document.dom)?;
    replace_unwritable_text(document);
    // Studio writes the attributes that hold instances right after the others, and the encoder sorts by name.
    let sorted = format!("{}{PADDING}", attributes::BLOB);
    let has_references = rename_references(&mut document.dom, attributes::REFERENCE, &sorted);
    let options = EncodeOptions::new().property_behavior(EncodePropertyBehavior::NoReflection);
    let mut bytes = Vec::new();
    rbx_xml::to_writer(&mut bytes, &document.dom, document.dom.root().children(), options)
        .map_err(|error| Error::Unwritable(error.to_string()))?;
    if has_references {
        rename_references(&mut document.dom, &sorted, attributes::REFERENCE);
        let [from, to] = [&sorted, attributes::REFERENCE].map(|name| format!("<Ref name=\"{name}"));
        bytes = String::from_utf8_lossy(&bytes).replace(&from, &to).into_bytes();
    }

    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let mut entries = String::new();
    for (name, value) in &document.metadata.entries {
        entries += &format!("\n  <Meta name=\"{}\">{}</Meta>", escape(name), escape(value));
    }
    let root_end = bytes.iter().position(|byte| *byte == b'>').map_or(0, |index| index + 1);
    if bytes[..root_end].ends_with(b"/>") {
        return Ok(format!("<roblox version=\"4\">{entries}\n</roblox>").into_bytes());
    }
    bytes.splice(root_end..root_end, entries.into_bytes());
    Ok(bytes)
}

fn rename_references(dom: &mut WeakDom, prefix: &str, new_prefix: &str) -> bool {
    let mut found = false;
    for_each_instance(dom, |instance| {
        let renamed: Vec<_> = instance.properties.extract_if(|name, _| name.starts_with(prefix)).collect();
        for (name, value) in renamed {
            instance.properties.insert(name.replacen(prefix, new_prefix, 1).into(), value);
            instance.properties.entry(attributes::BLOB.into()).or_insert_with(|| BinaryString::new().into());
            found = true;
        }
    });
    found
}

/// XML has no spelling for most control characters or for bytes that are not UTF-8.
fn replace_unwritable_text(document: &mut Document) {
    for referent in referents(&document.dom) {
        let Some(instance) = document.dom.get_by_ref_mut(referent) else {
            continue;
        };
        let layout = Layout::of(instance.class);
        let mut replaced = Vec::new();
        let name = instance.properties.remove(&NAME_BYTES.into()).unwrap_or_else(|| instance.name.as_str().into());
        if let Some(text) = replacement(&name) {
            instance.name = text;
            replaced.push("Name");
        }
        for (name, value) in &mut instance.properties {
            let is_text = matches!(value, Variant::String(_) | Variant::ContentId(_))
                || layout.declared_type(*name) == Some(VariantType::String);
            if is_text && let Some(text) = replacement(value) {
                *value = text.into();
                replaced.push(name.as_str());
            }
        }
        for name in replaced {
            let path = document.dom.full_path_of(referent, ".");
            document.losses.push(format!("bytes in the {name} of {path} that only the binary format can hold"));
        }
    }
}

fn replacement(value: &Variant) -> Option<String> {
    let is_illegal = |c: char| u8::try_from(c).is_ok_and(xml_bytes::is_refused) || matches!(c, '\u{fffe}' | '\u{ffff}');
    let bytes = values::bytes(value)?;
    let text = String::from_utf8_lossy(&bytes);
    (matches!(text, Cow::Owned(_)) || text.contains(is_illegal)).then(|| text.replace(is_illegal, "\u{fffd}"))
}
