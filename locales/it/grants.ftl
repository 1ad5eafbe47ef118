always = Consenti sempre questa richiesta
always-open = Consenti sempre…
always-reading = Ricerca della regola più stretta e simulazione sulla cronologia…
always-none = Questa non si può consentire con una regola.
always-lets =
    Consenti a { $agent }, senza chiedere, di { $verb ->
        [run] eseguire esattamente questo comando, nella stessa cartella
        [call] chiamare questo strumento con esattamente questi argomenti
        [update] impostare esattamente questi nuovi valori con esattamente questo input, quali che fossero prima
        [publish] pubblicare esattamente questo, quante volte vuole
        [mail] inviare qualsiasi email esattamente a questi destinatari
        [request] inviare questo metodo e percorso, con qualsiasi corpo, a questo endpoint
        [delete] eliminare esattamente questo file
        [patch] modificare in qualsiasi modo esattamente questi file
       *[write] scrivere qualsiasi cosa esattamente in questo file
    }.
always-span = Per quanto tempo
always-span-session = Questa sessione
always-span-hour = Un’ora
always-span-always = Per sempre
always-ends-session = Solo nella sessione «{ $session }», come la chiama l’agente.
always-ends-hour = In qualsiasi sessione, fino a { $time }.
always-ends-always = In qualsiasi sessione, finché non lo revochi in Regole.
always-rule = La regola esatta
always-kind = Tipo
always-when = Quando
always-instead = Al posto di
always-rest = Ogni altra regola che chiede o rifiuta continua a farlo.
always-despite =
    { $count ->
        [one] Consenti, anche se ne ho respinta una simile
       *[other] Consenti, anche se ne ho respinte { $count } simili
    }
always-save = Salva
always-save-only = Salva soltanto
always-save-approve = Salva e approva

backtest = Simulazione sulla tua cronologia
backtest-empty = Non c’è ancora una cronologia su cui simularla.
backtest-same =
    { $replayed ->
        [one] L’unica richiesta passata sarebbe andata allo stesso modo.
       *[other] Tutte le { $replayed } richieste passate sarebbero andate allo stesso modo.
    }
backtest-alarm =
    { $count ->
        [one] Avrebbe lasciato passare 1 richiesta che hai respinto.
       *[other] Avrebbe lasciato passare { $count } richieste che hai respinto.
    }
backtest-differs =
    Su { $replayed ->
        [one] 1 richiesta passata
       *[other] { $replayed } richieste passate
    }, { $count ->
        [one] 1 sarebbe andata
       *[other] { $count } sarebbero andate
    } diversamente. Nulla di ciò che hai respinto passerebbe.
backtest-purged =
    { $count ->
        [one] Un’altra non è simulabile
       *[other] Altre { $count } non sono simulabili
    }, perché il contenuto è stato rimosso al termine della conservazione.
backtest-more = Le ultime { $shown } di { $count }.
backtest-by = Per la regola { $rule }
shift-allows_discarded = Scartate, modificate o annullate da te; ora passerebbero
shift-allows_refused = Rifiutate; ora passerebbero
shift-allows_undecided = Non decise da te; ora passerebbero
shift-spares_approval = Approvate da te; non ti sarebbero state chieste
shift-now_asks = Passate senza chiedere; ora ti sarebbero chieste
shift-now_refuses = Ora sarebbero rifiutate
shift-asks_refused = Rifiutate; ora ti sarebbero chieste
