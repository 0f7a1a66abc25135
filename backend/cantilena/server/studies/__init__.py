"""Hosted listening studies: the owner's side, and each listener's run.

The owner's `routes` call `service` for a study's life and `results` for what comes out of it.
`listener_routes` call `admission`, `trials` and `runs`, which reach the database in batches.
"""
