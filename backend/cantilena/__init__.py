"""Cantilena learns a melodic style, composes in it, recognises it and explains what it expects."""
