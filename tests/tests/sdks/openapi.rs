//! The description that a gate serves.

use std::fs;

use countersign_client::transport;
use countersign_tests::serve::Serve;
use reqwest::Method;
use serde_json::Value;

use crate::in_repository;

#[tokio::test]
async fn it_is_the_committed_one_and_lists_the_methods_that_each_path_takes() {
    let serve = Serve::start().await;
    let http = transport::client(&serve.url.parse().unwrap()).unwrap();
    let served = http.get(format!("{}/v1/openapi.json", serve.url)).send().await.unwrap();
    let served: Value = served.json().await.unwrap();
    let committed = fs::read_to_string(in_repository("docs/openapi.json")).unwrap();
    assert!(served == serde_json::from_str::<Value>(&committed).unwrap(), "the file is stale");

    for (path, item) in served["paths"].as_object().unwrap() {
        for method in [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE] {
            let expected = match &item[method.as_str().to_lowercase()] {
                Value::Null => 405,
                operation if !operation["security"].is_null() => 401,
                it if it["parameters"].is_null() && it["requestBody"].is_null() => 200,
                _ => 400,
            };
            let url = format!("{}{}", serve.url, path.replace("{id}", "1"));
            let status = http.request(method.clone(), url).send().await.unwrap().status();
            assert_eq!(status, expected, "{method} {path}");
        }
    }
}
