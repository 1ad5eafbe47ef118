settings-mcp = MCP-Server
settings-mcp-lead = Countersign betreibt sie für Ihre Agenten und verwahrt ihre Geheimnisse. Nur lesende Tools laufen durch. Jeder andere Aufruf geht an Ihre Regeln, laut Vorgabe an Sie.
mcp-none = Es gibt keinen MCP-Server.
mcp-add = Server hinzufügen
mcp-save = Hinzufügen und starten
mcp-type = Der Server ist
mcp-type-program = Ein Programm
mcp-type-url = Unter einer URL
mcp-name = Name
mcp-name-example = git
mcp-program = Befehl
mcp-program-example = uvx mcp-server-git
mcp-program-about = Es läuft mit Ihren Rechten, ohne Shell und fast ohne Ihre Umgebungsvariablen.
mcp-url = URL
mcp-url-example = https://mcp.example.com/mcp
mcp-secret = Token
mcp-secret-place = Ablage des Tokens
mcp-secret-none = Kein Token
mcp-variable-example = GITHUB_TOKEN
mcp-given-as = Variable, in der das Programm es erwartet
mcp-state-idle = Startet bei Bedarf
mcp-state-starting = Startet…
mcp-state-up = Läuft
mcp-state-down = Ausgefallen
mcp-problem = Grund: { $problem }
mcp-start = Starten
mcp-start-named = { $name } starten
mcp-restart = Neu starten
mcp-restart-named = { $name } neu starten
mcp-remove = Entfernen
mcp-remove-named = { $name } entfernen
mcp-remove-warning = Agenten verlieren dann die Tools von { $name }, wartende Aufrufe können nicht laufen, und seine Geheimnisse im Schlüsselbund werden gelöscht.
mcp-changes = Dieser Server hat sich geändert. Bis Sie das annehmen, sehen Agenten den früheren Stand, und jeder Aufruf eines geänderten Tools fragt bei Ihnen nach.
mcp-review = Prüfen
mcp-tools =
    { $count ->
        [one] 1 Tool
       *[other] { $count } Tools
    }: { $reads } nur lesend, { $gated } kontrolliert
mcp-tool-read_only = Nur lesend
mcp-tool-gated = Kontrolliert
mcp-tool-changed = Geändert
mcp-tool-new = Neu

preview-tool = Über dieses Tool
preview-tool-says = Sein Server sagt
preview-tool-silent = Nichts.
preview-tool-read-only = Nur lesend
preview-tool-destructive = Kann Daten zerstören
