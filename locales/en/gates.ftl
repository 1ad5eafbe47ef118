## Settings

settings-gates = Gates
settings-gates-lead = What waits at a gate on a server comes to this inbox, and you decide it here.
gate-none = No gate on a server is paired.
gate-remove = Forget
gate-remove-named = Forget { $name }
gate-remove-warning = The requests of { $name } leave this inbox, and your keys for it are deleted. Coming back takes a new invitation.
gate-invitation = Invitation
gate-invitation-example = Paste what “countersign invite” printed on the server
gate-pins-lead = This desktop will trust only this address and key. The invitation works once ({ $left }).
gate-pin-url = Address
gate-pin-key = Gate's key
gate-pin-operator = You sign as
gate-passphrase-about = It protects the key that signs your decisions there, and cannot be recovered. Reading and notifications do not need it.
gate-needs-keyring = pairing needs a system keyring, for the key that reads the gate; without one, use `countersign review`
gate-pair = Pair
gate-pairing = Pairing…
gate-first-run = My agents run on a server
gate-locked = signing key locked
gate-unlocked = signing key unlocked
gates-lock = Lock signing keys
gate-state-connecting = Connecting
gate-state-live = Connected
gate-state-offline = Offline
gate-state-key_changed = Key changed
gate-state-log_broken = Log cut or rewritten
gate-state-revoked = Access revoked
gate-state-failed = Not syncing

## The inbox

gate-from = From the gate { $name }
gate-alert-connecting = Connecting to { $name }…
gate-alert-offline = { $name } is offline
gate-alert-key_changed = { $name } does not have the key that you paired with.
gate-alert-log_broken = The audit log of { $name } was cut or rewritten.
gate-alert-revoked = { $name } no longer accepts your key.
gate-alert-failed = { $name } cannot be synced.
gates-unreadable = The list of paired gates
gate-retry = Try now
gate-accept-log = Accept the new log
gate-accept-log-warning = Do this only if the administrator of { $name } has explained it, for instance by a restored backup. What was done since that backup may be asked for again. This desktop drops what it remembers of the old log.
gate-since = since { $moment } ({ $ago }).
gate-advice-connecting = {""}
gate-advice-offline = Its requests can be read but not decided, and new ones may be waiting unseen.
gate-advice-key_changed = Something else may be answering at its address, so nothing is read from it or signed for it. Ask its administrator before you pair again.
gate-advice-log_broken = It no longer holds what it had signed, so nothing is signed for it. Ask its administrator whether a backup was restored. You can then accept the new log in Settings.
gate-advice-revoked = Ask its administrator for a new invitation.
gate-advice-failed = Restart the app once the cause is fixed, or forget the gate and pair again.
gate-as-of = What you see is from { $moment } ({ $ago }).
gate-unsynced = Nothing has been read from it yet.

## Why a card offers nothing

hold-unreachable = { $name } is not connected. This can be read, but not decided.
hold-distrusted = Nothing is signed for { $name } until the alert above is resolved.
hold-finding_out = The answer to your decision was lost. Finding out what happened…
mismatch = This request does not match its hash.
mismatch-about = The gate sent something other than what an approval would sign, so it is not shown and cannot be approved. Tell the gate's administrator.
batch-why-held = Its gate cannot take a decision just now.

## The passphrase

passphrase-title-locked = Unlock your signing key
passphrase-title-passphrase_rule = Confirm with your passphrase
passphrase-submit-locked = Unlock and continue
passphrase-submit-passphrase_rule = Approve
passphrase-locked = Enter your passphrase for { $name }. The key then stays in memory until you lock it or quit.
passphrase-rule = A rule of { $name } asks for your passphrase at each approval of this kind.
passphrase-cancelled = Nothing was signed, because the passphrase was not given.
passphrase-rule-local = A rule asks for your passphrase at each approval of this kind.
passphrase-none = A rule asks for your passphrase, but your key is in the system keyring and has none. Change the rule to approve this here.

## Notifications

notification-from = { $agent } on { $name }
