//! Files survive reading and writing, and bad ones are refused in words.

use std::{env, fs, path::PathBuf};

use rbx_dom_weak::{
    InstanceBuilder, WeakDom,
    types::{BinaryString, CFrame, Content, ContentId, Matrix3, Variant, VariantType, Vector3},
};
use rbx_reflection::{ClassDescriptor, DataType, PropertyDescriptor, ReflectionDatabase};
use studlink_formats::{Contents, Document, Encoding, Error, NAME_BYTES, convert, read, write};

const SCRIPT: &str = "<roblox version=\"4\">\n<Meta name=\"ExplicitAutoJoints\">true</Meta>\n<Item class=\"Script\" \
                      referent=\"a\"><Properties>\n<string name=\"Name\">Main</string>\n<ProtectedString \
                      name=\"Source\"><![CDATA[local a = 1\nreturn \
                      a\n]]></ProtectedString>\n</Properties></Item>\n</roblox>";

fn document(instances: impl IntoIterator<Item = InstanceBuilder>) -> Document {
    Document::new(WeakDom::new(InstanceBuilder::new("DataModel").with_children(instances)))
}

fn column(document: &Document, name: &str) -> Vec<Option<Variant>> {
    let instances = document.dom.descendants().skip(1);
    instances.map(|instance| instance.properties.get(&name.into()).cloned()).collect()
}

fn round_trip(document: Document, encoding: Encoding) -> Document {
    let written = write(document, encoding).unwrap();
    assert_eq!(written.losses, [""; 0]);
    read(&written.bytes).unwrap()
}

#[test]
fn xml_with_a_bom_or_crlf_reads_like_a_clean_file() {
    let clean = read(SCRIPT.as_bytes()).unwrap();
    for variant in [format!("\u{feff}{SCRIPT}"), SCRIPT.replace('\n', "\r\n"), format!("\n{SCRIPT}\n")] {
        assert_eq!(clean.differences(&read(variant.as_bytes()).unwrap()), [""; 0]);
    }
}

#[test]
fn awkward_text_survives_both_encodings() {
    for source in ["a\r\nb\r\n", " x = t[u[1]]> 2 ", "<&>\"", "\r", "\n", "é\u{1F600}"] {
        for encoding in [Encoding::Xml, Encoding::Binary] {
            let script = InstanceBuilder::new("Script").with_property("Source", source);
            assert_eq!(column(&round_trip(document([script]), encoding), "Source"), [Some(source.into())]);
        }
    }
}

#[test]
fn references_in_xml_are_bytes_as_studio_writes_them() {
    let name = |written: &str| Contents::read(SCRIPT.replace("Main", written).as_bytes()).unwrap().items.remove(0).name;
    assert_eq!(name("&#226;&#157;&#140; Close"), "\u{274c} Close".as_bytes());
    assert_eq!(name("&#27;[1m&#0;\u{1}&#255;&#195;&#169;"), b"\x1b[1m\0\x01\xff\xc3\xa9");
    assert_eq!(
        name("&#60;&amp;#226;&#10060;&#195;&#169;<![CDATA[&#226;\u{1b}]]>"),
        "<&#226;\u{274c}é&#226;\u{1b}".as_bytes()
    );
    let document = read(SCRIPT.replace("local a", "\u{1b}").as_bytes()).unwrap();
    assert_eq!(column(&document, "Source"), [Some("\u{1b} = 1\nreturn a\n".into())]);
}

#[test]
fn a_string_of_spaces_is_not_taken_for_indentation() {
    let document = read(SCRIPT.replace("Main", " ").as_bytes()).unwrap();
    assert_eq!(document.dom.descendants().nth(1).unwrap().name, " ");
}

#[test]
fn metadata_crosses_encodings() {
    let binary = convert(SCRIPT.as_bytes(), Encoding::Binary).unwrap().bytes;
    let xml = convert(&binary, Encoding::Xml).unwrap().bytes;
    assert_eq!(read(&xml).unwrap().metadata.entries, [("ExplicitAutoJoints".into(), "true".into())]);
}

#[test]
fn bytes_that_are_not_text_survive_binary_and_are_reported_in_xml() {
    let bytes = Variant::from(BinaryString::from(b"a\xE2\xFFb".as_slice()));
    let build = || {
        let odd = InstanceBuilder::new("StringValue").with_property(NAME_BYTES, bytes.clone());
        let plain = InstanceBuilder::new("StringValue").with_name("Plain");
        document([odd.with_property("Value", bytes.clone()), plain.with_property("Value", "text")])
    };
    let reread = round_trip(build(), Encoding::Binary);
    assert_eq!(column(&reread, NAME_BYTES), [Some(bytes.clone()), None]);
    assert_eq!(column(&reread, "Value"), [Some(bytes.clone()), Some("text".into())]);
    assert_eq!(write(build(), Encoding::Xml).unwrap().losses.len(), 2);
}

#[test]
fn nearly_aligned_rotations_are_not_rounded() {
    let rows = [(-4.371139e-8, 0.0, 1.0), (0.0, 1.0, 0.0), (-1.0, 0.0, -4.371139e-8)];
    let [x, y, z] = rows.map(|(x, y, z)| Vector3::new(x, y, z));
    let frame = CFrame::new(Vector3::new(1.0, 2.0, 3.0), Matrix3::new(x, y, z));
    let part = |frame: CFrame| InstanceBuilder::new("Part").with_property("CFrame", frame);
    let model = InstanceBuilder::new("Model").with_property("WorldPivotData", Some(frame));
    let reread = round_trip(document([part(CFrame::identity()), part(frame), model]), Encoding::Binary);
    assert_eq!(column(&reread, "CFrame")[1], Some(frame.into()));
    assert_eq!(column(&reread, "WorldPivotData")[2], Some(Some(frame).into()));
}

#[test]
fn an_older_name_is_kept_until_its_class_mixes_both() {
    let old = || InstanceBuilder::new("Decal").with_property("Texture", ContentId::from("rbxassetid://1"));
    assert!(column(&round_trip(document([old()]), Encoding::Binary), "Texture")[0].is_some());

    let new = InstanceBuilder::new("Decal").with_property("TextureContent", Content::from_uri("rbxassetid://2"));
    let mixed = round_trip(document([old(), new]), Encoding::Binary);
    assert_eq!(column(&mixed, "Texture"), [None, None]);
    let uris = ["rbxassetid://1", "rbxassetid://2"].map(|uri| Some(Content::from_uri(uri).into()));
    assert_eq!(column(&mixed, "TextureContent"), uris);
}

#[test]
fn a_missing_value_is_written_as_the_default() {
    let parts = [InstanceBuilder::new("Part").with_property("CanCollide", false), InstanceBuilder::new("Part")];
    let reread = round_trip(document(parts), Encoding::Binary);
    assert_eq!(column(&reread, "CanCollide"), [Some(false.into()), Some(true.into())]);
}

#[test]
fn unknown_types_and_sections_are_reported() {
    let xml = SCRIPT.replace("<string", "<Hologram name=\"Glow\">1</Hologram><string");
    assert!(read(xml.as_bytes()).unwrap().losses[0].contains("Script.Glow"));

    let mut binary = convert(SCRIPT.as_bytes(), Encoding::Binary).unwrap().bytes;
    binary.splice(32..32, *b"NEW!\0\0\0\0\0\0\0\0\0\0\0\0");
    assert!(convert(&binary, Encoding::Xml).unwrap().losses[0].contains("NEW!"));
}

#[test]
fn cut_foreign_and_corrupt_files_are_errors() {
    assert!(matches!(read(b""), Err(Error::Empty)));
    assert!(matches!(read(b"\x89PNG\r\n"), Err(Error::Foreign)));
    let binary = convert(SCRIPT.as_bytes(), Encoding::Binary).unwrap().bytes;
    for file in [binary.as_slice(), SCRIPT.as_bytes()] {
        for length in 8..file.len() {
            assert!(matches!(read(&file[..length]), Err(Error::Truncated)), "cut at {length}");
        }
    }
    let refused = (0..binary.len()).filter(|index| {
        let mut corrupt = binary.clone();
        corrupt[*index] ^= 0x55;
        read(&corrupt).is_err()
    });
    assert!(refused.count() > binary.len() / 3);
}

fn test_files() -> Vec<(PathBuf, Encoding)> {
    let (mut folders, mut files) = (vec![PathBuf::from(env::var_os("RBX_TEST_FILES").unwrap())], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if let Some(encoding) = Encoding::of_path(&path) {
                files.push((path, encoding));
            }
        }
    }
    assert_eq!(files.len(), 110);
    files
}

#[test]
#[ignore = "needs RBX_TEST_FILES"]
fn every_test_file_survives_both_encodings() {
    for (path, own) in test_files() {
        let bytes = fs::read(&path).unwrap();
        let original = read(&bytes).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        assert_eq!(original.losses.is_empty(), !path.to_string_lossy().contains("unknown-type"));
        for encoding in [Encoding::Binary, Encoding::Xml] {
            let written = write(read(&bytes).unwrap(), encoding).unwrap_or_else(|error| panic!("{path:?}: {error}"));
            assert_eq!(written.losses, original.losses, "{path:?} as {encoding:?}");
            let reread = read(&written.bytes).unwrap();
            assert_eq!(reread.metadata.entries, original.metadata.entries, "{path:?}");
            if encoding == own {
                assert_eq!(original.differences(&reread), [""; 0], "{path:?}");
                assert_eq!(reread.differences(&original), [""; 0], "{path:?}");
            }
        }
    }
}

/// With a database that knows no property, but for the byte colours that it would refuse, it renames none.
fn read_by_rbx_binary(bytes: &[u8], ours: &Contents) -> Contents {
    let mut database = ReflectionDatabase::new();
    for item in &ours.items {
        for (name, _) in item.properties.iter().filter(|(_, value)| value.ty() == VariantType::Color3uint8) {
            let (class, name) = (item.class.as_str(), name.as_str());
            let class = database.classes.entry(class).or_insert_with(|| ClassDescriptor::new(class));
            class.properties.insert(name, PropertyDescriptor::new(name, DataType::Value(VariantType::Color3)));
        }
    }
    let dom = rbx_binary::Deserializer::new().reflection_database(&database).deserialize(bytes).unwrap();
    Contents::from(&Document::new(dom))
}

#[test]
#[ignore = "needs RBX_TEST_FILES"]
fn rbx_binary_reads_the_same_from_every_test_file_and_from_what_we_write_of_it() {
    for (path, encoding) in test_files() {
        let original = fs::read(&path).unwrap();
        let written = Contents::read(&original).unwrap().write(Encoding::Binary).unwrap().bytes;
        for bytes in [written].into_iter().chain((encoding == Encoding::Binary).then_some(original)) {
            let ours = Contents::read(&bytes).unwrap();
            let theirs = read_by_rbx_binary(&bytes, &ours);
            assert_eq!([ours.differences(&theirs), theirs.differences(&ours)].concat(), [""; 0], "{path:?}");
        }
    }
}
