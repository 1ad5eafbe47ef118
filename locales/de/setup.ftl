starting = Startet
starting-lead = Falls Ihr Systemschlüsselbund entsperrt werden will, bestätigen Sie das, um fortzufahren.

setup-steps = Schritte der Einrichtung
step-key = Schlüssel
step-workspace = Arbeitsbereich
step-agent = Agent
step-try = Ausprobieren
setup-skip = Vorerst überspringen
setup-done = Eingang öffnen

key-title = Signaturschlüssel erstellen
key-lead = Agenten fragen an, Sie sehen, was sich wirklich ändern würde, und nichts läuft ohne Ihre Signatur. Dieser Schlüssel erzeugt sie und verlässt diesen Computer nie.
key-in-keyring = Er wird in Ihrem Systemschlüsselbund aufbewahrt.
key-in-file = Er wird in einer Datei aufbewahrt, geschützt durch eine Passphrase, die Sie bei jedem Start eingeben.
key-no-keyring = Es läuft kein Systemschlüsselbund. Er wird daher in einer Datei aufbewahrt, geschützt durch eine Passphrase, die Sie bei jedem Start eingeben.
key-use-passphrase = Lieber eine Passphrase
key-use-keyring = Lieber den Schlüsselbund
key-passphrase = Passphrase
key-repeat = Passphrase wiederholen
key-mismatch = Die beiden Passphrasen sind verschieden.
key-create = Schlüssel erstellen
key-replace-start = Schlüssel ersetzen…
key-replace-title = Signaturschlüssel ersetzen
key-replace-lead = Tun Sie das nur, wenn sich der alte Schlüssel nicht wiederherstellen lässt. Verlauf und wartende Anfragen bleiben erhalten.
key-replace-logged = Das Audit-Protokoll hält den alten und den neuen Schlüssel fest.
key-replace-void = Genehmigungen, die noch kein Agent genutzt hat, verfallen.
key-replace-review = Ihre Einstellungen und die Richtlinie kommen zur erneuten Genehmigung in den Eingang. Bis dahin kann kein Agent anfragen.
key-replace = Schlüssel ersetzen

unlock-title = Schlüssel entsperren
unlock-lead = Bis dahin erreichen Agenten das Gate nicht, und nichts läuft.
unlock = Entsperren

halt-key_failed = Ihr Schlüssel ist nicht lesbar
halt-key_failed-lead = Ohne ihn läuft nichts, und es wurde kein neuer erstellt. Wartende Anfragen bleiben erhalten.
halt-key_lost = Ihr Schlüssel ist verschwunden
halt-key_lost-lead = Ohne ihn läuft nichts, und es wurde kein neuer erstellt. Stellen Sie ihn aus einer Sicherung wieder her, oder ersetzen Sie ihn. Wenn Sie nicht wissen, warum er fehlt, klären Sie das zuerst.
halt-gate_failed = Das Gate kann nicht starten
halt-gate_failed-lead = Agenten erreichen es nicht, und bis es startet, läuft nichts.
halt-already_running = Countersign läuft bereits
halt-already_running-lead = Verwenden Sie die laufende Instanz, oder beenden Sie sie und versuchen Sie es hier erneut.
retry = Erneut versuchen

workspace-title = Arbeitsbereich wählen
workspace-lead = Countersign ändert Dateien nur in Ihren Arbeitsbereichen und nur mit Ihrer Genehmigung.
workspace-path = Ordner des Arbeitsbereichs
workspace-example = ~/projekte/website
workspace-browse = Auswählen…
workspace-add = Arbeitsbereich hinzufügen

agent-title = Ersten Agenten benennen
agent-lead = Jeder Agent erhält ein eigenes Token, mit dem er anfragen, aber nie genehmigen kann.
agent-name = Name des Agenten
agent-example = Ein Name, etwa builder
agent-add = Agenten hinzufügen

command-title = Erste Anfrage senden
command-lead = Fügen Sie dies in ein Terminal ein. Es fragt an, eine kleine Datei zu erstellen, und wartet auf Ihre Antwort.
command-token = Das Token wird nur jetzt gezeigt. Geben Sie Ihrem Agenten beide Variablen.
command-arrived = Die Anfrage ist angekommen und wartet in Ihrem Eingang.
copy = Kopieren
copied = Kopiert

banners = Zustand des Gates
pause = Alles Ausführen pausieren
pause-end = Ausführen fortsetzen
paused = Pausiert.
paused-lead = Bis Sie fortsetzen, wird nichts genehmigt oder ausgeführt. Agenten können weiter anfragen, und Sie können weiter verwerfen.
settings-file-broken = Eine Einstellungs- oder Richtliniendatei lässt sich nicht laden.
settings-file-broken-lead = Was in Kraft ist, bleibt. Korrigieren Sie die Datei, dann kommt sie als Diff in den Eingang.
unreviewed = Ihre früheren Einstellungen sind nicht in Kraft.
unreviewed-lead = Kein Agent kann anfragen, bis Sie sie im Eingang lesen und genehmigen. Wartet dort auch die Richtlinie, genehmigen Sie diese zuerst.
unnotified = Die letzte Benachrichtigung ließ sich nicht anzeigen.
unnotified-lead = Anfragen kommen weiterhin hier an. Starten Sie einen Benachrichtigungsdienst, oder erlauben Sie Countersign, ihn zu nutzen.
quit = Countersign beenden
quit-about = Beenden stoppt das Gate. Agenten können dann bis zum nächsten Start nicht anfragen. Wartende Anfragen bleiben erhalten.

settings = Einstellungen
settings-save = Speichern
settings-saved = Gespeichert.
settings-cancel = Abbrechen
close = Schließen

settings-agents = Agenten
settings-agents-lead = { agent-lead }
agent-none = Noch kein Agent erreicht das Gate.
agent-seen = Zuletzt gesehen: { $when }
agent-unseen = Noch nicht gesehen
agent-commands = Das Gate führt Befehle für { $name } aus
agent-commands-on = Ein genehmigter Befehl läuft mit Ihren Rechten und reicht über Arbeitsbereiche hinaus.
agent-commands-off = Er kann weiter anfragen und führt einen genehmigten Befehl dann selbst aus.
agent-remove = Widerrufen
agent-remove-named = { $name } widerrufen
agent-remove-warning = Das Token von { $name } wird sofort ungültig, und seine wartenden Anfragen lassen sich nicht mehr genehmigen. Sein Verlauf bleibt.

settings-workspaces = Arbeitsbereiche
settings-workspaces-lead = { workspace-lead }
workspace-none = Es gibt keinen Arbeitsbereich, daher lässt sich keine Datei ändern.
workspace-remove = Entfernen
workspace-remove-named = { $name } entfernen
workspace-remove-warning = In diesem Ordner lässt sich dann keine Änderung genehmigen oder rückgängig machen. Seine Dateien bleiben unberührt.

secret-keyring = Schlüsselbund
secret-env = Umgebungsvariable
secret-variable = Name der Variablen
secret-saved = Im Schlüsselbund gespeichert
secret-keyring-about = Der Wert wird nie wieder gezeigt, und kein Agent erhält ihn.
secret-kept = Leer lassen, um den gespeicherten Wert zu behalten.
secret-moved = Die Adresse hat sich geändert, geben Sie den Wert daher neu ein. Ein gespeichertes Geheimnis geht nur dorthin, wofür es bestimmt war.
secret-env-about = Die Variable muss beim Start von Countersign gesetzt sein.
secret-no-keyring = Es läuft kein Systemschlüsselbund, und ein Geheimnis wird nie in eine Datei geschrieben. Nennen Sie eine Variable, die beim Start von Countersign gesetzt ist.

settings-mail = E-Mail
settings-mail-lead = Der Server, über den von Ihnen genehmigte E-Mails gesendet werden.
mail-host = SMTP-Server
mail-host-example = smtp.example.com
mail-port = Port
mail-security = Verschlüsselung
mail-security-tls = TLS
mail-security-starttls = STARTTLS
mail-security-off = Keine (nur dieser Computer)
mail-from = Senden als
mail-from-example = ops@example.com
mail-user = Benutzername
mail-secret = Passwort
mail-secret-place = Ablage des Passworts
mail-secret-none = Keine Anmeldung
mail-variable-example = SMTP_PASSWORD
mail-test = Speichern und Test senden
mail-test-sending = Wird gesendet…
mail-test-sent = Der Server hat eine Testnachricht an { $to } angenommen.
mail-remove = Server entfernen
mail-remove-warning = Dann lässt sich keine E-Mail mehr senden, und ein Passwort im Schlüsselbund wird gelöscht.

settings-endpoints = Endpunkte
settings-endpoints-lead = Agenten senden HTTP-Anfragen über den Namen dorthin. Das Gate fügt das Token hinzu, sobald Sie genehmigen.
endpoint-none = Es gibt keinen Endpunkt, daher lässt sich keine Anfrage senden.
endpoint-add = Endpunkt hinzufügen
endpoint-name = Name
endpoint-name-example = abrechnung
endpoint-url = URL, unter der alle Anfragen bleiben
endpoint-url-example = https://billing.example.com/v1
endpoint-secret = Bearer-Token
endpoint-secret-place = Ablage des Tokens
endpoint-secret-none = Kein Token
endpoint-variable-example = BILLING_TOKEN
endpoint-bearer-keyring = Token im Schlüsselbund
endpoint-bearer-env = Token in der Variablen { $name }
endpoint-edit = Bearbeiten
endpoint-edit-named = { $name } bearbeiten
endpoint-remove = Entfernen
endpoint-remove-named = { $name } entfernen
endpoint-remove-warning = Dann lässt sich keine Anfrage mehr an { $name } senden, und ein Token im Schlüsselbund wird gelöscht.

settings-notifications = Mitteilungen
settings-notifications-lead = Sie erfahren von jeder neuen Anfrage, auch bei geschlossenem Fenster. Ein Klick öffnet ihre Karte.
quiet-hours = Ruhezeit
quiet-hours-about = Anfragen warten still, danach gibt es eine Zusammenfassung. Sie können dennoch ablaufen.
quiet-from = Von
quiet-until = Bis
quiet-daily = Täglich von { $from } bis { $until }, Ortszeit.
quiet-overnight = Täglich von { $from } bis { $until } am Folgetag, Ortszeit.
start-at-login = Beim Anmelden starten
start-at-login-about = Das Gate startet ohne Fenster, außer Ihr Schlüssel braucht seine Passphrase.

settings-retention = Aufbewahrung
settings-retention-lead = Wie lange der Inhalt einer Anfrage nach ihrem Ende aufbewahrt wird.
retention-keep = Inhalte aufbewahren
retention-forever = Unbegrenzt
retention-days =
    { $days ->
        [1] 1 Tag
       *[other] { $days } Tage
    }
retention-now = In Kraft: { $span }
retention-removed = Entfernt
retention-removed-about = Dateiinhalte, E-Mails, Argumente, Notizen und Ergebnisse. Danach gibt es für die Anfrage keine Vorschau, keine Suche im Inhalt und kein Rückgängig mehr.
retention-stays = Bleibt
retention-stays-about = Wer anfragte, Art, Ergebnis und Zeiten sowie das ganze Audit-Protokoll mit Ihren Begründungen. Wartende Anfragen bleiben immer unberührt.
retention-warning = Die Inhalte aller Anfragen, deren Ende mehr als { $span } zurückliegt, werden jetzt und künftig täglich entfernt. Sie lassen sich nicht wiederherstellen.
retention-confirm = Ältere Inhalte entfernen

settings-general = Pause und Ende
settings-general-lead = Schließen Sie das Fenster, läuft das Gate weiter. Zurück kommen Sie mit einem erneuten Start oder über das Symbol in der Leiste.
