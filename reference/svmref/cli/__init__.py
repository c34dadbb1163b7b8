"""The `svmref` command. Each subcommand is the function `command` of the module of its name."""
