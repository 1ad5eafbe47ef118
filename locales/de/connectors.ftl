settings-connectors = Konnektoren
settings-connectors-lead = Was auf diesen Servern wartet, kommt in den Eingang, und Ihre Entscheidung geht dorthin zurück.
connector-heading = LangGraph
connector-none = Kein Server ist verbunden.
connector-add = Server hinzufügen
connector-name = Name
connector-name-example = support
connector-url = URL des Servers
connector-url-example = http://127.0.0.1:2024
connector-secret = API-Schlüssel
connector-secret-place = Ablage des API-Schlüssels
connector-secret-none = Kein Schlüssel
connector-variable-example = LANGSMITH_API_KEY
connector-bearer-keyring = API-Schlüssel im Schlüsselbund
connector-bearer-env = API-Schlüssel in der Variablen { $name }
connector-edit = Bearbeiten
connector-edit-named = { $name } bearbeiten
connector-remove = Entfernen
connector-remove-named = { $name } entfernen
connector-remove-warning = Die Threads von { $name } bleiben pausiert, ihre Karten verlassen den Eingang, und ein Schlüssel im Schlüsselbund wird gelöscht.
connector-test = Verbindung testen
connector-testing = Wird getestet…
connector-tested =
    Verbunden. { $count ->
        [0] Kein Thread ist
        [one] 1 Thread ist
       *[other] { $count } Threads sind
    } pausiert oder fehlgeschlagen.

portal-heading = Händlerportale
portal-none = Kein commerce-agents-Portal ist verbunden.
portal-add = Portal hinzufügen
portal-name = Name
portal-name-example = shop
portal-url = URL des Portals
portal-url-example = http://127.0.0.1:8000
portal-secret = Sitzungs-ID des Agenten
portal-secret-place = Ablage der Sitzungs-ID des Agenten
portal-secret-none = Keine ID: nur anzeigen
portal-variable-example = PORTAL_SESSION_ID
portal-bearer-keyring = Sitzungs-ID im Schlüsselbund
portal-bearer-env = Sitzungs-ID in der Variablen { $name }
portal-edit = Bearbeiten
portal-edit-named = { $name } bearbeiten
portal-remove = Entfernen
portal-remove-named = { $name } entfernen
portal-remove-warning = Die Änderungen bei { $name } bleiben offen, ihre Karten verlassen den Eingang, und eine Sitzungs-ID im Schlüsselbund wird gelöscht.
portal-test = Verbindung testen
portal-testing = Wird getestet…
portal-tested =
    Verbunden. Es listet { $count ->
        [0] keine offene Änderung
        [one] 1 offene Änderung
       *[other] { $count } offene Änderungen
    }.

verb-reply = Antwort auf
verb-pause = Pausiert in
row-about-reply = Antwort
row-about-pause = Unterbrechung

effect-resume =
    { $count ->
        [one] Sobald Sie genehmigen, setzt Countersign den Thread fort, und er ruft dieses Tool auf.
       *[other] Aufruf { $number } von { $count } in einem Stapel. Die genehmigten laufen, sobald alle entschieden sind.
    }
effect-reply =
    { $count ->
        [one] Sobald Sie genehmigen, erhält der Agent diese Antwort als Ergebnis des Tools. Das Tool läuft nicht.
       *[other] Für Aufruf { $number } von { $count } in einem Stapel. Sind alle entschieden, erhält der Agent diese Antwort als Ergebnis des Tools.
    }
effect-needs_answer = Diese Unterbrechung nimmt keine einfache Genehmigung an, nur die Antworten unten.
unanswerable = Countersign kann das nicht beantworten.
unanswerable-about = Der Thread bleibt pausiert, bis es auf seinem Server erledigt wird.
reply-by = Geschrieben von { $operator }

respond = Antworten
respond-message = Ihre Antwort
respond-about = Sie ersetzt das Ergebnis des Tools.
respond-review = Antwort prüfen
