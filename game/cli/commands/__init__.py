"""One module for each subcommand, defining `configure_parser` and `run_command`."""
