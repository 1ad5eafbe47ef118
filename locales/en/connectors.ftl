# Connectors, and the cards of their interrupts.

settings-connectors = LangGraph
settings-connectors-lead = Interrupts on these servers come to the inbox, and your decision resumes them.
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
