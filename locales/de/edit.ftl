edit = Bearbeiten
edit-region = Ihre Bearbeitung
edit-about = Nichts läuft, bis Sie die bearbeitete Fassung genehmigen.
edit-too-late = Diese Anfrage wartet nicht mehr. Die Bearbeitung lässt sich nicht einreichen.
edit-review = Bearbeitung prüfen
edit-back = Zurück
edit-back-about = Zurück zur Vorschau, die Bearbeitung bleibt
edit-continue = Weiter bearbeiten
edit-drop = Bearbeitung löschen
edit-unsaved = Ihre unfertige Bearbeitung wird nicht gezeigt.
edit-edited = Bearbeitet
edit-left-out = Ausgelassen
edit-keep = { $name } einbeziehen
edit-more = Mehr zeigen (noch { $count })
edit-revert = Zurücksetzen

edit-files = Dateien
edit-file-left-out = Diese Datei bleibt, wie sie ist.
edit-view-text = Text
edit-view-hunks = Änderungen ({ $count })
edit-text-of = Neuer Inhalt von { $path }
edit-text-about = So wäre die Datei danach. Zeilenenden bleiben erhalten.
edit-text-locked = Schreibgeschützt, solange Änderungen abgewählt sind.
edit-hunks-about = Wählen Sie eine Änderung ab, damit diese Zeilen bleiben.
edit-hunks-locked = Die Änderungen des Agenten, vor Ihrer Bearbeitung.
edit-hunk = In Zeile { $line }
edit-no-hunks = In dieser Datei ändert sich keine Zeile.
edit-more-lines =
    { $count ->
        [one] 1 weitere Zeile
       *[other] { $count } weitere Zeilen
    }

edit-command-script = Befehl
edit-command-argv = Programm und Argumente
edit-command-cwd = Ordner
edit-command-timeout_seconds = Zeitlimit in Sekunden
edit-no-fields = Dieser Aufruf hat keine Argumente zum Bearbeiten.
edit-row = Zeile { $row }
edit-number = Zahl
edit-list =
    { $count ->
        [0] Leere Liste
        [one] Liste mit 1 Zeile
       *[other] Liste mit { $count } Zeilen
    }
edit-object =
    { $count ->
        [0] Keine Felder
        [one] 1 Feld
       *[other] { $count } Felder
    }
edit-bytes =
    { $count ->
        [one] 1 Byte
       *[other] { $count } Bytes
    }

edit-mail-to = An
edit-mail-cc = Cc
edit-mail-bcc = Bcc
edit-mail-subject = Betreff
edit-mail-text = Text
edit-mail-html = HTML
edit-mail-html-about = Die meisten Empfänger sehen das HTML, nicht den Text. Ändern Sie beides, oder leeren Sie dieses Feld, um nur Text zu senden.
edit-mail-attachments = Anhänge

editor-find = Suchen
editor-replace-with = Ersetzen durch
editor-next = Weiter
editor-previous = Zurück
editor-case = Groß/klein
editor-pattern = Regex
editor-word = Ganze Wörter
editor-replace = Ersetzen
editor-replace-all = Alle ersetzen
editor-close = Schließen
editor-line = Gehe zu Zeile
editor-go = Los
editor-match = Aktueller Treffer
editor-on-line = in Zeile
editor-replaced = $ Treffer ersetzt
editor-replaced-on = Treffer in Zeile $ ersetzt
