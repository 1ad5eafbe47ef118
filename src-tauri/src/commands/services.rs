//! The mail server and the endpoints, as the window's forms hold them.

use countersign_gate::{
    BackendSettings, ConnectorSettings, EndpointSettings, MailSettings, Security,
};
use serde::{Deserialize, Serialize};
use tauri::State;
use ts_rs::TS;

use super::settings::put;
use crate::desktop::Desktop;
use crate::problem::{Result, problem};
use crate::secrets::{self, SecretInput, SecretPlace};
use crate::strings;

#[derive(Clone, Copy, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum MailSecurity {
    Tls,
    Starttls,
    Off,
}

#[derive(Serialize, Deserialize, TS)]
#[ts(export)]
pub struct MailForm {
    host: String,
    port: String,
    security: MailSecurity,
    from: String,
    /// Empty for a server that takes no login.
    user: String,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct MailView {
    form: MailForm,
    password: Option<SecretPlace>,
}

#[derive(Serialize, TS)]
#[ts(export)]
pub struct EndpointView {
    name: String,
    url: String,
    bearer: Option<SecretPlace>,
}

impl MailView {
    pub fn new(mail: &MailSettings) -> Option<Self> {
        let server = mail.server().ok()?;
        let form = MailForm {
            host: server.host,
            port: server.port.to_string(),
            security: match server.security {
                Security::Tls => MailSecurity::Tls,
                Security::StartTls => MailSecurity::Starttls,
                Security::None => MailSecurity::Off,
            },
            from: mail.from.clone(),
            user: mail.user.clone().unwrap_or_default(),
        };
        Some(Self { form, password: mail.password.as_ref().map(Into::into) })
    }
}

impl EndpointView {
    pub fn of_backend(backend @ BackendSettings { name, bearer, .. }: &BackendSettings) -> Self {
        Self { name: name.clone(), url: backend.address(), bearer: bearer.as_ref().map(Into::into) }
    }

    pub fn of_connector(
        connector @ ConnectorSettings { name, url, .. }: &ConnectorSettings,
    ) -> Self {
        Self {
            name: name.clone(),
            url: url.clone(),
            bearer: connector.secret().as_ref().map(Into::into),
        }
    }

    pub fn new(EndpointSettings { name, url, bearer }: &EndpointSettings) -> Self {
        Self { name: name.clone(), url: url.clone(), bearer: bearer.as_ref().map(Into::into) }
    }
}

impl MailForm {
    /// All but the password.
    fn settings(&self) -> Result<MailSettings> {
        let refused = |why: String| problem("mail", why);
        let (host, port) = (self.host.trim(), self.port.trim());
        let Ok(port @ 1..) = port.parse::<u16>() else {
            return Err(refused(format!("the port “{port}” is not a number from 1 to 65535")));
        };
        let authority =
            if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") };
        let at = |url| MailSettings {
            url,
            from: self.from.trim().to_owned(),
            user: Some(self.user.trim().to_owned()).filter(|user| !user.is_empty()),
            password: None,
        };
        let encrypted = at(format!("smtps://{authority}"));
        if !encrypted.server().is_ok_and(|server| server.host == host) {
            return Err(refused(format!(
                "the server “{host}” is not a name such as smtp.example.com"
            )));
        }
        let mail = match self.security {
            MailSecurity::Tls => encrypted,
            MailSecurity::Starttls => at(format!("smtp://{authority}")),
            MailSecurity::Off => at(format!("smtp://{authority}?tls=off")),
        };
        match mail.server() {
            Ok(_) => Ok(mail),
            Err(_) => Err(refused("only a server on this computer can go without TLS".into())),
        }
    }
}

#[tauri::command]
pub async fn save_mail(
    desktop: State<'_, Desktop>,
    form: MailForm,
    password: SecretInput,
) -> Result<()> {
    let session = desktop.session()?;
    let mut mail = form.settings()?;
    if mail.user.is_some() == matches!(password, SecretInput::None) {
        return Err(problem("mail", "give both a user name and a password, or neither"));
    }
    // A file can spell the same server in another way than the form does.
    let settings = session.gate.settings();
    let same = settings.mail.as_ref().filter(|saved| saved.server() == mail.server());
    if let Some(saved) = same {
        mail.url.clone_from(&saved.url);
    }
    secrets::save_entry(
        &session,
        password,
        |_| same?.password.clone(),
        |settings, password| settings.mail = Some(MailSettings { password, ..mail }),
    )
    .await
}

#[tauri::command]
pub async fn remove_mail(desktop: State<'_, Desktop>) -> Result<()> {
    desktop.session()?.edit_settings(|settings| settings.mail = None).await.map(drop)
}

#[tauri::command]
pub async fn send_test_mail(desktop: State<'_, Desktop>) -> Result<()> {
    let [subject, text] = ["test-mail-subject", "test-mail-text"].map(|id| strings::text(id, []));
    Ok(desktop.session()?.gate.send_test_mail(&subject, &text).await?)
}

/// `replaces` names the endpoint that is being edited.
#[tauri::command]
pub async fn save_endpoint(
    desktop: State<'_, Desktop>,
    replaces: Option<String>,
    name: String,
    url: String,
    bearer: SecretInput,
) -> Result<()> {
    let session = desktop.session()?;
    let (name, url) = (name.trim(), url.trim());
    let is_edited = |saved: &EndpointSettings| Some(&saved.name) == replaces.as_ref();
    secrets::save_entry(
        &session,
        bearer,
        |settings| {
            let mut saved = settings.endpoints.iter();
            saved.find(|saved| is_edited(saved) && saved.url == url)?.bearer.clone()
        },
        |settings, bearer| {
            let endpoint = EndpointSettings { name: name.into(), url: url.into(), bearer };
            put(&mut settings.endpoints, endpoint, is_edited);
        },
    )
    .await
}

#[tauri::command]
pub async fn remove_endpoint(desktop: State<'_, Desktop>, name: String) -> Result<()> {
    let session = desktop.session()?;
    let edit = session.edit_settings(|settings| settings.endpoints.retain(|one| one.name != name));
    edit.await.map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(host: &str, port: &str, security: MailSecurity) -> Result<String> {
        let (host, port) = (host.into(), port.into());
        let form = MailForm { host, port, security, from: String::new(), user: String::new() };
        form.settings().map(|mail| mail.url)
    }

    #[test]
    fn the_mail_form_makes_a_url_or_names_its_mistake() {
        use MailSecurity::*;

        assert_eq!(url(" example.com ", "587", Starttls).unwrap(), "smtp://example.com:587");
        assert_eq!(url("::1", "25", Off).unwrap(), "smtp://[::1]:25?tls=off");
        for (host, port, security, named) in [
            ("example.com", "0", Tls, "port"),
            ("example.com/a", "465", Tls, "not a name"),
            ("smtps://example.com", "465", Tls, "not a name"),
            ("example.com", "25", Off, "this computer"),
        ] {
            assert!(url(host, port, security).unwrap_err().message.contains(named), "{host}");
        }
    }
}
