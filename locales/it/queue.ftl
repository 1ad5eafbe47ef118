search-waiting = Filtra le richieste in attesa
search-history = Cerca nella cronologia
filter-clear = Azzera i filtri
filter-flagged = Segnalate
filter-flagged-on = Mostra solo le richieste segnalate
filter-flagged-off = Mostra anche le richieste non segnalate
filter-agent = Agente
filter-agent-any = Tutti gli agenti
filter-kind = Tipo
filter-kind-any = Tutti i tipi
filter-kind-file = File
filter-kind-command = Comandi
filter-kind-mail = Posta
filter-kind-request = Richieste HTTP
filter-kind-business = Dati aziendali
filter-kind-tool = Altri strumenti
filter-kind-settings = Impostazioni
filter-outcome = Esito
filter-outcome-any = Tutti gli esiti
filter-outcome-approved = Approvata o applicata
filter-outcome-unasked = Consentita da regola
filter-outcome-failed = Non riuscita o rifiutata
filter-outcome-discarded = Scartata
filter-outcome-expired = Scaduta
filter-outcome-replaced = Sostituita o con risposta altrove
filter-period = Periodo
filter-period-any = Sempre
filter-period-hour = Ultima ora
filter-period-day = Ultime 24 ore
filter-period-week = Ultimi 7 giorni
filter-period-month = Ultimi 30 giorni

tick-one = Seleziona o deseleziona questa richiesta
tick-down = Seleziona e scendi
tick-up = Seleziona e sali
tick-range = Seleziona dall’ultima selezionata fin qui
tick-group = Seleziona o deseleziona questo gruppo
tick-all = Seleziona tutto
tick-none = Deseleziona tutto
ticked =
    { $count ->
        [one] 1 selezionata
       *[other] { $count } selezionate
    }
ticked-most = { $count } selezionate, il massimo
ticked-approve = Approva le selezionate…
ticked-discard = Scarta le selezionate…
ticked-approve-short = Approva…
ticked-discard-short = Scarta…

batch-reading = Lettura delle richieste…
batch-summary = Riepilogo
batch-title-approve =
    { $count ->
        [0] Nessuna di queste si può approvare in blocco
        [one] Approvare 1 richiesta?
       *[other] Approvare { $count } richieste?
    }
batch-title-discard =
    { $count ->
        [0] Nessuna di queste si può scartare
        [one] Scartare 1 richiesta?
       *[other] Scartare { $count } richieste?
    }
batch-included = { $count } in questo lotto
batch-left-out =
    { $count ->
        [one] 1 esclusa
       *[other] { $count } escluse
    }
batch-left-out-about = Ognuna va esaminata a parte.
batch-why-state = Questa decisione non è più possibile: { $state }
batch-why-target_moved = La destinazione è cambiata dopo la presentazione
batch-why-team = Una regola richiede più operatori, o operatori precisi
batch-why-draft = Ne hai una modifica incompleta
batch-why-no_preview = Non ha un’anteprima affidabile
batch-more-files =
    { $count ->
        [one] e un altro file
       *[other] e altri { $count } file
    }
batch-more-lines =
    { $count ->
        [one] e un’altra riga
       *[other] e altre { $count } righe
    }
batch-open = Apri
batch-open-named = Apri { $title }
batch-one-mark-each = Ognuna è firmata a sé ed eseguita in quest’ordine.
batch-reason = Spiega il motivo agli agenti (facoltativo)
batch-confirm-approve = Approva { $count }
batch-confirm-discard = Scarta { $count }
batch-progress = { $done } di { $count }
batch-stop = Ferma
batch-skipped = Ancora in attesa
batch-done-approve = Riuscite: { $done } su { $count }
batch-done-discard = Scartate: { $done } su { $count }
batch-troubled =
    { $count ->
        [one] 1 non riuscita
       *[other] { $count } non riuscite
    }

history-count =
    { $count ->
        [one] 1 richiesta
       *[other] { $count } richieste
    }
history-count-capped = Oltre { $count }
export-history = Esporta questo elenco in CSV…
export-history-short = Esporta
export-audit = Esporta in JSON Lines…
exported = Salvato in { $path }
audit = Registro di audit
audit-short = Audit
audit-check = Verifica o esporta il registro di audit
audit-checking = Verifica di ogni voce…
audit-intact = Il registro è integro.
audit-intact-about =
    Hash e firme sono validi { $entries ->
        [one] nell’unica voce
       *[other] in tutte le { $entries } voci
    }, con { $marks ->
        [one] 1 decisione firmata
       *[other] { $marks } decisioni firmate
    }.
audit-broken = Il registro non ha superato la verifica.
audit-key = Chiave
audit-head = Testa
audit-elsewhere = Conserva altrove la chiave e la testa. Con esse «countersign audit verify» dimostra che un’esportazione successiva non è stata riscritta né troncata.

go-next = Richiesta successiva
go-previous = Richiesta precedente
go-waiting = Vai a In attesa
go-history = Vai a Cronologia
palette = Riquadro comandi
palette-about = Riquadro comandi (Ctrl+K)
palette-hint = Scrivi un comando
palette-none = Nessun comando corrisponde
shortcuts = Scorciatoie da tastiera
shortcuts-about = Scorciatoie da tastiera (?)
shortcuts-list = Elenco
shortcuts-decide = Decidi
shortcuts-select = Più richieste insieme
shortcuts-preview = Anteprima
shortcuts-edit = Modifica
shortcuts-app = App
key-or = o
key-Control = Ctrl
key-Shift = Maiusc
key-Enter = Invio
key-Escape = Esc
key-PageDown = Pag ↓
key-PageUp = Pag ↑
