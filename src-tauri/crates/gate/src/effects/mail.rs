//! `email.send`: one attempt over SMTP, to all recipients or to none.

use std::collections::HashSet;
use std::time::Duration;

use countersign_client::{system, transport};
use countersign_core::canonical::Target;
use countersign_core::lifecycle::Ending;
use countersign_core::{Blobs, Json, Performer, Proposal};
use countersign_preview::kinds::email_send::Email;
use futures_util::future::BoxFuture;
use lettre::Message;
use lettre::address::Envelope;
use lettre::message::header::{
    ContentType, HeaderName, HeaderValue, Headers, MIME_VERSION_1_0, To,
};
use lettre::message::{Attachment, Mailbox, Mailboxes, MultiPart, SinglePart};
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::{AsyncSmtpConnection, TlsParameters};
use lettre::transport::smtp::extension::ClientId;
use secrecy::{ExposeSecret, SecretString};
use tokio::time::timeout;

use super::redact::Redactor;
use super::{Comparison, Effect, Inspection, Outcome, Run};
use crate::scope::Scope;
use crate::settings::Security;
use crate::{Code, Gate, MailSettings, Result};

const GREETING_TIMEOUT: Duration = Duration::from_secs(30);
/// What RFC 5321 (4.5.3.2.6) gives a server to accept a message.
const SENDING_TIMEOUT: Duration = Duration::from_secs(600);
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(5);

type Fault = Box<dyn std::error::Error + Send + Sync>;

impl Effect for Email {
    fn inspect(&self, performer: Performer, scope: &Scope) -> Result<Inspection> {
        if performer == Performer::Agent {
            return Ok(Inspection::default());
        }
        let from = configured(scope)?.from.clone();
        let lookup = scope.gate.0.store.never_mailed(self.recipients());
        let new_recipients = tokio::runtime::Handle::current().block_on(lookup)?;
        Ok(Target::Mail { from, new_recipients }.into())
    }

    /// A recipient who has meanwhile had other mail changes nothing about this one.
    fn compare(&self, proposal: &Proposal, scope: &Scope) -> Result<Comparison> {
        Ok(match &proposal.target {
            Some(Target::Mail { from, .. }) if *from != configured(scope)?.from => {
                Comparison::Moved("the sender in the settings has changed".into())
            }
            _ => Comparison::Same(Blobs::default()),
        })
    }

    fn apply(&self, run: Run) -> BoxFuture<'_, Outcome> {
        Box::pin(async move {
            let gate = &run.scope.gate;
            let outcome = match configured(&run.scope) {
                Ok(settings) => send(gate, settings, self, run.permit.action()).await,
                Err(error) => Outcome::new(Ending::Failed, error),
            };
            if outcome.ending == Ending::Applied {
                // Failing here only flags them as new once more.
                let _ = gate.0.store.remember_mailed(self.recipients()).await;
            }
            outcome
        })
    }
}

impl Gate {
    /// Tries the mail settings with the operator's own message, from the sender to the sender.
    pub async fn send_test_mail(&self, subject: &str, text: &str) -> Result<()> {
        let settings = self.settings();
        let mail = settings.mail.as_ref().ok_or_else(unconfigured)?;
        let email = Email {
            to: vec![mail.sender().map_err(|cause| Code::Settings.because(cause))?],
            cc: Vec::new(),
            bcc: Vec::new(),
            subject: subject.to_owned(),
            text: text.to_owned(),
            html: None,
            attachments: Vec::new(),
        };
        match send(self, mail, &email, &system::new_id()).await {
            Outcome { ending: Ending::Applied, .. } => Ok(()),
            outcome => Err(Code::TargetUnreachable.because(outcome.reason.unwrap_or_default())),
        }
    }
}

fn unconfigured() -> crate::Error {
    Code::OutOfScope.because("this gate has no mail server in its settings")
}

fn configured(scope: &Scope) -> Result<&MailSettings> {
    scope.settings.mail.as_ref().ok_or_else(unconfigured)
}

async fn send(gate: &Gate, settings: &MailSettings, email: &Email, id: &str) -> Outcome {
    let password = match gate.secret(settings.password.clone()).await {
        Ok(password) => password,
        Err(error) => return Outcome::new(Ending::Failed, error),
    };
    let redactor = Redactor::new(&password);
    let ended = |ending, cause: String| Outcome::new(ending, redactor.clean(&cause));

    let prepared = async {
        let from = settings.sender()?;
        let message_id = format!("<{id}@{}>", from.email.domain());
        let message = compose(email, from, message_id.clone())?;
        let connection = timeout(GREETING_TIMEOUT, connect(settings, password.as_ref())).await;
        Ok::<_, Fault>((message_id, message, connection??))
    };
    let (message_id, message, mut connection) = match prepared.await {
        Ok(prepared) => prepared,
        Err(error) => return ended(Ending::Failed, format!("nothing was sent: {error}")),
    };
    match timeout(SENDING_TIMEOUT, connection.send(message.envelope(), &message.formatted())).await
    {
        Ok(Ok(_)) => {
            tokio::spawn(async move { timeout(GOODBYE_TIMEOUT, connection.quit()).await });
            Outcome::applied(Json::of(&serde_json::json!({ "message_id": message_id })))
        }
        Ok(Err(error)) if error.status().is_some() || error.is_client() => {
            ended(Ending::Failed, format!("the mail server refused it: {error}"))
        }
        Ok(Err(error)) => {
            ended(Ending::Unknown, format!("the mail server did not confirm it: {error}"))
        }
        Err(_) => ended(Ending::Unknown, "the mail server did not confirm it in time".into()),
    }
}

async fn connect(
    settings: &MailSettings,
    password: Option<&SecretString>,
) -> Result<AsyncSmtpConnection, Fault> {
    transport::install_tls();
    let (server, hello) = (settings.server()?, ClientId::default());
    let tls = || TlsParameters::new(server.host.clone());
    let wrapper = (server.security == Security::Tls).then(tls).transpose()?;
    let address = (server.host.as_str(), server.port);
    let mut connection =
        AsyncSmtpConnection::connect_tokio1(address, None, &hello, wrapper, None).await?;
    if server.security == Security::StartTls {
        connection.starttls(tls()?, &hello).await?;
    }
    if let Some((user, password)) = settings.user.clone().zip(password) {
        let credentials = Credentials::new(user, password.expose_secret().to_owned());
        connection.auth(DEFAULT_MECHANISMS, &credentials).await?;
    }
    Ok(connection)
}

/// Bcc goes into the envelope only.
fn compose(email: &Email, from: Mailbox, message_id: String) -> Result<Message, Fault> {
    // Left to itself, lettre would work out the envelope by parsing its own headers again.
    let mut seen = HashSet::new();
    let recipients = email.to.iter().chain(&email.cc).chain(&email.bcc).map(|to| &to.email);
    let recipients = recipients.filter(|address| seen.insert(*address)).cloned().collect();
    let mut builder = Message::builder()
        .envelope(Envelope::new(Some(from.email.clone()), recipients)?)
        .from(from)
        .subject(&email.subject)
        .message_id(Some(message_id))
        .raw_header(address_list("To", &email.to));
    if !email.cc.is_empty() {
        builder = builder.raw_header(address_list("Cc", &email.cc));
    }

    let both =
        email.html.clone().map(|html| MultiPart::alternative_plain_html(email.text.clone(), html));
    let mut parts = match (both, email.attachments.is_empty()) {
        // As a part, the text would gain a blank last line.
        (None, true) => {
            let builder = builder.header(MIME_VERSION_1_0).header(ContentType::TEXT_PLAIN);
            return Ok(builder.body(email.text.clone())?);
        }
        (Some(both), true) => both,
        (None, false) => MultiPart::mixed().singlepart(SinglePart::plain(email.text.clone())),
        (Some(both), false) => MultiPart::mixed().multipart(both),
    };
    for file in &email.attachments {
        let content_type = ContentType::parse(&file.content_type)?;
        parts = parts.singlepart(
            Attachment::new(file.filename.clone()).body(file.bytes.clone(), content_type),
        );
    }
    Ok(builder.multipart(parts)?)
}

/// One address to a line. lettre would put them all on one, too long for a server from about 40.
fn address_list(name: &'static str, mailboxes: &[Mailbox]) -> HeaderValue {
    let encode = |mailbox: &Mailbox| {
        let mut alone = Headers::new();
        alone.set(To::from(Mailboxes::from(mailbox.clone())));
        alone.to_string()["To:".len()..].trim().to_owned()
    };
    HeaderValue::dangerous_new_pre_encoded(
        HeaderName::new_from_ascii_str(name),
        mailboxes.iter().cloned().collect::<Mailboxes>().to_string(),
        mailboxes.iter().map(encode).collect::<Vec<_>>().join(",\r\n "),
    )
}
