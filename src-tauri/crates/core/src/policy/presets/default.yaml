version: 1
id: default
default_effect: pass
