"""Commands that question a model about melodies."""

import typer

app = typer.Typer()
