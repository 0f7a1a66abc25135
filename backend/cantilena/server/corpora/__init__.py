"""Corpora: uploaded files, and the melodies read from them."""
