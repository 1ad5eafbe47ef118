settings-connectors = Connettori
settings-connectors-lead = Ciò che attende su questi server arriva tra le richieste, e la tua decisione torna a loro.
connector-heading = LangGraph
connector-none = Nessun server connesso.
connector-add = Aggiungi server
connector-name = Nome
connector-name-example = assistenza
connector-url = URL del server
connector-url-example = http://127.0.0.1:2024
connector-secret = Chiave API
connector-secret-place = Dove tenere la chiave API
connector-secret-none = Nessuna chiave
connector-variable-example = LANGSMITH_API_KEY
connector-bearer-keyring = Chiave API nel portachiavi
connector-bearer-env = Chiave API nella variabile { $name }
connector-edit = Modifica
connector-edit-named = Modifica { $name }
connector-remove = Rimuovi
connector-remove-named = Rimuovi { $name }
connector-remove-warning = I thread di { $name } restano in pausa, le loro schede lasciano l’elenco e l’eventuale chiave nel portachiavi sarà eliminata.
connector-test = Prova la connessione
connector-testing = Prova…
connector-tested =
    Connesso. { $count ->
        [0] Nessun thread è
        [one] 1 thread è
       *[other] { $count } thread sono
    } in pausa o in errore.

portal-heading = Portali per esercenti
portal-none = Nessun portale commerce-agents connesso.
portal-add = Aggiungi portale
portal-name = Nome
portal-name-example = negozio
portal-url = URL del portale
portal-url-example = http://127.0.0.1:8000
portal-secret = ID di sessione dell’agente
portal-secret-place = Dove tenere l’ID di sessione dell’agente
portal-secret-none = Nessun ID: solo lettura
portal-variable-example = PORTAL_SESSION_ID
portal-bearer-keyring = ID di sessione nel portachiavi
portal-bearer-env = ID di sessione nella variabile { $name }
portal-edit = Modifica
portal-edit-named = Modifica { $name }
portal-remove = Rimuovi
portal-remove-named = Rimuovi { $name }
portal-remove-warning = Le modifiche su { $name } restano in sospeso, le loro schede lasciano l’elenco e l’eventuale ID di sessione nel portachiavi sarà eliminato.
portal-test = Prova la connessione
portal-testing = Prova…
portal-tested =
    Connesso. { $count ->
        [0] Nessuna modifica
        [one] 1 modifica
       *[other] { $count } modifiche
    } in sospeso.

verb-reply = Rispondi a
verb-pause = In pausa in
row-about-reply = Risposta
row-about-pause = Interruzione

effect-resume =
    { $count ->
        [one] Appena approvi, Countersign riprende il thread, che chiama questo strumento.
       *[other] Chiamata { $number } di { $count } in un lotto. Quelle approvate partono quando tutte sono decise.
    }
effect-reply =
    { $count ->
        [one] Appena approvi, l’agente riceve questa risposta come risultato dello strumento, che non viene eseguito.
       *[other] Per la chiamata { $number } di { $count } in un lotto. Quando tutte sono decise, l’agente riceve questa risposta come risultato dello strumento.
    }
effect-needs_answer = Questa interruzione non accetta una semplice approvazione, solo le risposte qui sotto.
unanswerable = Countersign non può rispondere.
unanswerable-about = Il thread resta in pausa finché non viene gestito sul suo server.
reply-by = Scritta da { $operator }

respond = Rispondi
respond-message = La tua risposta
respond-about = Prende il posto del risultato dello strumento.
respond-review = Rivedi la risposta
