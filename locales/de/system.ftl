app-name = Countersign
app-name-demo = Countersign-Demo
pick-list = Preis- oder Bestandsliste wählen
pick-workspace = Arbeitsbereich wählen
first-file-content = Ein Agent hat diese Datei angefragt, und Sie haben sie genehmigt.

notification-title =
    { $agent } möchte { $verb ->
        [create] eine Datei erstellen
        [change] eine Datei ändern
        [write] eine Datei schreiben
        [delete] eine Datei löschen
        [mail] eine E-Mail senden
        [request] eine Anfrage senden
        [undo] eine Änderung rückgängig machen
        [patch] mehrere Dateien ändern
        [run] einen Befehl ausführen
        [reply] eine Antwort erhalten
        [pause] eine Antwort auf dem eigenen Server
        [update] Geschäftsdaten ändern
        [order] eine Bestellung aufgeben
        [refund] Geld erstatten
        [publish] einen Beitrag oder eine Nachricht veröffentlichen
       *[call] ein Tool aufrufen
    }
notification-summary = { $count } neue Anfragen
notification-summary-body = Nichts läuft ohne Ihre Genehmigung.
notification-held =
    { $count ->
        [1] 1 Anfrage kam
       *[other] { $count } Anfragen kamen
    } während der Ruhezeit
notification-still-running = Countersign läuft weiter
notification-still-running-body = Agenten können weiter anfragen, und Sie werden benachrichtigt. Zurück kommen Sie mit einem erneuten Start oder über das Symbol in der Leiste. Strg+Q im Fenster beendet die App.
notification-open = Öffnen

tray-stopped = Das Gate läuft nicht
tray-waiting =
    { $count ->
        [0] Nichts wartet
        [1] 1 Anfrage wartet
       *[other] { $count } Anfragen warten
    }
tray-waiting-paused = Pausiert: { tray-waiting }
tray-down =
    { $down ->
        [one] 1 Quelle ist ausgefallen
       *[other] { $down } Quellen sind ausgefallen
    }{ $count ->
        [0] { "" }
       *[other] , { $count } wartend
    }
tray-open = { $name } öffnen
tray-pause = Alles Ausführen pausieren
tray-quit = Beenden

test-mail-subject = Testnachricht von Countersign
test-mail-text = Countersign kann über diesen Server E-Mails senden.

entry-settings = Einstellungen
entry-policy = Richtlinie
entry-tools = Tools von { $server }
entry-purged = (Details entfernt)
export-audit-title = Audit-Protokoll exportieren
export-history-title = Verlauf exportieren
