"""The jobs that the commands run, put together from the other packages."""
