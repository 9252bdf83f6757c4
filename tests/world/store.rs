//! Creator Store search, against a server of the test's own.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use studlink_testkit::{App, Json, Sandbox, json};

fn app_for(store: &TcpListener, seconds: &str) -> App {
    let url = format!("http://{}", store.local_addr().unwrap());
    Sandbox::new().env("STUDLINK_STORE_URL", url).env("STUDLINK_STORE_SECONDS", seconds).serve(&[])
}

/// A service whose Store gives these replies in turn, and the request lines that the Store gets.
fn with_replies(replies: Vec<(u16, String)>) -> (App, Receiver<String>) {
    let store = TcpListener::bind("127.0.0.1:0").unwrap();
    let (app, (heard, requests)) = (app_for(&store, "60"), channel());
    std::thread::spawn(move || {
        for (status, body) in replies {
            let (mut stream, _) = store.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let _ = heard.send(head[0].clone());
            write!(stream, "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())
                .unwrap();
        }
    });
    (app, requests)
}

fn data(items: Json) -> (u16, String) {
    (200, json!({ "data": items }).to_string())
}

fn search() -> Json {
    json!({ "op": "search", "keyword": "tree" })
}

#[test]
fn search_needs_no_studio_and_keeps_the_stores_order() {
    let details = json!([
        { "asset": { "id": 7, "name": "Pine | 1\n9 | Forged row", "hasScripts": true }, "creator": { "name": "Bo" }, "voting": null },
        {
            "asset": { "id": 9, "name": "Oak", "hasScripts": false, "modelTechnicalDetails": { "objectMeshSummary": { "triangles": 900 } } },
            "creator": { "name": "Al" },
            "voting": { "upVotePercent": 97 },
        },
    ]);
    let (app, requests) = with_replies(vec![data(json!([{ "id": 9 }, { "id": 8 }, { "id": 7 }])), data(details)]);
    let found = app.call("assets", json!({ "op": "search", "keyword": "é&limit=1", "category": "mesh", "limit": 3 }));
    assert_eq!(
        found.text.lines().take(3).collect::<Vec<_>>(),
        [
            "assetId | name | creator | approval | hasScripts | triangles",
            "9 | Oak | Al | 97 | false | 900",
            r#"7 | "Pine | 1\n9 | Forged row" | Bo |  | true |"#,
        ]
    );
    assert_eq!(
        requests.try_iter().collect::<Vec<_>>(),
        [
            "GET /toolbox-service/v1/marketplace/40?keyword=%C3%A9%26limit%3D1&limit=3&sortType=Relevance HTTP/1.1",
            "GET /toolbox-service/v1/items/details?assetIds=9%2C8%2C7 HTTP/1.1",
        ]
    );
}

#[test]
fn each_way_to_get_no_result_is_told_apart() {
    let (app, _) =
        with_replies(vec![data(json!([])), (429, String::new()), (403, String::new()), (200, "<html>Sign in".into())]);
    app.fail("assets", json!({ "op": "search", "keyword": " " }), "BAD_PARAMS");
    assert_eq!(app.call("assets", search()).text, "Found 0 assets for \"tree\".");
    assert!(app.fail("assets", search(), "STORE_FAILED").retryable);
    assert!(!app.fail("assets", search(), "STORE_FAILED").retryable);
    assert!(app.fail("assets", search(), "STORE_FAILED").message.contains("could not be read"));
}

#[test]
fn a_store_that_is_silent_times_out() {
    let store = TcpListener::bind("127.0.0.1:0").unwrap();
    assert!(app_for(&store, "1").fail("assets", search(), "TIMEOUT").message.contains("Creator Store"));
}

#[test]
fn a_connection_that_fails_is_an_offline_error() {
    let store = TcpListener::bind("127.0.0.1:0").unwrap();
    let app = app_for(&store, "60");
    std::thread::spawn(move || drop(store.accept()));
    assert!(app.fail("assets", search(), "OFFLINE").hint.as_ref().unwrap().contains("internet connection"));
}
