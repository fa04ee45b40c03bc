"""The example corpus. Its card is `datasets/example/README.md`."""
