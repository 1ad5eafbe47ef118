version: 1
id: back-office
default_effect: require_approval
