verb-update = { "" }
verb-order = { "" }
verb-refund = { "" }
verb-publish = { "" }

row-about-update = Geschäftsdaten
row-about-order = Bestellung
row-about-refund = Erstattung
row-about-publish = Beitrag

effect-backend =
    Countersign { $verb ->
        [order] gibt diese Bestellung bei { $backend } auf
        [refund] erstattet dies über { $backend }
        [publish] veröffentlicht dies über { $backend }
       *[update] nimmt diese Änderung in { $backend } vor
    }, sobald Sie genehmigen.

change-view-change = Änderung
change-view-input = Eingabe
change-view-description = Beschreibung
change-about-change = Vom Backend beschrieben
change-about-input = Die Eingabe des Agenten, wie sie gesendet wird
change-about-description = Alles, was das Backend dazu sagt
change-region = Die Änderung

change-rows = Vorher und nachher
change-target = Posten
change-field = Feld
change-before = Vorher
change-after = Nachher
change-move = Differenz
change-margin = Marge
change-include = Einbeziehen
change-new = Neu
change-none = keiner
change-empty = leer
change-percent = { $value }{ "\u00A0" }%
change-value-of = { $field } von { $target }
change-retype = Diesen Wert bearbeiten
change-proposed = Vorschlag: { $value }
change-total =
    Summe aus { $count ->
        [one] 1 Zeile
       *[other] { $count } Zeilen
    }
change-more-rows = Mehr Zeilen zeigen (noch { $count })
change-more-characters =
    { $count ->
        [one] 1 weiteres Zeichen steht
       *[other] { $count } weitere Zeichen stehen
    } unter Beschreibung.
change-editing = Das Backend rechnet neu, wenn Sie die Bearbeitung prüfen.
change-undescribed = Das Backend kann es gerade nicht beschreiben: { $cause }

change-note-applied = Ausgeführt
change-note-failed = Nicht ausgeführt
change-note-unreported = Kein Ergebnis gemeldet
change-note-moved = Jetzt
change-note-differs = Würde jetzt zu
change-note-gone = Gehört nicht mehr dazu
change-note-overlaps = Auch in einer anderen Anfrage
change-over = Über einer Schutzgrenze

change-extras = Außerdem in der Eingabe des Agenten
change-more-extras = { $count } weitere unter Eingabe

change-guardrails = Schutzgrenzen
change-gauge =
    { $name ->
        [max_items] Posten
        [max_price_move_pct] Größte Preisänderung
        [max_promotion_pct] Höchster Rabatt
        [max_restock] Größter Nachschub
        [max_campaign_budget] Kampagnenbudget
        [max_field_chars] Zeichen je Feld
        [max_quantity] Größte Menge
        [max_cart_lines] Zeilen im Warenkorb
       *[other] { $name }
    }
change-gauge-limit =
    { $nearness ->
        [over] liegt über
       *[other] von
    } { $limit }

change-order = Bestellung
change-quantity = Menge
change-unit-price = Je Stück
change-amount = Betrag
change-subtotal = Zwischensumme
change-tax = Steuer
change-shipping = Versand
change-order-total = Summe
change-cap = Tageslimit
change-cap-left =
    { $nearness ->
        [over] über dem Limit mit dieser Bestellung
       *[other] übrig nach dieser Bestellung
    }
change-cap-spent = Heute ausgegeben
change-cap-order = Diese Bestellung
change-cap-whole = Limit

change-refund = Erstattung
change-refund-to = Zahlung an
change-refund-unnamed = Das Backend sagt nicht, wohin es geht.
change-refund-original = Das ursprüngliche Zahlungsmittel
change-refund-elsewhere = Nicht das ursprüngliche Zahlungsmittel

change-post = So wird es veröffentlicht
change-links = Wohin die Links führen
change-more-links =
    { $count ->
        [one] 1 weiterer Link
       *[other] { $count } weitere Links
    }
change-link-misleads = Sieht aus wie eine andere Website
