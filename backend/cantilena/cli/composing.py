"""Commands that compose."""

import typer

app = typer.Typer()
