"""Parsers and data that come with the package."""
