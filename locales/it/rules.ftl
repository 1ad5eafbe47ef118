rules = Regole
rules-open = Regole, permessi e panoramica

rules-force = In vigore
rules-force-lead = Tra le regole che corrispondono a una richiesta decide quella con la priorità più alta; a parità, la più severa.
rules-search = Cerca una regola
rules-no-match = Nessuna regola corrisponde.
rules-own = Le tue
rules-own-none = Non hai ancora regole tue.
rules-own-write = Scrivine una
rules-inherited =
    { $preset ->
        [none] Da un modello
       *[other] Dal modello «{ $preset }»
    }
rules-otherwise =
    { $effect ->
        [pass] Tutto ciò a cui nessuna regola corrisponde. Se lo esegue il gate, o l’agente non ha permessi propri, viene chiesto a te.
       *[other] Tutto ciò a cui nessuna regola corrisponde.
    }
rules-every-kind = ogni tipo
rules-unconditional = Non ha condizioni.
rules-priority = Priorità { $priority }.
rules-override = Per cambiarla, dai a una tua regola l’id { $id }.
rules-edit-line = Modifica la riga { $line }
rules-effect-deny = Rifiuta
rules-effect-deny-about = La richiesta viene rifiutata senza chiedere a te.
rules-effect-require_approval = Chiede
rules-effect-require_approval-about = La richiesta attende te.
rules-effect-pass = Delega
rules-effect-pass-about = Decidono i permessi dell’agente.
rules-effect-allow = Consente
rules-effect-allow-about = La richiesta passa senza chiedere e resta nella cronologia.
rules-times =
    { $count ->
        [one] 1 volta
       *[other] { $count } volte
    }
rules-never = Ancora mai
rules-uncounted = Non registrato
rules-uncounted-about = Ciò che una regola delega ai permessi dell’agente non viene salvato, quindi non è conteggiato.

rules-grants = Sempre consentito
rules-grants-lead = Ciò che un agente può fare senza chiedere. Una regola che rifiuta continua a rifiutare.
rules-grants-none = Ancora nulla. «Consenti sempre» sulla scheda di una richiesta la aggiunge qui.
rules-grant-session = nella sessione { $session }
rules-grant-for-good = fino a revoca
rules-grant-exactly = Che cosa consente esattamente
rules-granted = Concesso: { $when }.
rules-grant-instead = Risponde per te dove chiederebbero queste: { $rules }.
rules-revoke = Revoca
rules-revoke-named = Revoca { $about }
rules-revoked = Revocato: { $about }
rules-suggestions = Suggerimenti
rules-suggestions-none = Se approvi spesso la stessa cosa, viene suggerita qui.
rules-approved-times = approvata { $count } volte
rules-suggestion-allow = Consenti sempre…

rules-editor = Modifica
rules-editor-lead = Nulla cambia finché non hai visto la simulazione e salvato.
rules-editor-label = Policy, in YAML
rules-draft = Bozza
rules-preset = Parti da un modello
rules-preset-none = Questa policy è autonoma. Scegliendo un modello, le tue regole restano.
rules-preset-default = Predefinito
rules-preset-default-about = Chiede per tutto ciò che esegue il gate e ciò che è difficile da annullare. Il lavoro ordinario resta all’agente.
rules-preset-ask-everything = Chiedi sempre
rules-preset-ask-everything-about = Ogni richiesta attende te, salvo diversa indicazione di una tua regola o di un tuo permesso.
rules-preset-back-office = Back office
rules-preset-back-office-about = Per agenti che gestiscono posta, ordini e dati, con tetti di spesa.
rules-file = Anche in { $path }. Una modifica lì arriva tra le richieste come diff.
rules-mistakes =
    { $count ->
        [one] Riga { $line }: { $message }
       *[other] { $count } errori. Riga { $line }: { $message }
    }
rules-sound = Nessun errore. Non ancora salvata.
rules-unchanged = Questa è la policy in vigore.
rules-saved = Salvata e in vigore.
rules-drop = Elimina la bozza
rules-drop-about = Torna alla policy in vigore. Annulla nell’editor riporta la bozza.
rules-review = Simula e salva…
rules-review-title = Che cosa avrebbe cambiato questa policy
rules-review-about = Salvandola la firmi con la tua chiave e la metti in vigore.
rules-review-back = Continua a modificare
rules-replaying = Simulazione sulla cronologia…
rules-save = Salva la policy
rules-save-anyway = Salva comunque
rules-overtaken = La policy in vigore è cambiata dopo che hai iniziato questa bozza.
rules-overtaken-lead = Copia ciò che vuoi tenere, oppure elimina la bozza.
rules-overtaken-show = Mostra la policy in vigore
rules-overtaken-insist = Sostituiscila con la mia bozza
rules-try = Prova un comando
rules-try-example = git push --force
rules-try-agent = Agente che chiede
rules-try-about = Mostra che cosa direbbe questo testo se un agente stesse per eseguirlo. Non viene eseguito nulla.
rules-try-mistakes = Correggi gli errori per provare un comando.
rules-try-no-agent = Aggiungi un agente in Impostazioni per provare un comando.

rules-overview = Panoramica
rules-overview-lead = Quanta attenzione ti costano le regole. Ciò che delegano non è conteggiato.
rules-overview-none = Nessuna richiesta negli ultimi { $count } giorni
rules-overview-none-lead = Quando gli agenti chiederanno, qui vedrai quante volte è servito il tuo intervento, quanto ci hai messo e chi ha chiesto di più.
rules-period = Periodo
rules-period-days = { $count } giorni
rules-asked = Chieste a te
rules-allowed = Consentite da regola
rules-refused = Rifiutate da regola
rules-median = Attesa mediana
rules-day = Giorno
rules-figure = { $name }: { $value }
rules-no-figure = –
rules-by-day = Richieste per giorno
rules-by-day-about = Richieste per giorno. In tutto, chieste a te: { $asked }, consentite da regola: { $allowed }, rifiutate: { $refused }. La tabella sotto riporta ogni giorno.
rules-waits = Tempo per decidere, mediana per giorno
rules-waits-about = Tempo per decidere per giorno. La mediana è { $span }. La tabella sotto riporta ogni giorno.
rules-waits-none = In questo periodo non hai deciso nulla.
rules-p90 = 9 su 10 entro circa { $span }
rules-noisiest-agents = Agenti che chiedono di più
rules-noisiest-agents-none = Nessun agente ha avuto bisogno di te.
rules-noisiest-rules = Regole che chiedono di più
rules-noisiest-rules-none = Nessuna regola ha chiesto a te.
rules-questions =
    { $count ->
        [one] 1 domanda
       *[other] { $count } domande
    }
rules-table = Mostra come tabella
