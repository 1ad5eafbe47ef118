search-waiting = Wartendes filtern
search-history = Verlauf durchsuchen
filter-clear = Filter zurücksetzen
filter-flagged = Auffällig
filter-flagged-on = Nur auffällige Anfragen zeigen
filter-flagged-off = Auch unauffällige Anfragen zeigen
filter-agent = Agent
filter-agent-any = Alle Agenten
filter-kind = Art
filter-kind-any = Alle Arten
filter-kind-file = Dateien
filter-kind-command = Befehle
filter-kind-mail = E-Mail
filter-kind-request = HTTP-Anfragen
filter-kind-business = Geschäftsdaten
filter-kind-tool = Andere Tools
filter-kind-settings = Einstellungen
filter-outcome = Ergebnis
filter-outcome-any = Alle Ergebnisse
filter-outcome-approved = Genehmigt oder ausgeführt
filter-outcome-unasked = Per Regel erlaubt
filter-outcome-failed = Fehlgeschlagen oder abgelehnt
filter-outcome-discarded = Verworfen
filter-outcome-expired = Abgelaufen
filter-outcome-replaced = Ersetzt oder anderswo beantwortet
filter-period = Zeit
filter-period-any = Jederzeit
filter-period-hour = Letzte Stunde
filter-period-day = Letzte 24 Stunden
filter-period-week = Letzte 7 Tage
filter-period-month = Letzte 30 Tage

tick-one = Diese Anfrage aus- oder abwählen
tick-down = Auswählen und nach unten
tick-up = Auswählen und nach oben
tick-range = Von der letzten Auswahl bis hier auswählen
tick-group = Diese Gruppe aus- oder abwählen
tick-all = Alle auswählen
tick-none = Alle abwählen
ticked = { $count } ausgewählt
ticked-most = { $count } ausgewählt, das Maximum
ticked-approve = Auswahl genehmigen…
ticked-discard = Auswahl verwerfen…
ticked-approve-short = Genehmigen…
ticked-discard-short = Verwerfen…

batch-reading = Anfragen werden gelesen…
batch-summary = Übersicht
batch-title-approve =
    { $count ->
        [0] Keine davon lässt sich im Stapel genehmigen
        [one] 1 Anfrage genehmigen?
       *[other] { $count } Anfragen genehmigen?
    }
batch-title-discard =
    { $count ->
        [0] Keine davon lässt sich verwerfen
        [one] 1 Anfrage verwerfen?
       *[other] { $count } Anfragen verwerfen?
    }
batch-included = { $count } in diesem Stapel
batch-left-out = { $count } ausgelassen
batch-left-out-about = Jede muss einzeln geprüft werden.
batch-why-state = Diese Entscheidung ist nicht mehr möglich: { $state }
batch-why-target_moved = Das Ziel hat sich seit dem Einreichen geändert
batch-why-team = Eine Regel verlangt mehrere oder bestimmte Operatoren
batch-why-draft = Sie haben eine unfertige Bearbeitung davon
batch-why-no_preview = Es gibt keine verlässliche Vorschau
batch-more-files =
    { $count ->
        [one] und 1 weitere Datei
       *[other] und { $count } weitere Dateien
    }
batch-more-lines =
    { $count ->
        [one] und 1 weitere Zeile
       *[other] und { $count } weitere Zeilen
    }
batch-open = Öffnen
batch-open-named = { $title } öffnen
batch-one-mark-each = Jede wird einzeln signiert und läuft in dieser Reihenfolge.
batch-reason = Grund für die Agenten (optional)
batch-confirm-approve = { $count } genehmigen
batch-confirm-discard = { $count } verwerfen
batch-progress = { $done } von { $count }
batch-stop = Anhalten
batch-skipped = Wartet noch
batch-done-approve = { $done } von { $count } durchgegangen
batch-done-discard = { $done } von { $count } verworfen
batch-troubled = { $count } nicht durchgegangen

history-count =
    { $count ->
        [one] 1 Anfrage
       *[other] { $count } Anfragen
    }
history-count-capped = Über { $count }
export-history = Diese Liste als CSV exportieren…
export-history-short = Export
export-audit = Als JSON Lines exportieren…
exported = Gespeichert unter { $path }
audit = Audit-Protokoll
audit-short = Audit
audit-check = Audit-Protokoll prüfen oder exportieren
audit-checking = Jeder Eintrag wird geprüft…
audit-intact = Das Protokoll ist unversehrt.
audit-intact-about =
    Hashes und Signaturen stimmen { $entries ->
        [one] im einzigen Eintrag
       *[other] in allen { $entries } Einträgen
    }, mit { $marks ->
        [one] 1 signierten Entscheidung
       *[other] { $marks } signierten Entscheidungen
    }.
audit-broken = Das Protokoll hat die Prüfung nicht bestanden.
audit-key = Schlüssel
audit-head = Kopf
audit-elsewhere = Bewahren Sie Schlüssel und Kopf anderswo auf. Damit zeigt „countersign audit verify“, dass ein späterer Export weder umgeschrieben noch gekürzt wurde.

go-next = Nächste Anfrage
go-previous = Vorige Anfrage
go-waiting = Zu Wartend
go-history = Zum Verlauf
palette = Befehlspalette
palette-about = Befehlspalette (Strg+K)
palette-hint = Befehl eingeben
palette-none = Kein passender Befehl
shortcuts = Tastenkürzel
shortcuts-about = Tastenkürzel (?)
shortcuts-list = Liste
shortcuts-decide = Entscheiden
shortcuts-select = Mehrere auf einmal
shortcuts-preview = Vorschau
shortcuts-edit = Bearbeiten
shortcuts-app = App
key-or = oder
key-Control = Strg
key-Shift = Umschalt
key-Enter = Eingabe
key-Escape = Esc
key-PageDown = Bild ↓
key-PageUp = Bild ↑
