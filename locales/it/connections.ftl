settings-connections = Connessioni
settings-connections-lead = Fa’ in modo che gli agenti che già usi chiedano qui prima di fare ciò che è difficile da annullare.
connection-others = Per tutto il resto, aggiungi un agente in Agenti e dagli il token.
connection-demo = La demo non connette nulla. Avvia Countersign senza --demo per connettere i tuoi agenti.

connection-installed = Installato, non connesso
connection-absent = Non trovato su questo computer
connection-untested = Solo MCP, non testato
connection-unapproved = Da approvare
connection-unapproved-about = Connesso da un terminale. Le sue chiamate sono rifiutate finché non lo approvi.
connection-revoked = Nessun accesso
connection-revoked-about = La sua identità è stata revocata o mai approvata. Riconnettilo o disconnettilo.
connection-unverified = Non verificato
connection-unverified-about = Non è ancora arrivata nessuna chiamata. Riavvia { $name } e fagli usare uno strumento.
connection-verified = Verificato
connection-verified-about = Prima chiamata: { $when }
connection-faulty = Da controllare
connection-caveats = Che cosa { $name } non può garantire

connection-connect = Connetti
connection-approve = Rivedi
connection-repair = Ripara
connection-change = Cambia
connection-disconnect = Disconnetti
connection-named = { $verb } { $name }

connection-plan = La modifica per { $name }
connection-move = Sposta i suoi server MCP dietro il gate
connection-move-about = I loro segreti vanno nel portachiavi. La disconnessione li rimette a posto.
connection-file-new = Nuovo file
connection-file-removed = Rimosso
connection-apply = Connetti { $name }
connection-apply-undo = Disconnetti e revoca
connection-unchanged = Nulla da modificare.
connection-restart = Poi riavvia { $name }, se è in esecuzione.

connect-title = Connetti il tuo primo agente
connect-own = Oppure dai un nome a un tuo agente, per chiamare il gate da uno script.
connect-waiting = Hai connesso { $names } da un terminale. La nuova identità attende la tua approvazione.
connect-waiting-open = Rivedila tra le richieste
