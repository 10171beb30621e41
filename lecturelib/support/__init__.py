"""Plumbing that the rest shares: files, tokens, progress bars and checks on settings."""
