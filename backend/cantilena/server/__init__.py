"""The web service: an HTTP API over the library, a database, and workers for long jobs.

`db` and `web` hold what the features share. Each feature is a folder; see `features`.
"""
