starting = Avvio
starting-lead = Se il portachiavi di sistema chiede di essere sbloccato, rispondi per continuare.

setup-steps = Passi della configurazione
step-key = Chiave
step-workspace = Area di lavoro
step-agent = Agente
step-try = Prova
setup-skip = Salta per ora
setup-done = Apri le richieste

key-title = Crea la tua chiave di firma
key-lead = Gli agenti chiedono, tu vedi che cosa cambierebbe davvero, e nulla parte senza la tua firma. Questa chiave crea quella firma e non lascia mai questo computer.
key-in-keyring = Sarà conservata nel portachiavi di sistema.
key-in-file = Sarà conservata in un file protetto da una passphrase, da inserire a ogni avvio.
key-no-keyring = Non è attivo un portachiavi di sistema, quindi sarà conservata in un file protetto da una passphrase, da inserire a ogni avvio.
key-use-passphrase = Usa invece una passphrase
key-use-keyring = Usa invece il portachiavi
key-passphrase = Passphrase
key-repeat = Ripeti la passphrase
key-mismatch = Le due passphrase sono diverse.
key-create = Crea la chiave
key-replace-start = Sostituisci la chiave…
key-replace-title = Sostituisci la tua chiave di firma
key-replace-lead = Fallo solo se la vecchia chiave non si può ripristinare. La cronologia e le richieste in attesa sono conservate.
key-replace-logged = Il registro di audit annota la vecchia chiave e la nuova.
key-replace-void = Le approvazioni che nessun agente ha ancora usato decadono.
key-replace-review = Le impostazioni e la policy arrivano tra le richieste, da approvare di nuovo. Fino ad allora nessun agente può chiedere.
key-replace = Sostituisci la chiave

unlock-title = Sblocca la tua chiave
unlock-lead = Fino ad allora gli agenti non raggiungono il gate e nulla viene eseguito.
unlock = Sblocca

halt-key_failed = Impossibile leggere la tua chiave
halt-key_failed-lead = Senza di essa nulla viene eseguito, e non ne è stata creata una nuova. Le richieste in attesa sono conservate.
halt-key_lost = La tua chiave non c’è più
halt-key_lost-lead = Senza di essa nulla viene eseguito, e non ne è stata creata una nuova. Ripristinala da un backup e riprova, oppure sostituiscila. Se non sai perché manca, scoprilo prima.
halt-gate_failed = Il gate non si avvia
halt-gate_failed-lead = Gli agenti non lo raggiungono, e nulla viene eseguito finché non parte.
halt-already_running = Countersign è già in esecuzione
halt-already_running-lead = Usa l’istanza in esecuzione, oppure chiudila e riprova qui.
retry = Riprova

workspace-title = Scegli un’area di lavoro
workspace-lead = Countersign modifica file solo nelle tue aree di lavoro, e solo quando approvi.
workspace-path = Cartella dell’area di lavoro
workspace-example = ~/progetti/sito
workspace-browse = Sfoglia…
workspace-add = Aggiungi area di lavoro

agent-title = Dai un nome al tuo primo agente
agent-lead = Ogni agente riceve un proprio token, con cui può chiedere ma mai approvare.
agent-name = Nome dell’agente
agent-example = Un nome, come builder
agent-add = Aggiungi agente

command-title = Invia una prima richiesta
command-lead = Incolla questo in un terminale. Chiede di creare un piccolo file e attende la tua risposta.
command-token = Il token è mostrato solo ora. Dai entrambe le variabili al tuo agente.
command-arrived = La richiesta è arrivata ed è in attesa.
copy = Copia
copied = Copiato

banners = Stato del gate
pause = Metti tutto in pausa
pause-end = Riprendi
paused = In pausa.
paused-lead = Nulla può essere approvato o eseguito finché non riprendi. Gli agenti possono ancora chiedere, e tu puoi ancora scartare.
settings-file-broken = Un file di impostazioni o di policy non si carica.
settings-file-broken-lead = Ciò che è in vigore non è cambiato. Correggi il file e arriverà tra le richieste come diff.
unreviewed = Le impostazioni precedenti non sono in vigore.
unreviewed-lead = Nessun agente può chiedere finché non le leggi e le approvi tra le richieste. Se è in attesa anche la policy, approvala per prima.
unnotified = Non è stato possibile mostrare l’ultima notifica.
unnotified-lead = Le richieste arrivano comunque qui. Avvia un servizio di notifiche, o consenti a Countersign di usarlo.
quit = Esci da Countersign
quit-about = Uscendo fermi il gate, e gli agenti non possono chiedere finché non lo riavvii. Le richieste in attesa sono conservate.

settings = Impostazioni
settings-save = Salva
settings-saved = Salvato.
settings-cancel = Annulla
close = Chiudi

settings-agents = Agenti
settings-agents-lead = { agent-lead }
agent-none = Ancora nessun agente può raggiungere il gate.
agent-seen = Ultimo contatto: { $when }
agent-unseen = Ancora nessun contatto
agent-commands = Lascia che il gate esegua comandi per { $name }
agent-commands-on = Un comando approvato è eseguito con i tuoi permessi e può uscire dalle aree di lavoro.
agent-commands-off = Può comunque chiedere, e poi esegue da sé il comando approvato.
agent-remove = Revoca
agent-remove-named = Revoca { $name }
agent-remove-warning = Il token di { $name } smette subito di funzionare e le sue richieste in attesa non si potranno approvare. La sua cronologia resta.

settings-workspaces = Aree di lavoro
settings-workspaces-lead = { workspace-lead }
workspace-none = Non c’è un’area di lavoro, quindi nessun file può essere modificato.
workspace-remove = Rimuovi
workspace-remove-named = Rimuovi { $name }
workspace-remove-warning = In questa cartella non si potrà più approvare né annullare alcuna modifica. I suoi file restano intatti.

secret-keyring = Portachiavi
secret-env = Variabile d’ambiente
secret-variable = Nome della variabile
secret-saved = Salvato nel portachiavi
secret-keyring-about = Il valore non sarà più mostrato, e nessun agente lo riceve.
secret-kept = Lascia vuoto per tenere il valore salvato.
secret-moved = L’indirizzo è cambiato, quindi reinserisci il valore. Un segreto salvato va solo dove era destinato.
secret-env-about = La variabile deve essere impostata all’avvio di Countersign.
secret-no-keyring = Non è attivo un portachiavi di sistema, e un segreto non viene mai scritto in un file. Indica una variabile impostata all’avvio di Countersign.

settings-mail = Posta
settings-mail-lead = Il server da cui parte la posta che approvi.
mail-host = Server SMTP
mail-host-example = smtp.example.com
mail-port = Porta
mail-security = Cifratura
mail-security-tls = TLS
mail-security-starttls = STARTTLS
mail-security-off = Nessuna (solo questo computer)
mail-from = Invia come
mail-from-example = ops@example.com
mail-user = Nome utente
mail-secret = Password
mail-secret-place = Dove tenere la password
mail-secret-none = Nessun accesso
mail-variable-example = SMTP_PASSWORD
mail-test = Salva e invia una prova
mail-test-sending = Invio…
mail-test-sent = Il server ha accettato un messaggio di prova per { $to }.
mail-remove = Rimuovi il server
mail-remove-warning = Non si potrà più inviare posta, e l’eventuale password nel portachiavi sarà eliminata.

settings-endpoints = Endpoint
settings-endpoints-lead = Gli agenti vi inviano richieste HTTP indicandoli per nome. Il gate aggiunge il token appena approvi.
endpoint-none = Non c’è un endpoint, quindi non si può inviare alcuna richiesta.
endpoint-add = Aggiungi endpoint
endpoint-name = Nome
endpoint-name-example = fatture
endpoint-url = URL sotto cui restano le richieste
endpoint-url-example = https://billing.example.com/v1
endpoint-secret = Token bearer
endpoint-secret-place = Dove tenere il token
endpoint-secret-none = Nessun token
endpoint-variable-example = BILLING_TOKEN
endpoint-bearer-keyring = Token nel portachiavi
endpoint-bearer-env = Token nella variabile { $name }
endpoint-edit = Modifica
endpoint-edit-named = Modifica { $name }
endpoint-remove = Rimuovi
endpoint-remove-named = Rimuovi { $name }
endpoint-remove-warning = Non si potranno più inviare richieste a { $name }, e l’eventuale token nel portachiavi sarà eliminato.

settings-notifications = Notifiche
settings-notifications-lead = Ricevi un avviso per ogni nuova richiesta, anche a finestra chiusa. Un clic ne apre la scheda.
quiet-hours = Ore di silenzio
quiet-hours-about = Le richieste attendono in silenzio, poi arriva un solo riepilogo. Possono comunque scadere.
quiet-from = Dalle
quiet-until = Alle
quiet-daily = Ogni giorno dalle { $from } alle { $until }, ora locale.
quiet-overnight = Ogni giorno dalle { $from } alle { $until } del giorno dopo, ora locale.
start-at-login = Avvia all’accesso
start-at-login-about = Il gate parte senza finestra, a meno che la chiave non richieda la passphrase.

settings-retention = Conservazione
settings-retention-lead = Per quanto tempo si conserva il contenuto di una richiesta conclusa.
retention-keep = Conserva i contenuti per
retention-forever = Senza limite
retention-days =
    { $days ->
        [1] 1 giorno
       *[other] { $days } giorni
    }
retention-now = In vigore: { $span }
retention-removed = Rimosso
retention-removed-about = Contenuti dei file, email, argomenti, note e risultati. La richiesta non avrà più anteprima, né si potrà cercare per parole o annullare.
retention-stays = Conservato
retention-stays-about = Chi ha chiesto, il tipo, l’esito e gli orari, e tutto il registro di audit con i motivi che hai dato. Le richieste in attesa non sono mai toccate.
retention-warning = I contenuti di ogni richiesta conclusa da più di { $span } vengono rimossi ora, e poi ogni giorno. Non si potranno recuperare.
retention-confirm = Rimuovi i contenuti più vecchi

settings-general = Pausa e uscita
settings-general-lead = Chiudendo la finestra il gate resta attivo. Per tornare, riavvia Countersign o usa la sua icona nell’area di notifica.
