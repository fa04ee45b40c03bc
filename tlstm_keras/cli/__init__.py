"""The `tlstm` command: one file a subcommand, each a thin call into the library."""
