always = Dies immer erlauben
always-open = Immer erlauben…
always-reading = Die engste Regel wird ermittelt und an Ihrem Verlauf erprobt…
always-none = Dies lässt sich nicht per Regel erlauben.
always-lets =
    { $agent } darf ohne Nachfrage { $verb ->
        [run] genau diesen Befehl im selben Ordner ausführen
        [call] dieses Tool mit genau diesen Argumenten aufrufen
        [update] genau diese neuen Werte mit genau dieser Eingabe setzen, gleich welche vorher galten
        [publish] genau dies beliebig oft veröffentlichen
        [mail] beliebige E-Mails an genau diese Empfänger senden
        [request] diese Methode und diesen Pfad mit beliebigem Inhalt an diesen Endpunkt senden
        [delete] genau diese Datei löschen
        [patch] genau diese Dateien beliebig ändern
       *[write] Beliebiges in genau diese Datei schreiben
    }.
always-span = Wie lange
always-span-session = Diese Sitzung
always-span-hour = Eine Stunde
always-span-always = Dauerhaft
always-ends-session = Nur in der Sitzung „{ $session }“, wie der Agent sie nennt.
always-ends-hour = In jeder Sitzung, bis { $time }.
always-ends-always = In jeder Sitzung, bis Sie es unter Regeln widerrufen.
always-rule = Die genaue Regel
always-kind = Art
always-when = Wenn
always-instead = Anstelle von
always-rest = Jede andere Regel, die nachfragt oder ablehnt, tut das weiterhin.
always-despite =
    { $count ->
        [one] Erlauben, obwohl ich eine solche Anfrage abgewiesen habe
       *[other] Erlauben, obwohl ich { $count } solche Anfragen abgewiesen habe
    }
always-save = Speichern
always-save-only = Nur speichern
always-save-approve = Speichern und genehmigen

backtest = Probelauf an Ihrem Verlauf
backtest-empty = Es gibt noch keinen Verlauf für einen Probelauf.
backtest-same =
    { $replayed ->
        [one] Die eine frühere Anfrage wäre gleich ausgegangen.
       *[other] Alle { $replayed } früheren Anfragen wären gleich ausgegangen.
    }
backtest-alarm =
    { $count ->
        [one] 1 Anfrage, die Sie abgewiesen haben, wäre durchgegangen.
       *[other] { $count } Anfragen, die Sie abgewiesen haben, wären durchgegangen.
    }
backtest-differs =
    { $count } von { $replayed ->
        [one] 1 früheren Anfrage
       *[other] { $replayed } früheren Anfragen
    } { $count ->
        [one] wäre
       *[other] wären
    } anders ausgegangen. Nichts, was Sie abgewiesen haben, ginge durch.
backtest-purged =
    { $count ->
        [one] 1 weitere ließ
       *[other] { $count } weitere ließen
    } sich nicht nachspielen, da ihr Inhalt nach der Aufbewahrungsfrist entfernt wurde.
backtest-more = Die letzten { $shown } von { $count }.
backtest-by = Nach der Regel { $rule }
shift-allows_discarded = Von Ihnen verworfen, bearbeitet oder zurückgenommen; ginge jetzt durch
shift-allows_refused = Abgelehnt; ginge jetzt durch
shift-allows_undecided = Nicht von Ihnen entschieden; ginge jetzt durch
shift-spares_approval = Von Ihnen genehmigt; ginge ohne Nachfrage durch
shift-now_asks = Ging ohne Nachfrage durch; würde jetzt nachfragen
shift-now_refuses = Würde jetzt abgelehnt
shift-asks_refused = Abgelehnt; würde jetzt nachfragen
