version: 1
id: ask-everything
default_effect: require_approval
