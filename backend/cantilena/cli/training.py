"""Commands that make and examine a model."""

import typer

app = typer.Typer()
