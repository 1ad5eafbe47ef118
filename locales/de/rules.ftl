rules = Regeln
rules-open = Regeln, Erlaubnisse und Überblick

rules-force = In Kraft
rules-force-lead = Von den Regeln, die auf eine Anfrage zutreffen, entscheidet die mit der höchsten Priorität, bei Gleichstand die strengere.
rules-search = Regel suchen
rules-no-match = Keine passende Regel.
rules-own = Ihre eigenen
rules-own-none = Sie haben noch keine eigenen Regeln.
rules-own-write = Eine schreiben
rules-inherited =
    { $preset ->
        [none] Aus einer Vorlage
       *[other] Aus der Vorlage „{ $preset }“
    }
rules-otherwise =
    { $effect ->
        [pass] Alles, worauf keine Regel zutrifft. Führt das Gate es aus oder hat der Agent keine eigenen Berechtigungen, werden Sie gefragt.
       *[other] Alles, worauf keine Regel zutrifft.
    }
rules-every-kind = jede Art
rules-unconditional = Sie hat keine Bedingung.
rules-priority = Priorität { $priority }.
rules-override = Um sie zu ändern, geben Sie einer eigenen Regel die ID { $id }.
rules-edit-line = Zeile { $line } bearbeiten
rules-effect-deny = Lehnt ab
rules-effect-deny-about = Die Anfrage wird abgelehnt, ohne Sie zu fragen.
rules-effect-require_approval = Fragt
rules-effect-require_approval-about = Die Anfrage wartet auf Sie.
rules-effect-pass = Überlässt
rules-effect-pass-about = Die Berechtigungen des Agenten entscheiden.
rules-effect-allow = Erlaubt
rules-effect-allow-about = Die Anfrage geht ohne Nachfrage durch und steht im Verlauf.
rules-times =
    { $count ->
        [one] 1-mal
       *[other] { $count }-mal
    }
rules-never = Noch nie
rules-uncounted = Nicht erfasst
rules-uncounted-about = Was eine Regel den Berechtigungen des Agenten überlässt, wird nicht gespeichert und daher nicht gezählt.

rules-grants = Immer erlaubt
rules-grants-lead = Was ein Agent ohne Nachfrage tun darf. Eine ablehnende Regel lehnt weiterhin ab.
rules-grants-none = Noch nichts. „Immer erlauben“ auf der Karte einer Anfrage fügt sie hier hinzu.
rules-grant-session = in der Sitzung { $session }
rules-grant-for-good = bis auf Widerruf
rules-grant-exactly = Was genau erlaubt ist
rules-granted = Erteilt: { $when }.
rules-grant-instead = Sie antwortet für Sie, wo diese fragen würden: { $rules }.
rules-revoke = Widerrufen
rules-revoke-named = { $about } widerrufen
rules-revoked = Widerrufen: { $about }
rules-suggestions = Vorschläge
rules-suggestions-none = Was Sie immer wieder genehmigen, wird hier vorgeschlagen.
rules-approved-times = { $count }-mal genehmigt
rules-suggestion-allow = Immer erlauben…

rules-editor = Bearbeiten
rules-editor-lead = Nichts ändert sich, bis Sie den Probelauf gesehen und gespeichert haben.
rules-editor-label = Richtlinie, in YAML
rules-draft = Entwurf
rules-preset = Auf einer Vorlage aufbauen
rules-preset-none = Diese Richtlinie steht für sich. Wählen Sie eine Vorlage, bleiben Ihre Regeln erhalten.
rules-preset-default = Standard
rules-preset-default-about = Fragt bei allem, was das Gate ausführt oder schwer umkehrbar ist. Alltägliches bleibt dem Agenten überlassen.
rules-preset-ask-everything = Immer fragen
rules-preset-ask-everything-about = Jede Anfrage wartet auf Sie, sofern keine Ihrer Regeln oder Erlaubnisse etwas anderes sagt.
rules-preset-back-office = Backoffice
rules-preset-back-office-about = Für Agenten, die E-Mails, Bestellungen und Datensätze bearbeiten, mit Ausgabenlimits.
rules-file = Auch in { $path }. Eine Änderung dort kommt als Diff in den Eingang.
rules-mistakes =
    { $count ->
        [one] Zeile { $line }: { $message }
       *[other] { $count } Fehler. Zeile { $line }: { $message }
    }
rules-sound = Keine Fehler. Noch nicht gespeichert.
rules-unchanged = Diese Richtlinie ist in Kraft.
rules-saved = Gespeichert und in Kraft.
rules-drop = Entwurf löschen
rules-drop-about = Zurück zur geltenden Richtlinie. Rückgängig im Editor holt den Entwurf zurück.
rules-review = Erproben und speichern…
rules-review-title = Was diese Richtlinie geändert hätte
rules-review-about = Speichern signiert sie mit Ihrem Schlüssel und setzt sie in Kraft.
rules-review-back = Weiter bearbeiten
rules-replaying = Der Verlauf wird nachgespielt…
rules-save = Richtlinie speichern
rules-save-anyway = Trotzdem speichern
rules-overtaken = Die geltende Richtlinie hat sich geändert, seit Sie diesen Entwurf begonnen haben.
rules-overtaken-lead = Übernehmen Sie, was bleiben soll, oder löschen Sie den Entwurf.
rules-overtaken-show = Geltende Richtlinie zeigen
rules-overtaken-insist = Durch meinen Entwurf ersetzen
rules-try = Befehl ausprobieren
rules-try-example = git push --force
rules-try-agent = Anfragender Agent
rules-try-about = Zeigt, was dieser Text sagen würde, wenn ein Agent den Befehl ausführen wollte. Nichts wird ausgeführt.
rules-try-mistakes = Beheben Sie die Fehler, um einen Befehl auszuprobieren.
rules-try-no-agent = Fügen Sie in den Einstellungen einen Agenten hinzu, um einen Befehl auszuprobieren.

rules-overview = Überblick
rules-overview-lead = Wie viel Aufmerksamkeit die Regeln Sie kosten. Was sie dem Agenten überlassen, zählt nicht mit.
rules-overview-none = Keine Anfragen in den letzten { $count } Tagen
rules-overview-none-lead = Sobald Agenten anfragen, steht hier, wie oft Sie gebraucht wurden, wie lange es dauerte und wer am meisten fragte.
rules-period = Zeitraum
rules-period-days = { $count } Tage
rules-asked = Gefragt
rules-allowed = Per Regel erlaubt
rules-refused = Per Regel abgelehnt
rules-median = Wartezeit (Median)
rules-day = Tag
rules-figure = { $name }: { $value }
rules-no-figure = –
rules-by-day = Anfragen je Tag
rules-by-day-about = Anfragen je Tag. Insgesamt bei Ihnen nachgefragt: { $asked }, per Regel erlaubt: { $allowed }, abgelehnt: { $refused }. Die Tabelle unten zeigt jeden Tag.
rules-waits = Zeit bis zur Entscheidung, Median je Tag
rules-waits-about = Zeit bis zur Entscheidung je Tag. Median: { $span }. Die Tabelle unten zeigt jeden Tag.
rules-waits-none = In diesem Zeitraum haben Sie nichts entschieden.
rules-p90 = 9 von 10 in etwa { $span }
rules-noisiest-agents = Agenten mit den meisten Fragen
rules-noisiest-agents-none = Kein Agent hat Sie gebraucht.
rules-noisiest-rules = Regeln mit den meisten Fragen
rules-noisiest-rules-none = Keine Regel hat Sie gefragt.
rules-questions =
    { $count ->
        [one] 1 Frage
       *[other] { $count } Fragen
    }
rules-table = Als Tabelle zeigen
