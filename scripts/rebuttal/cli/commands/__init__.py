"""One module for each subcommand. Its `main` takes an `Invocation` and returns an exit status."""
