//! A scene whose gate can send mail, call an endpoint and run its agent's commands.

use std::fs;

use countersign_core::Performer;
use countersign_core::api::StageRequest;
use countersign_tests::desktop::{Desktop, Keyring, Theme, Window, hook, row};
use countersign_tests::servers::{BEARER, ENDPOINT, Security, Server};
use countersign_tests::{request, wait_until};
use serde_json::{Value, json};

use crate::scene::Scene;

pub struct Services {
    pub scene: Scene,
    pub mail: Server,
    pub http: Server,
}

impl Services {
    /// The settings are granted as a user could: by editing their file and approving the diff.
    pub async fn new(theme: Theme) -> Self {
        let (mail, http) = tokio::join!(Server::mail(Security::Tls), Server::http(Security::Plain));
        let desktop = Desktop::start_with(mail.variables().into()).await;
        let keyring = Keyring::start(&desktop).await;
        let window = Window::open_with(&desktop, &[], theme).await;
        let pasted = window.set_up().await;

        let file = desktop.home().settings();
        let mut settings: Value =
            serde_saphyr::from_str(&fs::read_to_string(&file).unwrap()).unwrap();
        settings["mail"] = mail.as_mail();
        settings["endpoints"] = http.as_endpoints();
        settings["agents"][0]["commands"] = json!(true);
        fs::write(file, settings.to_string()).unwrap();
        let id = window.attribute(&hook("row"), "data-id").await;
        window.approve(&id).await;
        window
            .see_no(&format!("{}:is([data-state='staged'], [data-state='applying'])", row(&id)))
            .await;

        let scene = Scene { window, keyring, desktop, agent: pasted.agent(), pasted };
        Self { scene, mail, http }
    }
}

#[tokio::test]
async fn approving_in_the_window_runs_a_command_sends_a_mail_and_calls_an_endpoint() {
    let Services { scene, mail, http } = Services::new(Theme::Light).await;
    let command = request("command.run", json!({ "script": "echo ran > log", "cwd": "." }));
    let requests = [
        StageRequest { performer: Some(Performer::Gate), ..command },
        request("email.send", json!({ "to": "a@acme.example", "subject": "Hello", "text": "Hi" })),
        request("http.request", json!({ "endpoint": ENDPOINT, "method": "POST", "path": "/pay" })),
    ];
    let effects =
        || usize::from(scene.path("log").exists()) + mail.received().len() + http.received().len();
    for (done, request) in requests.iter().enumerate() {
        let id = scene.stage_request(request).await;
        assert_eq!(effects(), done);
        scene.window.approve(&id).await;
        wait_until("the effect", async || effects() == done + 1).await;
        assert_eq!(scene.outcome(&id).await.exit_code(), 0);
    }
    assert_eq!(scene.read("log"), "ran\n");
    assert_eq!(mail.received()[0]["recipients"], json!(["a@acme.example"]));
    assert_eq!(http.received()[0]["headers"]["authorization"], format!("Bearer {BEARER}"));
}
