settings-connections = Verbindungen
settings-connections-lead = Lassen Sie Ihre Agenten hier nachfragen, bevor sie etwas schwer Umkehrbares tun.
connection-others = Für alles andere fügen Sie unter Agenten einen Agenten hinzu und geben ihm das Token.
connection-demo = Die Demo verbindet nichts. Starten Sie Countersign ohne --demo, um eigene Agenten zu verbinden.

connection-installed = Installiert, nicht verbunden
connection-absent = Auf diesem Computer nicht gefunden
connection-untested = Nur MCP, ungetestet
connection-unapproved = Genehmigung nötig
connection-unapproved-about = Im Terminal verbunden. Aufrufe werden abgelehnt, bis Sie die Verbindung genehmigen.
connection-revoked = Kein Zugriff
connection-revoked-about = Die Identität wurde widerrufen oder nie genehmigt. Verbinden Sie neu oder trennen Sie die Verbindung.
connection-unverified = Unbestätigt
connection-unverified-about = Noch kam kein Aufruf an. Starten Sie { $name } neu und lassen Sie es ein Tool verwenden.
connection-verified = Bestätigt
connection-verified-about = Erster Aufruf: { $when }
connection-faulty = Gestört
connection-caveats = Was { $name } nicht zusichern kann

connection-connect = Verbinden
connection-approve = Prüfen
connection-repair = Reparieren
connection-change = Ändern
connection-disconnect = Trennen
connection-named = { $verb }: { $name }

connection-plan = Die Änderung für { $name }
connection-move = MCP-Server hinter das Gate verlegen
connection-move-about = Ihre Geheimnisse kommen in den Schlüsselbund. Beim Trennen werden sie zurückverlegt.
connection-file-new = Neue Datei
connection-file-removed = Entfernt
connection-apply = { $name } verbinden
connection-apply-undo = Trennen und widerrufen
connection-unchanged = Nichts zu ändern.
connection-restart = Starten Sie { $name } danach neu, falls es läuft.

connect-title = Ersten Agenten verbinden
connect-own = Oder benennen Sie einen eigenen Agenten, der das Gate aus einem Skript aufruft.
connect-waiting = Sie haben { $names } im Terminal verbunden. Die neue Identität wartet auf Ihre Genehmigung.
connect-waiting-open = Im Eingang prüfen
