"""Melodies on their own: read, drawn and written, with nothing stored."""
