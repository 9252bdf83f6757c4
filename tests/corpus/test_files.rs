use std::fs;
use std::path::{Path, PathBuf};

use studlink_formats::{Document, Encoding};
use studlink_testkit::{App, Json, json};

/// An import gives each instance a new identity, as it does in Studio.
const IDENTITIES: [&str; 3] = ["UniqueId", "HistoryId", "ScriptGuid"];

/// Copies the files of these folders where the service may read them.
fn test_files(app: &App, folders: &[&str]) -> Vec<PathBuf> {
    let root = PathBuf::from(std::env::var_os("RBX_TEST_FILES").unwrap());
    let entries = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let cases = folders.iter().flat_map(|folder| entries(root.join(folder)));
    let mut copies = Vec::new();
    for file in cases.flat_map(entries).filter(|file| Encoding::of_path(file).is_some()) {
        let case = file.parent().unwrap().file_name().unwrap();
        let copy = app.files().join(case).with_extension(file.extension().unwrap());
        fs::write(&copy, fs::read(&file).unwrap()).unwrap();
        copies.push(copy);
    }
    copies.sort();
    copies
}

fn read(file: &Path) -> Document {
    studlink_formats::read(&fs::read(file).unwrap()).unwrap()
}

fn all_pages(app: &App, tool: &str, mut arguments: Json) -> Vec<Json> {
    let mut rows = Vec::new();
    loop {
        let page = app.call(tool, arguments.clone()).output;
        assert!(page["failures"].as_array().is_none_or(Vec::is_empty), "{page}");
        let field = if tool == "inspect" { "items" } else { "rows" };
        rows.extend(page[field].as_array().unwrap().iter().cloned());
        match page.get("nextCursor") {
            Some(cursor) => arguments["cursor"] = cursor.clone(),
            None => return rows,
        }
    }
}

/// The handles of everything under `root`.
fn handles(app: &App, root: &str) -> Vec<Json> {
    let search = json!({ "path": root, "className": "Instance", "handles": true, "limit": 500 });
    all_pages(app, "find", search).iter().map(|row| row["handle"].clone()).collect()
}

/// Inspects each instance in full and gives `modify` all that it may write. Returns what went wrong.
fn write_back(app: &App, paths: &[Json]) -> Vec<String> {
    let mut faults = Vec::new();
    for paths in paths.chunks(50) {
        let items = all_pages(app, "inspect", json!({ "paths": paths, "detail": "full", "includeChildren": false }));
        assert_eq!(items.len(), paths.len());
        let target = |item: &Json| {
            let mut properties = item["properties"].as_object().unwrap().clone();
            properties.retain(|name, _| !item["readOnly"].as_array().is_some_and(|names| names.contains(&json!(name))));
            json!({ "paths": [item["handle"]], "properties": properties, "attributes": item["attributes"], "tags": item["tags"] })
        };
        match app.client.call("modify", json!({ "targets": items.iter().map(target).collect::<Vec<_>>() })) {
            Ok(reply) if reply.output["rows"].as_array().unwrap().iter().all(|row| row["changed"] == 0) => {}
            Ok(reply) => faults.push(reply.text),
            Err(error) => faults.push(error.to_string()),
        }
    }
    faults
}

#[test]
#[ignore = "needs RBX_TEST_FILES"]
fn every_place_is_read_written_back_saved_and_reopened_unchanged() {
    let app = App::start();
    let places = test_files(&app, &["places"]);
    assert_eq!(places.len(), 8);
    let mut faults = Vec::new();
    for file in places {
        let original = read(&file);
        app.call("place", json!({ "op": "open", "file": file }));
        let tops = original.dom.root().children().iter().map(|top| original.dom.get_by_ref(*top).unwrap());
        let mut paths = Vec::new();
        for top in tops {
            let path = format!("game[{}]", json!(top.name));
            paths.extend(handles(&app, &path));
            paths.push(json!(path));
        }
        assert!(paths.len() >= original.dom.descendants().count() - 1, "{file:?}");
        let mut found = write_back(&app, &paths);

        let saved = app.call("place", json!({ "op": "save", "overwrite": true })).output;
        assert_eq!(saved["losses"], json!([]), "{file:?}");
        found.extend(original.differences(&read(&file)));
        found.extend(read(&file).differences(&original));
        app.call("place", json!({ "op": "close" }));
        app.call("place", json!({ "op": "open", "file": file }));
        app.call("place", json!({ "op": "close" }));
        faults.extend(found.iter().map(|fault| format!("{file:?}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs RBX_TEST_FILES"]
fn every_model_is_imported_written_back_and_exported_unchanged() {
    let app = App::demo();
    let models = test_files(&app, &["models", "edge-cases"]);
    assert_eq!(models.len(), 102);
    let mut faults = Vec::new();
    for (number, file) in models.iter().enumerate() {
        let (name, original) = (format!("Model{number}"), read(file));
        let parent = format!("ServerStorage.{name}");
        app.call(
            "create",
            json!({ "instances": [{ "parent": "ServerStorage", "className": "Folder", "name": name }] }),
        );
        let imported = app.call("place", json!({ "op": "import", "file": file, "parent": parent })).output;
        let paths = handles(&app, &parent);
        assert_eq!(paths.len(), original.dom.descendants().count() - 1, "{file:?}");
        let mut found = write_back(&app, &paths);

        let copy = file.with_file_name(&name).with_extension(file.extension().unwrap());
        let tops: Vec<&Json> = imported["rows"].as_array().unwrap().iter().map(|top| &top["path"]).collect();
        app.call("place", json!({ "op": "export", "file": copy, "paths": tops }));
        if imported["losses"] == json!([]) {
            let differences = original.differences(&read(&copy)).into_iter();
            found.extend(differences.filter(|difference| !IDENTITIES.iter().any(|name| difference.contains(name))));
        }
        faults.extend(found.iter().map(|fault| format!("{file:?}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));

    for copy in ["All.rbxl", "All.rbxlx"] {
        assert_eq!(app.call("place", json!({ "op": "save", "file": copy })).output["losses"], json!([]));
    }
}
