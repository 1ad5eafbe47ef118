app-name = Countersign
app-name-demo = Demo di Countersign
pick-list = Scegli un listino o un inventario
pick-workspace = Scegli un’area di lavoro
first-file-content = Un agente ha chiesto questo file, e tu l’hai approvato.

notification-title =
    { $agent } vuole { $verb ->
        [create] creare un file
        [change] modificare un file
        [write] scrivere un file
        [delete] eliminare un file
        [mail] inviare un’email
        [request] inviare una richiesta
        [undo] annullare una modifica
        [patch] modificare più file
        [run] eseguire un comando
        [reply] ricevere una risposta
        [pause] una risposta sul proprio server
        [update] modificare dati aziendali
        [order] effettuare un ordine
        [refund] effettuare un rimborso
        [publish] pubblicare un post o un messaggio
       *[call] chiamare uno strumento
    }
notification-summary = { $count } nuove richieste
notification-summary-body = Nulla viene eseguito finché non approvi.
notification-held =
    { $count ->
        [1] 1 richiesta arrivata
       *[other] { $count } richieste arrivate
    } durante le ore di silenzio
notification-still-running = Countersign è ancora attivo
notification-still-running-body = Gli agenti possono ancora chiedere, e riceverai una notifica. Per tornare, riavvialo o usa la sua icona nell’area di notifica. Ctrl+Q nella finestra chiude l’app.
notification-open = Apri

tray-stopped = Il gate non è attivo
tray-waiting =
    { $count ->
        [0] Nulla in attesa
        [1] 1 richiesta in attesa
       *[other] { $count } richieste in attesa
    }
tray-waiting-paused = In pausa: { tray-waiting }
tray-down =
    { $down ->
        [one] 1 fonte non risponde
       *[other] { $down } fonti non rispondono
    }{ $count ->
        [0] { "" }
       *[other] , { $count } in attesa
    }
tray-open = Apri { $name }
tray-pause = Metti tutto in pausa
tray-quit = Esci

test-mail-subject = Messaggio di prova da Countersign
test-mail-text = Countersign può inviare posta tramite questo server.

entry-settings = le impostazioni
entry-policy = la policy
entry-tools = gli strumenti di { $server }
entry-purged = (dettagli rimossi)
export-audit-title = Esporta il registro di audit
export-history-title = Esporta la cronologia
