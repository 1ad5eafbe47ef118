preview-create = Erstellen
preview-change = Ändern
preview-delete = Löschen
preview-rename = Umbenannt
preview-keep = Unverändert
preview-counts =
    { $added ->
        [one] 1 Zeile
       *[other] { $added } Zeilen
    } hinzugefügt, { $removed } entfernt
preview-file-count = { $count } Dateien
preview-files = Dateien
preview-renamed-from = Umbenannt von
preview-copied-from = Kopiert von
preview-filter-files = Nach Name filtern, oder „löschen“, „binär“…
preview-permissions = Rechte
preview-binary = Binär
preview-tally-create = { $count } neu
preview-tally-rename = { $count } umbenannt
preview-tally-delete = { $count } gelöscht
preview-tally-permissions = { $count } mit neuen Rechten
preview-tally-binary = { $count } binär
preview-requested = Angefragt als
preview-new-folders =
    { $count ->
        [one] Erstellt den Ordner
       *[other] Erstellt { $count } verschachtelte Ordner, bis
    }
preview-mode = Die Rechte werden { $after }.
preview-mode-change = Die Rechte ändern sich von { $before } zu { $after }.
preview-whitespace-only = Nur Leerraum oder Zeilenenden ändern sich.
preview-kept = Die Datei hat bereits genau diesen Inhalt.
preview-empty = Die Datei ist leer.
preview-binary-before = Vorher: binär, { $size } Bytes, SHA-256
preview-binary-after = Nachher: binär, { $size } Bytes, SHA-256

preview-before = Vorher
preview-after = Nachher
preview-becomes = wird zu
preview-digest = SHA-256 { $digest }
preview-size-bytes =
    { $size ->
        [one] 1 Byte
       *[other] { $size } Bytes
    }
preview-size-kb = { NUMBER($size, maximumFractionDigits: 1) } kB
preview-size-mb = { NUMBER($size, maximumFractionDigits: 1) } MB

preview-image-facts = { $format } · { $width } × { $height }
preview-image-before = Das Bild, wie es jetzt ist
preview-image-after = Das Bild, wie es sein wird
preview-image-none = Kein Bild.
preview-image-huge = Zu groß, um es sicher darzustellen.
preview-image-broken = Dieses Bild lässt sich nicht darstellen. Es ist vielleicht beschädigt.

preview-table-field = Feld
preview-table-line = Zeile
preview-table-empty = leer
preview-table-skipped =
    { $count ->
        [one] 1 unveränderte Zeile
       *[other] { $count } unveränderte Zeilen
    }
preview-table-same-json = Kein Wert ändert sich. Unterschiede in Layout, Reihenfolge oder Escapes stehen unter Zeilen.
preview-table-same-csv = Kein Datensatz ändert sich. Andere Unterschiede stehen unter Zeilen.
preview-table-counts-json = Felder: { $changed } geändert, { $added } hinzugefügt, { $removed } entfernt
preview-table-counts-csv = Zeilen: { $changed } geändert, { $added } hinzugefügt, { $removed } entfernt
preview-table-range = { $first }–{ $last } von { $count }

preview-folder = Läuft in
preview-folder-unknown = einem Ordner, den der Agent nicht nennt
preview-time-limit = Zeitlimit
preview-seconds = { $count } s
preview-minutes = { $count } Min.
preview-no-shell = Direkt gestartet, ohne Shell
preview-steps = Die einzelnen Befehle darin
preview-step-count =
    { $count ->
        [one] 1 Einzelbefehl
       *[other] { $count } Einzelbefehle
    }
preview-step-line = Zeile { $line }
preview-more-steps = Nicht aufgeführt: { $count } weitere. Lesen Sie den Text oben.
preview-unparsed = Zeile { $line } lässt sich nicht sicher zerlegen, daher können hier Befehle fehlen. Lesen Sie den Text oben.
preview-opaque = Führt etwas aus, das hier nicht aufgeführt ist.
preview-joint-first = zuerst
preview-joint-next = dann
preview-joint-and = bei Erfolg
preview-joint-or = bei Fehler
preview-joint-pipe = per Pipe an
preview-joint-substitution = mithilfe von
preview-fields = Argumente von

preview-request = Die Anfrage
preview-credential = Countersign fügt etwaige Zugangsdaten hinzu und zeigt sie nie. Endpunkt:
preview-no-credential = Der Agent sendet dies selbst, daher ist die Adresse unbekannt. Er nennt den Endpunkt
preview-body = Inhalt
preview-no-body = Kein Inhalt

preview-mail-envelope = Absender, Empfänger und Anhänge
preview-mail-from = Von
preview-mail-from-agent = Unbekannt: Der Agent sendet selbst
preview-mail-to = An
preview-mail-cc = Cc
preview-mail-bcc = Bcc
preview-mail-first = Erstmals
preview-mail-subject = Betreff
preview-mail-attached = Anhänge
preview-mail-read = Diesen Anhang lesen
preview-mail-frame = Das HTML der E-Mail
preview-mail-two-parts = Wird als HTML und als Text gesendet
preview-mail-undrawn = Das HTML ist zu komplex zum Darstellen oder Prüfen. Lesen Sie den Quelltext.
preview-mail-mark-image = Bild
preview-mail-mark-invisible = [Unsichtbar]
preview-mail-findings = Links und was nicht wie gesendet gezeigt wird
preview-mail-count-links =
    { $count ->
        [one] 1 Link
       *[other] { $count } Links
    }
preview-mail-count-misleading = { $count } irreführend
preview-mail-count-invisible =
    { $count ->
        [one] 1 unsichtbarer Text
       *[other] { $count } unsichtbare Texte
    }
preview-mail-count-remote =
    { $count ->
        [one] 1 externe Datei
       *[other] { $count } externe Dateien
    }
preview-mail-count-removed = { $count } gesendet, aber nicht dargestellt
preview-mail-count-unlisted = { $count } nicht aufgeführt: siehe Quelltext
preview-mail-link = Link { $number }
preview-mail-plain-link = Link im Text
preview-mail-no-host = kein Host
preview-mail-claims = Er führt nicht zu dem Host, den sein Text nennt:
preview-mail-invisible = Unsichtbarer Text
preview-mail-style_sheet = Stylesheet (kann Text verbergen)
preview-mail-element = Element nicht dargestellt
preview-mail-remote = Extern, nicht geladen
preview-mail-embedded_image = Bild nicht dargestellt
preview-mail-comment = Kommentar
preview-mail-attribute = Attribut ausgelassen
preview-mail-property = Stil ausgelassen

report-exit = Exit-Status { $code }
report-stopped = Gestoppt
report-stdout = Ausgabe
report-stderr = Fehlerausgabe
report-no-output = Keine Ausgabe.
report-truncated-command = Die Mitte der Ausgabe wurde nicht aufbewahrt.
report-truncated-http = Nur der Anfang der Antwort wurde aufbewahrt.
report-more =
    Nicht gezeigt: { $count ->
        [one] 1 weitere Zeile
       *[other] { $count } weitere Zeilen
    }.
report-file-applied = Erledigt
report-file-unchanged = Unberührt
report-file-unknown = Unbekannt

preview-views = Ansichten (V)
preview-view-lines = Zeilen
preview-view-image = Bild
preview-view-json = Nach Feld
preview-view-csv = Nach Zelle
preview-view-fields = Felder
preview-view-text = Text
preview-view-arguments = Alle Argumente
preview-view-message = Nachricht
preview-view-plain = Nur Text
preview-view-source = Quelltext
preview-view-attachment = Anhang

preview-rows-command = Der Text des Befehls
preview-rows-fields = Die Argumente des Aufrufs
preview-line-added = Hinzugefügt
preview-line-removed = Entfernt
preview-line-changed = Geändert
preview-skipped = Zurück zu den ungesehenen Zeilen
preview-no-newline = Kein Zeilenumbruch am Dateiende
preview-hidden-character = Verstecktes Zeichen { $name }
preview-fold = { $count } unveränderte Zeilen zeigen
preview-fold-start = Die ersten { $count } dieser Zeilen zeigen
preview-fold-end = Die letzten { $count } dieser Zeilen zeigen
preview-more-below =
    { $count ->
        [one] 1 weitere Zeile
       *[other] { $count } weitere Zeilen
    }
preview-failed = Die Vorschau lässt sich nicht zeigen: { $reason }
preview-retry = Erneut versuchen

preview-split = Nebeneinander (S)
preview-next-change = Nächste Änderung (N)
preview-previous-change = Vorige Änderung (P)
preview-search = Suchen (/)
preview-search-label = Vorschau durchsuchen
preview-match = { $index } von { $count }
preview-match-more = { $index } von über { $count }
preview-no-match = Keine Treffer
preview-next-match = Nächster Treffer (Eingabe)
preview-previous-match = Voriger Treffer (Umschalt+Eingabe)
preview-close-search = Suche schließen (Esc)
preview-next-rows = Nächste Zeilen (N)
preview-previous-rows = Vorige Zeilen (P)

preview-next-view-shortcut = Nächste Ansicht der Vorschau
preview-search-shortcut = Vorschau durchsuchen
preview-split-shortcut = Nebeneinander oder untereinander
preview-next-change-shortcut = Nächste Änderung
preview-previous-change-shortcut = Vorige Änderung
preview-page-down-shortcut = In der Vorschau vorblättern
preview-page-up-shortcut = In der Vorschau zurückblättern
preview-next-rows-shortcut = Nächste Zeilen der Tabelle
preview-previous-rows-shortcut = Vorige Zeilen der Tabelle
