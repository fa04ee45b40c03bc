"""What any program needs: errors, progress, files, caches and format versions."""
