settings-mcp = Server MCP
settings-mcp-lead = Countersign li esegue per i tuoi agenti e ne custodisce i segreti. Gli strumenti di sola lettura passano; ogni altra chiamata va alle tue regole e, di norma, a te.
mcp-none = Nessun server MCP.
mcp-add = Aggiungi server
mcp-save = Aggiungi e avvia
mcp-type = Il server è
mcp-type-program = Un programma
mcp-type-url = A un URL
mcp-name = Nome
mcp-name-example = git
mcp-program = Comando
mcp-program-example = uvx mcp-server-git
mcp-program-about = Viene eseguito con i tuoi permessi, senza shell e quasi senza le tue variabili d’ambiente.
mcp-url = URL
mcp-url-example = https://mcp.example.com/mcp
mcp-secret = Token
mcp-secret-place = Dove tenere il token
mcp-secret-none = Nessun token
mcp-variable-example = GITHUB_TOKEN
mcp-given-as = Variabile in cui il programma lo aspetta
mcp-state-idle = Parte quando serve
mcp-state-starting = Avvio…
mcp-state-up = In esecuzione
mcp-state-down = Fermo
mcp-problem = Motivo: { $problem }
mcp-start = Avvia
mcp-start-named = Avvia { $name }
mcp-restart = Riavvia
mcp-restart-named = Riavvia { $name }
mcp-remove = Rimuovi
mcp-remove-named = Rimuovi { $name }
mcp-remove-warning = Gli agenti perderanno gli strumenti di { $name }, le sue chiamate in attesa non potranno partire e i suoi segreti nel portachiavi saranno eliminati.
mcp-changes = Questo server è cambiato. Finché non lo accetti, gli agenti vedono ciò che diceva prima e ogni chiamata a uno strumento cambiato chiede a te.
mcp-review = Rivedi
mcp-tools =
    { $count ->
        [one] 1 strumento
       *[other] { $count } strumenti
    }: { $reads } di sola lettura, { $gated } sotto controllo
mcp-tool-read_only = Sola lettura
mcp-tool-gated = Controllato
mcp-tool-changed = Cambiato
mcp-tool-new = Nuovo

preview-tool = Su questo strumento
preview-tool-says = Il suo server dice
preview-tool-silent = Nulla.
preview-tool-read-only = Sola lettura
preview-tool-destructive = Può distruggere dati
