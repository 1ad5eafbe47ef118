# Asks about every action. The inherited rules only give the card a better reason.
version: 1
id: ask-everything
extends: default
default_effect: require_approval
