preview-create = Crea
preview-change = Modifica
preview-delete = Elimina
preview-rename = Rinominato
preview-keep = Invariato
preview-counts =
    { $added ->
        [one] 1 riga aggiunta
       *[other] { $added } righe aggiunte
    }, { $removed ->
        [one] 1 rimossa
       *[other] { $removed } rimosse
    }
preview-file-count = { $count } file
preview-files = File
preview-renamed-from = Rinominato da
preview-copied-from = Copiato da
preview-filter-files = Filtra per nome, o per «elimina», «binario»…
preview-permissions = Permessi
preview-binary = Binario
preview-tally-create =
    { $count ->
        [one] 1 nuovo
       *[other] { $count } nuovi
    }
preview-tally-rename =
    { $count ->
        [one] 1 rinominato
       *[other] { $count } rinominati
    }
preview-tally-delete =
    { $count ->
        [one] 1 eliminato
       *[other] { $count } eliminati
    }
preview-tally-permissions = { $count } con nuovi permessi
preview-tally-binary =
    { $count ->
        [one] 1 binario
       *[other] { $count } binari
    }
preview-requested = Richiesto come
preview-new-folders =
    { $count ->
        [one] Crea la cartella
       *[other] Crea { $count } cartelle annidate, fino a
    }
preview-mode = I permessi saranno { $after }.
preview-mode-change = I permessi passano da { $before } a { $after }.
preview-whitespace-only = Cambiano solo spazi o fine riga.
preview-kept = Il file ha già esattamente questo contenuto.
preview-empty = Il file è vuoto.
preview-binary-before = Prima: binario, { $size } byte, SHA-256
preview-binary-after = Dopo: binario, { $size } byte, SHA-256

preview-before = Prima
preview-after = Dopo
preview-becomes = diventa
preview-digest = SHA-256 { $digest }
preview-size-bytes =
    { $size ->
        [one] 1 byte
       *[other] { $size } byte
    }
preview-size-kb = { NUMBER($size, maximumFractionDigits: 1) } kB
preview-size-mb = { NUMBER($size, maximumFractionDigits: 1) } MB

preview-image-facts = { $format } · { $width } × { $height }
preview-image-before = L’immagine com’è ora
preview-image-after = L’immagine come sarà
preview-image-none = Non è un’immagine.
preview-image-huge = Troppo grande per mostrarla in sicurezza.
preview-image-broken = Impossibile mostrare l’immagine. Potrebbe essere danneggiata.

preview-table-field = Campo
preview-table-line = Riga
preview-table-empty = vuoto
preview-table-skipped =
    { $count ->
        [one] 1 riga invariata
       *[other] { $count } righe invariate
    }
preview-table-same-json = Nessun valore cambia. Le differenze di formato, ordine o escape sono in Righe.
preview-table-same-csv = Nessun record cambia. Le altre differenze sono in Righe.
preview-table-counts-json = Campi modificati: { $changed }, aggiunti: { $added }, rimossi: { $removed }
preview-table-counts-csv = Righe modificate: { $changed }, aggiunte: { $added }, rimosse: { $removed }
preview-table-range = { $first }–{ $last } di { $count }

preview-folder = Eseguito in
preview-folder-unknown = una cartella che l’agente non indica
preview-time-limit = Tempo massimo
preview-seconds = { $count } s
preview-minutes = { $count } min
preview-no-shell = Avviato direttamente, senza shell
preview-steps = I singoli comandi che contiene
preview-step-count =
    { $count ->
        [one] 1 comando semplice
       *[other] { $count } comandi semplici
    }
preview-step-line = riga { $line }
preview-more-steps = Non elencati: { $count }. Leggi il testo qui sopra.
preview-unparsed = La riga { $line } non si può scomporre con certezza, quindi qui potrebbero mancare comandi. Leggi il testo qui sopra.
preview-opaque = Esegue qualcosa che non è elencato qui.
preview-joint-first = prima
preview-joint-next = poi
preview-joint-and = se riesce
preview-joint-or = se fallisce
preview-joint-pipe = in pipe a
preview-joint-substitution = usando
preview-fields = Argomenti di

preview-request = La richiesta
preview-credential = Countersign aggiunge l’eventuale credenziale e non la mostra mai. Endpoint:
preview-no-credential = L’agente la invia da sé, quindi l’indirizzo è ignoto. Chiama l’endpoint
preview-body = Corpo
preview-no-body = Nessun corpo

preview-mail-envelope = Mittente, destinatari e allegati
preview-mail-from = Da
preview-mail-from-agent = Ignoto: l’agente la invia da sé
preview-mail-to = A
preview-mail-cc = Cc
preview-mail-bcc = Ccn
preview-mail-first = Prima volta
preview-mail-subject = Oggetto
preview-mail-attached = Allegati
preview-mail-read = Leggi questo allegato
preview-mail-frame = L’HTML dell’email
preview-mail-two-parts = Inviata sia come HTML sia come testo
preview-mail-undrawn = L’HTML è troppo complesso da mostrare o verificare. Leggi il sorgente.
preview-mail-mark-image = Immagine
preview-mail-mark-invisible = [Invisibile]
preview-mail-findings = Link, e ciò che non è mostrato come viene inviato
preview-mail-count-links =
    { $count ->
        [one] 1 link
       *[other] { $count } link
    }
preview-mail-count-misleading =
    { $count ->
        [one] 1 ingannevole
       *[other] { $count } ingannevoli
    }
preview-mail-count-invisible =
    { $count ->
        [one] 1 testo invisibile
       *[other] { $count } testi invisibili
    }
preview-mail-count-remote =
    { $count ->
        [one] 1 file remoto
       *[other] { $count } file remoti
    }
preview-mail-count-removed =
    { $count ->
        [one] 1 inviato ma non mostrato
       *[other] { $count } inviati ma non mostrati
    }
preview-mail-count-unlisted = { $count } fuori elenco: leggi il sorgente
preview-mail-link = Link { $number }
preview-mail-plain-link = Link nel testo
preview-mail-no-host = nessun host
preview-mail-claims = Non porta all’host indicato dal suo testo:
preview-mail-invisible = Testo invisibile
preview-mail-style_sheet = Foglio di stile (può nascondere testo)
preview-mail-element = Elemento non mostrato
preview-mail-remote = Remoto, non caricato
preview-mail-embedded_image = Immagine non mostrata
preview-mail-comment = Commento
preview-mail-attribute = Attributo omesso
preview-mail-property = Stile omesso

report-exit = Stato di uscita { $code }
report-stopped = Interrotto
report-stdout = Output
report-stderr = Output di errore
report-no-output = Non ha stampato nulla.
report-truncated-command = La parte centrale dell’output non è stata conservata.
report-truncated-http = È stato conservato solo l’inizio della risposta.
report-more = Righe non mostrate: { $count }.
report-file-applied = Fatto
report-file-unchanged = Intatto
report-file-unknown = Ignoto

preview-views = Viste (V)
preview-view-lines = Righe
preview-view-image = Immagine
preview-view-json = Per campo
preview-view-csv = Per cella
preview-view-fields = Campi
preview-view-text = Testo
preview-view-arguments = Tutti gli argomenti
preview-view-message = Messaggio
preview-view-plain = Solo testo
preview-view-source = Sorgente
preview-view-attachment = Allegato

preview-rows-command = Il testo del comando
preview-rows-fields = Gli argomenti della chiamata
preview-line-added = Aggiunta
preview-line-removed = Rimossa
preview-line-changed = Modificata
preview-skipped = Torna alle righe non ancora viste
preview-no-newline = Nessun a capo alla fine del file
preview-hidden-character = Carattere nascosto { $name }
preview-fold = Mostra { $count } righe invariate
preview-fold-start = Mostra le prime { $count } di queste righe
preview-fold-end = Mostra le ultime { $count } di queste righe
preview-more-below =
    { $count ->
        [one] Un’altra riga
       *[other] Altre { $count } righe
    }
preview-failed = Impossibile mostrare l’anteprima: { $reason }
preview-retry = Riprova

preview-split = Affiancate (S)
preview-next-change = Modifica successiva (N)
preview-previous-change = Modifica precedente (P)
preview-search = Cerca (/)
preview-search-label = Cerca nell’anteprima
preview-match = { $index } di { $count }
preview-match-more = { $index } di oltre { $count }
preview-no-match = Nessun risultato
preview-next-match = Risultato successivo (Invio)
preview-previous-match = Risultato precedente (Maiusc+Invio)
preview-close-search = Chiudi la ricerca (Esc)
preview-next-rows = Righe successive (N)
preview-previous-rows = Righe precedenti (P)

preview-next-view-shortcut = Vista successiva dell’anteprima
preview-search-shortcut = Cerca nell’anteprima
preview-split-shortcut = Vista affiancata o unificata
preview-next-change-shortcut = Modifica successiva
preview-previous-change-shortcut = Modifica precedente
preview-page-down-shortcut = Pagina giù nell’anteprima
preview-page-up-shortcut = Pagina su nell’anteprima
preview-next-rows-shortcut = Righe successive della tabella
preview-previous-rows-shortcut = Righe precedenti della tabella
