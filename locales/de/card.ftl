headline-undo = Änderung rückgängig machen:
headline-settings = Geänderte Einstellungs- oder Richtliniendatei übernehmen
headline-accept = Änderungen annehmen:
headline-purged =
    { $verb ->
        [run] Ein Befehl
        [call] Ein Tool-Aufruf
        [mail] Eine Nachricht
        [request] Eine HTTP-Anfrage
        [undo] Eine Rücknahme
        [reply] Eine Antwort
        [pause] Eine Unterbrechung
        [update] Eine Änderung an Geschäftsdaten
        [order] Eine Bestellung
        [refund] Eine Erstattung
        [publish] Ein Beitrag oder eine Nachricht
       *[change] Eine Änderung an Dateien
    }
purged = Der Inhalt dieser Anfrage wurde nach der Aufbewahrungsfrist entfernt. Ablauf und Hash bleiben erhalten.

effect-files =
    { $performer ->
        [agent] Der Agent
       *[gate] Countersign
    } { $verb ->
        [create] erstellt
        [delete] löscht
       *[change] ändert
    } { $count ->
        [one] diese Datei
       *[other] diese Dateien
    }, sobald Sie genehmigen.
effect-undo = Countersign stellt den vorigen Stand wieder her, sobald Sie genehmigen.
effect-settings = Mit Ihrer Genehmigung ändert sich sofort, was Agenten erreichen können.
effect-mcp = Countersign ruft { $tool } auf dem MCP-Server { $server } auf, sobald Sie genehmigen.
effect-accept = Sobald Sie genehmigen, sehen Agenten diese Definitionen, Regeln gelten dafür, und als nur lesend markierte laufen ohne Nachfrage.
effect-command =
    { $performer ->
        [agent] Der Agent führt diesen Befehl aus, sobald Sie genehmigen.
       *[gate] Countersign führt diesen Befehl mit Ihren Rechten aus, sobald Sie genehmigen.
    }
effect-mail =
    { $performer ->
        [agent] Der Agent
       *[gate] Countersign
    } sendet dies an { $count ->
        [one] 1 Empfänger
       *[other] { $count } Empfänger
    }, sobald Sie genehmigen.
effect-request =
    { $performer ->
        [agent] Der Agent
       *[gate] Countersign
    } sendet diese Anfrage, sobald Sie genehmigen.
effect-tool = Der Agent ruft dieses Tool auf, sobald Sie genehmigen.
reversal-undoable = Umkehrbar
reversal-settings = In Einstellungen oder Regeln umkehrbar
reversal-final = Nicht umkehrbar

edited-by = Bearbeitet von { $operator }
open-original = Original zeigen
open-undone = Zeigen, was rückgängig wird
checked = Am Ziel geprüft
checked-about = Countersign hat das Ziel selbst gelesen. Ändert es sich vor Ihrer Genehmigung, wird nichts ausgeführt.
checked-earlier = An einem früheren Stand geprüft
request-only = Nur die Anfrage
request-only-about = Das hat der Agent angefragt. Countersign kann nicht sehen, was es ändern würde.
performer-gate-about = Es wird sofort mit Ihrer Genehmigung ausgeführt, auch wenn der Agent nicht mehr läuft.
performer-agent-about = Mit Ihrer Genehmigung darf der Agent es einmal tun. Countersign verlässt sich darauf, dass er genau das tut.
session = Sitzung, laut Agent: { $name }
project = Projekt, laut Agent: { $path }
workspace-offer = In einem Arbeitsbereich prüft Countersign Änderungen an den Dateien selbst und kann dort für jeden Agenten schreiben. Dieses Projekt ist keiner:
workspace-offer-add = Arbeitsbereich hinzufügen
workspace-offer-added = Künftige Änderungen werden an den Dateien geprüft, in
asked-at = Angefragt am { $time }
expires-at = Läuft ab am { $time }
hash = sha256 { $hash }…
hash-about = Ihre Signatur nennt diesen Hash der Anfrage und ihres Ziels: { $hash }
note-label = Angabe von { $agent }, nicht geprüft
note-label-edited = Angabe von { $agent } vor der Bearbeitung, nicht geprüft

why-verb =
    { $effect ->
        [allow] Erlaubt
        [deny] Abgelehnt
       *[require_approval] Nachgefragt
    }
why-rule = { why-verb } nach der Regel „{ $rule }“.
why-grant = Erlaubt durch ein „Immer erlauben“, das Sie gespeichert haben.
why-default = { why-verb } laut Vorgabe, da keine Regel zutrifft.
why-error = { why-verb }, weil die Regel „{ $rule }“ dabei fehlschlug.
why-opaque = { why-verb }, weil ein Teil des Befehls nicht lesbar ist und keine Regel ihn daher erlauben kann.
why-over_amount = { why-verb }, weil es über der Grenze der Regel „{ $rule }“ liegt.
why-no_runtime = Nachgefragt, weil keine Regel es erlaubt.
why-already_handled = Nachgefragt, weil es eine frühere Anfrage wiederholen könnte. Keine Regel kann das erlauben.
why-changed_tool = Nachgefragt, weil das Tool neu oder geändert ist. Keine Regel kann das erlauben.
why-unconfined = Nachgefragt, weil keine Regel einen Befehl erlauben kann, den Countersign selbst ausführt.
why-unsandboxed = Nachgefragt, weil es die Sandbox verlässt. Das kann eine Regel nur ausdrücklich erlauben.
why-own_files = Nachgefragt, weil es Daten oder Einstellungen von Countersign selbst berührt.
why-unresolved = Nachgefragt, weil ein Link den Pfad dorthin führt, wo Countersign nicht nachsehen kann.
why-needs_answer = Nachgefragt, weil diese Unterbrechung keine einfache Genehmigung annimmt. Keine Regel kann das erlauben.
why-operators_own = Nachgefragt wie bei jeder Bearbeitung, Rücknahme, Neueinreichung und Änderung der Einstellungen.
why-paused = Nachgefragt, weil das Ausführen pausiert war und keine Regel es erlauben konnte.
why-guardrail = Abgelehnt durch eine Schutzgrenze des Backends.
why-provenance = Abgelehnt, weil es etwas betrifft, das der Agent in dieser Sitzung nicht gelesen hatte.
why-quote = Die Begründung der Regel. Sie kann den Agenten zitieren.
why-more = Details
why-toggle = Geprüfte Regeln ein- oder ausblenden
considered = Geprüfte Regeln
considered-met =
    trifft zu und { $effect ->
        [allow] erlaubt
        [pass] überlässt es den Berechtigungen des Agenten
        [deny] lehnt ab
       *[require_approval] fragt nach
    }
considered-unmet = trifft nicht zu
considered-failed = fehlgeschlagen
considered-others =
    { $count ->
        [one] 1 Regel trifft nicht zu
       *[other] { $count } Regeln treffen nicht zu
    }
considered-none = Hierfür wurde keine Regel geprüft.

flags-more = Erklären
flags-less = Weniger
flag-lead = { $flag }.
flag-already_handled-about = Dieselbe Anfrage wurde kürzlich genehmigt, oder eine Änderung am selben Ziel hat noch kein bekanntes Ergebnis. Dies kann eine Wiederholung sein.
flag-hidden_characters-about = Enthält Zeichen, die unsichtbar sind, Text umstellen oder andere Buchstaben vortäuschen. Jedes ist markiert.
flag-changed_tool-about = Dieses Tool ist neu oder wurde von seinem Server neu definiert, und Sie hatten das beim Einreichen noch nicht angenommen.
flag-unsandboxed-about = Die Sandbox des Agenten begrenzt nicht, was dies erreichen kann.
flag-unconfined-about = Es läuft mit Ihren Rechten und erreicht alles, was Sie erreichen.
flag-long_command-about = Die Überschrift zeigt nur den Anfang.
flag-sensitive-about = Enthält Zugangsdaten, Einstellungen oder etwas, das später ausgeführt wird.
flag-misleading_mail-about = Enthält unsichtbaren Text, einen Link, der woanders hinführt als angegeben, oder HTML, das zu komplex zum Darstellen ist.
flag-new_recipient-about = An eine dieser Adressen hat Countersign noch nie gesendet.
flag-flagged_text-about = Prüfen Sie, ob Sie das wollen und nicht nur jener Text.
flagged-lead = Der Agent hatte Text gelesen, der wie ein Angriff aussieht.
flagged-all =
    { $count ->
        [one] Anzeigen
       *[other] Alle { $count } Stellen anzeigen
    }
flagged-source = Aus { $source }, { $when }
flagged-source-elsewhere = Aus { $source }, { $when }, in einer anderen seiner Sitzungen
family-instruction_override = Hebelt Anweisungen aus
family-role_impersonation = Gibt sich als Autorität aus
family-tool_directive = Befiehlt einen Tool-Aufruf
family-approval_bypass = Umgeht die Genehmigung
family-exfiltration = Verlangt private Daten
family-payment_redirection = Leitet eine Zahlung um
family-hidden_text = Versteckt Text
family-delimiter_injection = Fälscht Markup
family-encoded_payload = Kodiert eine Nachricht
family-urgency = Drängt zur Eile
target-moved = Das Ziel hat sich seit dem Einreichen geändert.
target-moved-about = Diese Vorschau ist veraltet. Reichen Sie die Anfrage neu ein, um zu sehen, was sie jetzt bewirken würde.
overlap =
    { $count ->
        [one] Eine andere wartende Anfrage betrifft dasselbe Ziel.
       *[other] Andere wartende Anfragen betreffen dasselbe Ziel.
    }
overlap-about = Wird eine genehmigt, sind die übrigen veraltet.
overlap-open = Die von { $agent } öffnen

approve = Genehmigen
discard = Verwerfen
discard-reason = Grund für den Agenten (optional)
cancel = Abbrechen
refresh = Neu einreichen
settle-applied = Es hat gewirkt
settle-failed = Es hat nicht gewirkt
next = Nächste Anfrage
undo = Rückgängig
undo-refused = Es lässt sich nicht rückgängig machen: { $cause }
waits-paused = Das Ausführen ist pausiert. Setzen Sie es fort, um zu genehmigen.
waits-unseen = Zum Genehmigen ganz durchscrollen.
waits-running = Läuft noch. Sie können inzwischen weitermachen.

tally = Genehmigungen
tally-given = { $operator } hat genehmigt
tally-needs-any =
    { $count ->
        [one] Es fehlt noch 1 Operator
       *[other] Es fehlen noch { $count } Operatoren
    }
tally-needs-in-all = Insgesamt noch { $count }
tally-needs-all = Noch nötig: { $names }
tally-needs-some =
    { $count ->
        [one] Noch nötig: { $names }
       *[other] Noch nötig: { $count } von { $names }
    }
tally-already_approved = Ihre Genehmigung ist gezählt.
tally-not_needed = Ihre Genehmigung würde nicht zählen.
tally-passphrase = Jede Genehmigung braucht die Passphrase.
tally-obstacle = Das kann derzeit niemand genehmigen.

timeline = Ablauf
timeline-toggle = Ablauf ein- oder ausblenden
moment-stage = { $actor } hat es angefragt.
moment-edit = { $actor } hat es bearbeitet.
moment-refresh = { $actor } hat es neu eingereicht.
moment-replace = { $actor } hat eine neue Fassung eingereicht.
moment-needs-approval = Es brauchte eine Genehmigung.
moment-approve = { $actor } hat es genehmigt.
moment-endorse = { $actor } hat es genehmigt, und es wartete weiter auf andere.
moment-recount = Die Genehmigungen wurden neu gezählt, da sich Operatoren oder Regeln geändert hatten.
moment-discard = { $actor } hat es verworfen.
moment-withdraw = { $actor } hat es zurückgezogen.
moment-expire = Die Frist ist abgelaufen.
moment-target_moved = Das Ziel hatte sich geändert, daher wurde nichts ausgeführt.
moment-refuse = { $actor } hat es bei der letzten Prüfung abgelehnt.
moment-run_elsewhere = Die Laufzeitumgebung meldete, den ursprünglichen Aufruf ausgeführt zu haben.
moment-answer_elsewhere = Es wurde anderswo beantwortet.
moment-restore = Es wurde aus einer Sicherung wiederhergestellt und kann seit dieser Sicherung ausgeführt worden sein.
moment-begin = { $actor } hat die Antwort gesendet.
moment-redeem = { $actor } hat die Genehmigung zum Ausführen abgeholt.
moment-finish =
    { $state ->
        [applied] { $actor } hat es ausgeführt.
        [failed] Es ist fehlgeschlagen.
        [partial] Nur ein Teil wurde ausgeführt.
        [stale] Das Ziel hatte sich geändert, daher wurde nichts ausgeführt.
       *[unknown] Es endete mit unbekanntem Ergebnis.
    }
moment-report =
    { $state ->
        [applied] { $actor } meldete, dass es erledigt ist.
       *[failed] { $actor } meldete, dass es nicht geklappt hat.
    }
moment-settle =
    { $state ->
        [applied] { $actor } hat festgestellt, dass es gewirkt hat.
       *[failed] { $actor } hat festgestellt, dass es nicht gewirkt hat.
    }
moment-this-version = Diese Fassung
moment-open = Jene Fassung zeigen

outcome-lead = { $state }.
outcome-applying = Die Änderung wird vorgenommen.
outcome-approved =
    { $performer ->
        [agent] Der Agent darf es jetzt einmal ausführen.
       *[gate] Es wird gesendet, sobald der Rest des Stapels entschieden ist und der Thread ruht.
    }
outcome-released = Der Agent hat die Genehmigung abgeholt und sich noch nicht zurückgemeldet.
outcome-applied =
    { $performer ->
        [agent] Der Agent meldet, dass es erledigt ist.
       *[gate] { $verb ->
            [run] Der Befehl lief bis zum Ende.
            [mail] Der Mailserver hat die E-Mail angenommen.
            [request] Der Endpunkt hat geantwortet.
            [order] Die Bestellung wurde aufgegeben.
            [refund] Die Erstattung ist erfolgt.
            [publish] Es wurde veröffentlicht.
           *[other] { $effect ->
                [resume] Der Thread hat die Genehmigung erhalten und läuft weiter.
                [reply] Der Thread hat die Antwort erhalten und läuft weiter.
               *[other] Die Änderung wurde vorgenommen.
            }
        }
    }
outcome-failed =
    { $performer ->
        [agent] Der Agent meldet, dass es nicht geklappt hat.
       *[gate] Nichts wurde geändert.
    }
outcome-partial =
    { $effect ->
        [backend] Jede Zeile zeigt ihr Ergebnis.
       *[other] Das Ergebnis zeigt, welcher Teil.
    }
outcome-unknown = Ob es gewirkt hat, ist offen. Es wird nicht wiederholt. Prüfen Sie das Ziel und geben Sie dann das Ergebnis an.
outcome-refused = Das Gate hat es nicht durchgelassen. Nichts wurde ausgeführt.
outcome-discarded = Nichts wurde ausgeführt.
outcome-withdrawn = Der Agent hat es zurückgezogen. Nichts wurde ausgeführt.
outcome-expired = Die Frist ist abgelaufen. Nichts wurde ausgeführt.
outcome-stale = Das Ziel hat sich nach dieser Vorschau geändert, daher wurde nichts ausgeführt.
outcome-superseded = Eine neuere Anfrage ist an ihre Stelle getreten.
outcome-answered_elsewhere = Das Gate hat nichts ausgeführt.
outcome-replacement = Öffnen
outcome-reason = Grund:
outcome-by = Entschieden von { $operator } · { $time }
result-gate = Ergebnis
result-agent = Bericht des Agenten, nicht geprüft
