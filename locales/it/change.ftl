verb-update = { "" }
verb-order = { "" }
verb-refund = { "" }
verb-publish = { "" }

row-about-update = Dati aziendali
row-about-order = Ordine
row-about-refund = Rimborso
row-about-publish = Pubblicazione

effect-backend =
    Countersign { $verb ->
        [order] effettua questo ordine presso
        [refund] effettua questo rimborso tramite
        [publish] pubblica questo tramite
       *[update] applica questa modifica in
    } { $backend } appena approvi.

change-view-change = Modifica
change-view-input = Input
change-view-description = Descrizione
change-about-change = Descritta dal backend
change-about-input = L’input dell’agente, come sarà inviato
change-about-description = Tutto ciò che ne dice il backend
change-region = La modifica

change-rows = Prima e dopo
change-target = Voce
change-field = Campo
change-before = Prima
change-after = Dopo
change-move = Variazione
change-margin = Margine
change-include = Includi
change-new = Nuovo
change-none = nessuno
change-empty = vuoto
change-percent = { $value }%
change-value-of = { $field } di { $target }
change-retype = Modifica questo valore
change-proposed = Proposto: { $value }
change-total =
    Totale di { $count ->
        [one] 1 riga
       *[other] { $count } righe
    }
change-more-rows = Mostra altre righe (ancora { $count })
change-more-characters =
    { $count ->
        [one] Un altro carattere è
       *[other] Altri { $count } caratteri sono
    } in Descrizione.
change-editing = Il backend ricalcola le cifre quando rivedi la modifica.
change-undescribed = Ora il backend non può descriverla: { $cause }

change-note-applied = Applicata
change-note-failed = Non applicata
change-note-unreported = Nessun esito riferito
change-note-moved = Ora
change-note-differs = Ora diventerebbe
change-note-gone = Non ne fa più parte
change-note-overlaps = Anche in un’altra richiesta
change-over = Oltre un vincolo

change-extras = Altro nell’input dell’agente
change-more-extras = Ancora { $count } in Input

change-guardrails = Vincoli
change-gauge =
    { $name ->
        [max_items] Voci
        [max_price_move_pct] Variazione massima
        [max_promotion_pct] Sconto massimo
        [max_restock] Riassortimento massimo
        [max_campaign_budget] Budget della campagna
        [max_field_chars] Caratteri per campo
        [max_quantity] Quantità massima
        [max_cart_lines] Righe nel carrello
       *[other] { $name }
    }
change-gauge-limit =
    { $nearness ->
        [over] supera
       *[other] su
    } { $limit }

change-order = Ordine
change-quantity = Q.tà
change-unit-price = Cad.
change-amount = Importo
change-subtotal = Subtotale
change-tax = Imposte
change-shipping = Spedizione
change-order-total = Totale
change-cap = Tetto di oggi
change-cap-left =
    { $nearness ->
        [over] oltre il tetto con questo ordine
       *[other] disponibili dopo questo ordine
    }
change-cap-spent = Speso oggi
change-cap-order = Questo ordine
change-cap-whole = Tetto

change-refund = Rimborso
change-refund-to = Pagato a
change-refund-unnamed = Il backend non dice dove va.
change-refund-original = Il metodo di pagamento originale
change-refund-elsewhere = Non il metodo di pagamento originale

change-post = Come sarà pubblicato
change-links = Dove portano i link
change-more-links =
    { $count ->
        [one] Un altro link
       *[other] Altri { $count } link
    }
change-link-misleads = Sembra un altro sito
