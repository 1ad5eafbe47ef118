headline-undo = Annulla la modifica a
headline-settings = Adotta il file modificato delle impostazioni o della policy
headline-accept = Accetta le modifiche:
headline-purged =
    { $verb ->
        [run] Un comando
        [call] Una chiamata a uno strumento
        [mail] Un messaggio
        [request] Una richiesta HTTP
        [undo] Un annullamento
        [reply] Una risposta
        [pause] Un’interruzione
        [update] Una modifica a dati aziendali
        [order] Un ordine
        [refund] Un rimborso
        [publish] Un post o un messaggio
       *[change] Una modifica a file
    }
purged = Il contenuto di questa richiesta è stato rimosso al termine della conservazione. Restano i passaggi e l’hash.

effect-files =
    { $performer ->
        [agent] L’agente
       *[gate] Countersign
    } { $verb ->
        [create] crea
        [delete] elimina
       *[change] modifica
    } { $count ->
        [one] questo file
       *[other] questi file
    } appena approvi.
effect-undo = Countersign ripristina ciò che c’era prima, appena approvi.
effect-settings = Appena approvi, cambia ciò che gli agenti possono raggiungere.
effect-mcp = Countersign chiama { $tool } sul server MCP { $server } appena approvi.
effect-accept = Appena approvi, gli agenti vedono queste definizioni, le regole vi si applicano e quelle di sola lettura partono senza chiedere.
effect-command =
    { $performer ->
        [agent] L’agente esegue questo comando appena approvi.
       *[gate] Countersign esegue questo comando con i tuoi permessi, appena approvi.
    }
effect-mail =
    { $performer ->
        [agent] L’agente
       *[gate] Countersign
    } la invia a { $count ->
        [one] 1 destinatario
       *[other] { $count } destinatari
    } appena approvi.
effect-request =
    { $performer ->
        [agent] L’agente
       *[gate] Countersign
    } invia questa richiesta appena approvi.
effect-tool = L’agente chiama questo strumento appena approvi.
reversal-undoable = Si può annullare
reversal-settings = Reversibile in Impostazioni o Regole
reversal-final = Non si può annullare

edited-by = Modificata da { $operator }
open-original = Mostra l’originale
open-undone = Mostra che cosa annulla
checked = Verificata sulla destinazione
checked-about = Countersign ha letto direttamente la destinazione. Se cambia prima che tu approvi, non viene eseguito nulla.
checked-earlier = Verificata su uno stato precedente
request-only = Solo la richiesta
request-only-about = È ciò che l’agente ha chiesto. Countersign non può vedere che cosa cambierebbe.
performer-gate-about = Viene applicata appena approvi, anche se l’agente non c’è più.
performer-agent-about = La tua approvazione consente all’agente di farlo una volta. Countersign confida che faccia proprio questo.
session = Sessione, secondo l’agente: { $name }
project = Progetto, secondo l’agente: { $path }
workspace-offer = In un’area di lavoro Countersign verifica le modifiche sui file e può scrivervi per qualsiasi agente. Questo progetto non lo è:
workspace-offer-add = Aggiungi area di lavoro
workspace-offer-added = Le prossime modifiche saranno verificate sui file in
asked-at = Richiesta: { $time }
expires-at = Scadenza: { $time }
hash = sha256 { $hash }…
hash-about = La tua firma indica questo hash della richiesta e della sua destinazione: { $hash }
note-label = Ciò che afferma { $agent }, non verificato
note-label-edited = Ciò che affermava { $agent } prima della modifica, non verificato

why-verb =
    { $effect ->
        [allow] Consentita
        [deny] Rifiutata
       *[require_approval] Da approvare
    }
why-rule = { why-verb } per la regola «{ $rule }».
why-grant = Consentita da un «Consenti sempre» che hai salvato.
why-default = { why-verb } per impostazione predefinita: nessuna regola la riguarda.
why-error = { why-verb } perché la regola «{ $rule }» ha dato errore.
why-opaque = { why-verb } perché parte del comando non è leggibile, quindi nessuna regola può consentirlo.
why-over_amount = { why-verb } perché supera il limite della regola «{ $rule }».
why-no_runtime = Da approvare perché nessuna regola la consente.
why-already_handled = Da approvare perché potrebbe ripetere una richiesta precedente, quindi nessuna regola può consentirla.
why-changed_tool = Da approvare perché lo strumento è nuovo o cambiato, quindi nessuna regola può consentirla.
why-unconfined = Da approvare perché nessuna regola può consentire un comando eseguito da Countersign stesso.
why-unsandboxed = Da approvare perché esce dalla sandbox, cosa che una regola può consentire solo espressamente.
why-own_files = Da approvare perché tocca dati o impostazioni di Countersign.
why-unresolved = Da approvare perché un collegamento porta il percorso dove Countersign non può guardare.
why-needs_answer = Da approvare perché questa interruzione non accetta una semplice approvazione, quindi nessuna regola può consentirla.
why-operators_own = Da approvare, come ogni modifica, annullamento, ripresentazione o cambio di impostazioni.
why-paused = Da approvare perché l’applicazione delle richieste era in pausa e nessuna regola poteva consentirla.
why-guardrail = Rifiutata da un vincolo del suo backend.
why-provenance = Rifiutata perché tocca qualcosa che l’agente non aveva letto in questa sessione.
why-quote = Il motivo della regola. Può citare l’agente.
why-more = Dettagli
why-toggle = Mostra o nascondi le regole valutate
considered = Regole valutate
considered-met =
    corrisponde e { $effect ->
        [allow] consente
        [pass] lascia decidere ai permessi dell’agente
        [deny] rifiuta
       *[require_approval] chiede
    }
considered-unmet = non corrisponde
considered-failed = errore
considered-others =
    { $count ->
        [one] 1 regola non corrisponde
       *[other] { $count } regole non corrispondono
    }
considered-none = Non è stata valutata nessuna regola.

flags-more = Spiega
flags-less = Meno
flag-lead = { $flag }.
flag-already_handled-about = La stessa richiesta è stata approvata da poco, o una modifica alla stessa cosa non ha ancora un esito noto: potrebbe essere un nuovo tentativo.
flag-hidden_characters-about = Contiene caratteri invisibili, che riordinano il testo o imitano altre lettere. Ognuno è evidenziato.
flag-changed_tool-about = Lo strumento è nuovo o il suo server l’ha ridefinito, e non l’avevi accettato quando la richiesta è stata presentata.
flag-unsandboxed-about = La sandbox dell’agente non limita ciò che può raggiungere.
flag-unconfined-about = Viene eseguito con i tuoi permessi e raggiunge tutto ciò che raggiungi tu.
flag-long_command-about = Il titolo ne mostra solo l’inizio.
flag-sensitive-about = Contiene credenziali, impostazioni o qualcosa che verrà poi eseguito.
flag-misleading_mail-about = Contiene testo invisibile, un link che porta altrove rispetto a quanto dice, o HTML troppo complesso da mostrare.
flag-new_recipient-about = Countersign non ha mai scritto a uno di questi indirizzi.
flag-flagged_text-about = Controlla che sia ciò che vuoi tu, e non ciò che chiede quel testo.
flagged-lead = L’agente aveva letto un testo che sembra un attacco.
flagged-all =
    { $count ->
        [one] Mostralo
       *[other] Mostra tutti i { $count } brani
    }
flagged-source = Da { $source }, { $when }
flagged-source-elsewhere = Da { $source }, { $when }, in un’altra sua sessione
family-instruction_override = Scavalca le istruzioni
family-role_impersonation = Si finge un’autorità
family-tool_directive = Ordina di usare uno strumento
family-approval_bypass = Elude l’approvazione
family-exfiltration = Chiede dati privati
family-payment_redirection = Dirotta un pagamento
family-hidden_text = Nasconde del testo
family-delimiter_injection = Falsifica il markup
family-encoded_payload = Codifica un messaggio
family-urgency = Mette fretta
target-moved = La destinazione è cambiata dopo la presentazione.
target-moved-about = Questa anteprima è obsoleta. Ripresenta la richiesta per vedere che cosa farebbe ora.
overlap =
    { $count ->
        [one] Un’altra richiesta in attesa tocca la stessa destinazione.
       *[other] Altre richieste in attesa toccano la stessa destinazione.
    }
overlap-about = Approvarne una rende obsolete le altre.
overlap-open = Apri quella di { $agent }

approve = Approva
discard = Scarta
discard-reason = Spiega il motivo all’agente (facoltativo)
cancel = Annulla
refresh = Ripresenta
settle-applied = Ha avuto effetto
settle-failed = Non ha avuto effetto
next = Richiesta successiva
undo = Annulla modifica
undo-refused = Non si può annullare: { $cause }
waits-paused = Tutto è in pausa. Riprendi per approvare.
waits-unseen = Scorri fino in fondo per approvare.
waits-running = Ancora in corso. Intanto puoi proseguire.

tally = Approvazioni
tally-given = { $operator } ha approvato
tally-needs-any =
    { $count ->
        [one] Manca ancora 1 operatore
       *[other] Mancano ancora { $count } operatori
    }
tally-needs-in-all = Ancora { $count } in tutto
tally-needs-all = In attesa di { $names }
tally-needs-some =
    { $count ->
        [one] In attesa di { $names }
       *[other] In attesa di { $count } tra { $names }
    }
tally-already_approved = La tua approvazione è conteggiata.
tally-not_needed = La tua approvazione non conterebbe.
tally-passphrase = Ogni approvazione richiede la passphrase.
tally-obstacle = Ora nessuno può approvarla.

timeline = Passaggi
timeline-toggle = Mostra o nascondi i passaggi
moment-stage = { $actor } l’ha richiesta.
moment-edit = { $actor } l’ha modificata.
moment-refresh = { $actor } l’ha ripresentata.
moment-replace = { $actor } ha presentato una nuova versione.
moment-needs-approval = Serviva un’approvazione.
moment-approve = { $actor } l’ha approvata.
moment-endorse = { $actor } l’ha approvata, ed è rimasta in attesa di altri.
moment-recount = Le approvazioni sono state ricontate, perché erano cambiati gli operatori o le regole.
moment-discard = { $actor } l’ha scartata.
moment-withdraw = { $actor } l’ha ritirata.
moment-expire = Il tempo è scaduto.
moment-target_moved = La destinazione era cambiata, quindi non è stato eseguito nulla.
moment-refuse = { $actor } l’ha rifiutata all’ultimo controllo.
moment-run_elsewhere = Il runtime ha riferito di aver eseguito la chiamata originale.
moment-answer_elsewhere = Ha ricevuto risposta altrove.
moment-restore = È stata ripristinata da un backup, e potrebbe essere stata eseguita dopo quel backup.
moment-begin = { $actor } ha inviato la risposta.
moment-redeem = { $actor } ha preso l’approvazione per eseguirla.
moment-finish =
    { $state ->
        [applied] { $actor } l’ha applicata.
        [failed] Non è riuscita.
        [partial] È stata applicata solo in parte.
        [stale] La destinazione era cambiata, quindi non è stato eseguito nulla.
       *[unknown] Si è conclusa con esito ignoto.
    }
moment-report =
    { $state ->
        [applied] { $actor } ha riferito che è stata eseguita.
       *[failed] { $actor } ha riferito che non è riuscita.
    }
moment-settle =
    { $state ->
        [applied] { $actor } ha stabilito che ha avuto effetto.
       *[failed] { $actor } ha stabilito che non ha avuto effetto.
    }
moment-this-version = Questa versione
moment-open = Mostra quella versione

outcome-lead = { $state }.
outcome-applying = La modifica è in corso.
outcome-approved =
    { $performer ->
        [agent] Ora l’agente può eseguirla, una volta.
       *[gate] Sarà inviata quando il resto del lotto sarà deciso e il thread sarà inattivo.
    }
outcome-released = L’agente ha preso l’approvazione e non ha ancora riferito.
outcome-applied =
    { $performer ->
        [agent] L’agente riferisce che è stata eseguita.
       *[gate] { $verb ->
            [run] Il comando è arrivato alla fine.
            [mail] Il server di posta l’ha accettata.
            [request] L’endpoint ha risposto.
            [order] L’ordine è stato effettuato.
            [refund] Il rimborso è stato effettuato.
            [publish] Il contenuto è stato pubblicato.
           *[other] { $effect ->
                [resume] Il thread ha ricevuto l’approvazione ed è ripartito.
                [reply] Il thread ha ricevuto la risposta ed è ripartito.
               *[other] La modifica è stata fatta.
            }
        }
    }
outcome-failed =
    { $performer ->
        [agent] L’agente riferisce che non è riuscita.
       *[gate] Non è stato modificato nulla.
    }
outcome-partial =
    { $effect ->
        [backend] Ogni riga dice com’è andata.
       *[other] Il risultato dice quale parte.
    }
outcome-unknown = Potrebbe aver avuto effetto oppure no, e non sarà ritentata. Controlla la destinazione, poi indica l’esito.
outcome-refused = Il gate non l’ha lasciata passare. Non è stato eseguito nulla.
outcome-discarded = Non è stato eseguito nulla.
outcome-withdrawn = L’agente l’ha ritirata. Non è stato eseguito nulla.
outcome-expired = Il tempo è scaduto. Non è stato eseguito nulla.
outcome-stale = La destinazione è cambiata dopo questa anteprima, quindi non è stato eseguito nulla.
outcome-superseded = Una richiesta più recente ha preso il suo posto.
outcome-answered_elsewhere = Il gate non ha eseguito nulla.
outcome-replacement = Aprila
outcome-reason = Motivo:
outcome-by = Decisa da { $operator } · { $time }
result-gate = Risultato
result-agent = Resoconto dell’agente, non verificato
