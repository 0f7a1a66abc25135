"""Commands that read and convert files."""

import typer

app = typer.Typer()
