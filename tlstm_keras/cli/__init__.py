"""The `tlstm` command. Each subcommand has one file, which is a thin call into the library."""
