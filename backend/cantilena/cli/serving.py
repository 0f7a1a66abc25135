"""Commands that run and look after a server."""

import typer

app = typer.Typer()
