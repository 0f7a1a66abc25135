"""Hosted listening studies: the owner's side, and each listener's run."""
