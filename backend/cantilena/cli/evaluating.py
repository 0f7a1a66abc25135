"""Commands that measure an algorithm or a model."""

import typer

app = typer.Typer()
