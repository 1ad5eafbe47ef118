edit = Modifica
edit-region = La tua modifica
edit-about = Nulla viene eseguito finché non approvi la versione modificata.
edit-too-late = La richiesta non è più in attesa, quindi la modifica non si può presentare.
edit-review = Rivedi la modifica
edit-back = Indietro
edit-back-about = Torna all’anteprima, tenendo la modifica
edit-continue = Continua a modificare
edit-drop = Elimina la modifica
edit-unsaved = La tua modifica incompleta non è mostrata.
edit-edited = Modificato
edit-left-out = Escluso
edit-keep = Includi { $name }
edit-more = Mostra altro (ancora { $count })
edit-revert = Ripristina

edit-files = File
edit-file-left-out = Questo file resta com’è.
edit-view-text = Testo
edit-view-hunks = Modifiche ({ $count })
edit-text-of = Nuovo contenuto di { $path }
edit-text-about = Il file come diventerebbe. I fine riga sono mantenuti.
edit-text-locked = In sola lettura finché ci sono modifiche deselezionate.
edit-hunks-about = Deseleziona una modifica per lasciare quelle righe come sono.
edit-hunks-locked = Le modifiche dell’agente, prima che tu cambiassi il testo.
edit-hunk = Alla riga { $line }
edit-no-hunks = In questo file non cambia nessuna riga.
edit-more-lines =
    { $count ->
        [one] Un’altra riga
       *[other] Altre { $count } righe
    }

edit-command-script = Comando
edit-command-argv = Programma e argomenti
edit-command-cwd = Cartella
edit-command-timeout_seconds = Tempo massimo in secondi
edit-no-fields = Questa chiamata non ha argomenti da modificare.
edit-row = Riga { $row }
edit-number = numero
edit-list =
    { $count ->
        [0] Elenco vuoto
        [one] Elenco di 1 riga
       *[other] Elenco di { $count } righe
    }
edit-object =
    { $count ->
        [0] Nessun campo
        [one] 1 campo
       *[other] { $count } campi
    }
edit-bytes =
    { $count ->
        [one] 1 byte
       *[other] { $count } byte
    }

edit-mail-to = A
edit-mail-cc = Cc
edit-mail-bcc = Ccn
edit-mail-subject = Oggetto
edit-mail-text = Testo
edit-mail-html = HTML
edit-mail-html-about = Quasi tutti i destinatari vedono l’HTML e non il testo. Modifica entrambi, o svuota questo campo per inviare solo testo.
edit-mail-attachments = Allegati

editor-find = Trova
editor-replace-with = Sostituisci con
editor-next = Successivo
editor-previous = Precedente
editor-case = Maiuscole/minuscole
editor-pattern = Regex
editor-word = Parole intere
editor-replace = Sostituisci
editor-replace-all = Sostituisci tutto
editor-close = Chiudi
editor-line = Vai alla riga
editor-go = Vai
editor-match = Risultato corrente
editor-on-line = alla riga
editor-replaced = Risultati sostituiti: $
editor-replaced-on = Sostituito il risultato alla riga $
