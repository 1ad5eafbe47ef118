# Connectors, and the cards of their interrupts.

settings-connectors = Connectors
settings-connectors-lead = What waits on these servers comes to the inbox, and your decision goes back to them.
connector-heading = LangGraph
connector-none = No server is connected.
connector-add = Add server
connector-name = Name
connector-name-example = support
connector-url = URL of the server
connector-url-example = http://127.0.0.1:2024
connector-secret = API key
connector-secret-place = Keep the API key in
connector-secret-none = No key
connector-variable-example = LANGSMITH_API_KEY
connector-bearer-keyring = API key in the keyring
connector-bearer-env = API key in the variable { $name }
connector-edit = Edit
connector-edit-named = Edit { $name }
connector-remove = Remove
connector-remove-named = Remove { $name }
connector-remove-warning = The threads of { $name } stay paused, their cards leave the inbox, and any key that it has in the keyring is deleted.
connector-test = Test connection
connector-testing = Testing…
connector-tested =
    Connected. { $count ->
        [0] No thread is
        [one] 1 thread is
       *[other] { $count } threads are
    } paused or failed.

portal-heading = Merchant portals
portal-none = No commerce-agents portal is connected.
portal-add = Add portal
portal-name = Name
portal-name-example = shop
portal-url = URL of the portal
portal-url-example = http://127.0.0.1:8000
portal-secret = The agent's session id
portal-secret-place = Keep the agent's session id in
portal-secret-none = No id: only show changes
portal-variable-example = PORTAL_SESSION_ID
portal-bearer-keyring = Session id in the keyring
portal-bearer-env = Session id in the variable { $name }
portal-edit = Edit
portal-edit-named = Edit { $name }
portal-remove = Remove
portal-remove-named = Remove { $name }
portal-remove-warning = The changes at { $name } stay pending, their cards leave the inbox, and any session id that it has in the keyring is deleted.
portal-test = Test connection
portal-testing = Testing…
portal-tested =
    Connected. It lists { $count ->
        [0] no pending change
        [one] 1 pending change
       *[other] { $count } pending changes
    }.

verb-reply = Reply to
verb-pause = Paused in
row-about-reply = Reply
row-about-pause = Interrupt

effect-resume =
    { $count ->
        [one] Countersign resumes the thread once you approve, and it calls this tool.
       *[other] Call { $number } of { $count } in a batch. Those that you approve run once all are decided.
    }
effect-reply =
    { $count ->
        [one] Once you approve, the agent gets this reply as the tool's result. The tool does not run.
       *[other] For call { $number } of { $count } in a batch. Once all are decided, the agent gets this reply as the tool's result.
    }
effect-needs_answer = This interrupt takes no plain approval, only the answers below.
unanswerable = Countersign cannot answer this.
unanswerable-about = The thread stays paused until it is dealt with at its server.
reply-by = Written by { $operator }

respond = Reply
respond-message = Your reply
respond-about = It takes the place of the tool's result.
respond-review = Review reply
