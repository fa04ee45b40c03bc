"""General utilities: errors, progress, files, caches and format versions."""
