"""Commands that measure an algorithm or a model."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cantilena.cli.console import messages, output, print_json, print_table, progress_bar
from cantilena.cli.options import (
    Algorithm,
    Json,
    ModelPath,
    Notation,
    Part,
    Passages,
    Paths,
    Settings,
    read_melodies,
    read_recipe,
    read_settings,
)
from cantilena.errors import InputError

if TYPE_CHECKING:
    from cantilena.melody import Melody

app = typer.Typer(help="Measure an algorithm or a model.", no_args_is_help=True)

StylePaths = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH...", help="A folder or zip with one subfolder a style, or one path a style."
    ),
]
Folds = Annotated[int, typer.Option(help="The number of folds.")]
Group = Annotated[
    Literal["tune", "file"],
    typer.Option(help="By tune, variants and passages share a fold; by file, they need not."),
]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
PitchOnly = Annotated[bool, typer.Option("--pitch-only", help="Make every rhythm the same.")]


@app.command(epilog="Example: cantilena evaluate recognition styles/ --algorithm ktsi --set k=4")
def recognition(
    paths: StylePaths,
    algorithm: Algorithm = None,
    notation: Notation = None,
    settings: Settings = None,
    folds: Folds = 10,
    group: Group = "tune",
    seed: Seed = 0,
    pitch_only: PitchOnly = False,
    part: Part = None,
    passages: Passages = None,
    json: Json = False,
) -> None:
    """Cross-validate how well an algorithm tells styles apart."""
    from cantilena.evaluation import evaluate_recognition

    recipe = read_recipe(algorithm, notation, settings)
    styles = _read_styles(paths, part, passages, pitch_only)
    with progress_bar("Cross-validating") as progress:
        result = evaluate_recognition(
            styles, recipe, folds, group=group, seed=seed, progress=progress
        )
    if json:
        return print_json(result)
    rows = (
        (name, *counts.values(), f"{result.success[name]:.1%}")
        for name, counts in result.confusion.items()
    )
    print_table(["Style", *(f"as {name}" for name in styles), "Success"], rows)
    output.print(
        f"Error: {result.error_rate:.1%} of {result.melodies:,} melodies, and "
        f"{result.average_error:.1%} averaged over the styles ({result.folds} folds by {group})"
    )


@app.command(epilog="Example: cantilena evaluate sweep styles/ -a ktsi --vary k=3,4,5")
def sweep(
    paths: StylePaths,
    algorithms: Annotated[
        list[str] | None,
        typer.Option("--algorithm", "-a", help="Repeatable.", show_default="ecgi, ktsi, alergia"),
    ] = None,
    notations: Annotated[
        list[str] | None, typer.Option("--notation", help="Repeatable.", show_default="all four")
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A,B,...", help="Values to try.", show_default="some of k and a"),
    ] = None,
    settings: Settings = None,
    nested: Annotated[
        bool, typer.Option(help="Choose each value inside the training folds.")
    ] = True,
    folds: Folds = 10,
    group: Group = "tune",
    seed: Seed = 0,
    pitch_only: PitchOnly = False,
    part: Part = None,
    passages: Passages = None,
    json: Json = False,
) -> None:
    """Cross-validate recognition for each algorithm, notation and value of a parameter."""
    from cantilena import evaluation

    values = {}
    for text in vary or []:
        name, equals, listed = text.partition("=")
        if not equals:
            raise InputError(f"--vary: {text!r} should be NAME=A,B,..., such as k=3,4,5")
        values[name.strip()] = listed.split(",")
    cells = evaluation.sweep_cells(algorithms, notations, values, read_settings(settings))
    styles = _read_styles(paths, part, passages, pitch_only)
    with progress_bar("Sweeping") as progress:
        result = evaluation.sweep(
            styles, cells, folds, nested=nested, group=group, seed=seed, progress=progress
        )
    if json:
        return print_json(result)
    rows = (
        (
            one.cell.algorithm,
            one.cell.notation,
            one.choice,
            *(f"{share:.0%}" for share in one.success.values()),
            f"{one.error_rate:.1%}",
        )
        for one in result.cells
    )
    print_table(["Algorithm", "Notation", "Parameter", *styles, "Error"], rows)
    if any(one.chosen_on == "test folds" for one in result.cells):
        output.print("Parameters were chosen on the test folds, so these errors are optimistic.")
    elif any(one.chosen_on == "training folds" for one in result.cells):
        output.print("Parameters were chosen inside each fold's training set.")


@app.command(epilog="Example: cantilena evaluate prediction tunes/ --algorithm ppm")
def prediction(
    paths: Paths,
    algorithm: Algorithm = None,
    notation: Notation = None,
    settings: Settings = None,
    folds: Folds = 10,
    group: Group = "tune",
    seed: Seed = 0,
    part: Part = None,
    passages: Passages = None,
    json: Json = False,
) -> None:
    """Cross-validate how well an algorithm predicts each note."""
    from cantilena.evaluation import evaluate_prediction

    recipe = read_recipe(algorithm, notation, settings)
    melodies = read_melodies(paths, part, passages)
    with progress_bar("Cross-validating") as progress:
        result = evaluate_prediction(
            melodies, recipe, folds, group=group, seed=seed, progress=progress
        )
    if json:
        return print_json(result)
    print_table(
        ["Predicted", "Bits a note"],
        [
            ("Pitch", f"{result.pitch_bits_per_note:.3f}"),
            ("Duration", f"{result.duration_bits_per_note:.3f}"),
        ],
    )
    output.print(
        f"{recipe.algorithm} on {result.notes:,} notes of {result.melodies:,} melodies "
        f"({result.folds} folds by {group})"
    )


@app.command(epilog="Example: cantilena evaluate anatomy reels.model --dot graphs/")
def anatomy(
    model: ModelPath,
    dot: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each graph here, for Graphviz.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most nodes in a DOT file.")] = 200,
    json: Json = False,
) -> None:
    """Count the nodes, edges and memory of a model's graphs."""
    from cantilena.evaluation import to_dot
    from cantilena.style import load

    graphs = load(model).model.anatomy()
    if dot:
        dot.mkdir(parents=True, exist_ok=True)
        for number, graph in enumerate(graphs, 1):
            path = dot / f"{model.stem}-{number}.dot"
            path.write_text(to_dot(graph, limit=limit), encoding="utf-8")
            messages.print(f"Wrote {graph.name} to {path}")
    if json:
        return print_json({"graphs": [{"name": g.name, "figures": g.figures} for g in graphs]})
    for graph in graphs:
        print_table([graph.name, ""], ((name, f"{n:,}") for name, n in graph.figures.items()))


def _read_styles(
    paths: list[Path], part: Part, passages: Passages, pitch_only: bool
) -> "dict[str, list[Melody]]":
    from cantilena import evaluation

    if len(paths) == 1:
        styles, strays = evaluation.styles_by_folder(read_melodies(paths, part, passages))
        if len(styles) < 2:
            raise InputError(f"{paths[0]}: needs one subfolder for each of two or more styles")
        if strays:
            messages.print(f"Left out {len(strays):,} in no subfolder, such as {strays[0].source}")
    else:
        distinct = len({path.stem for path in paths}) == len(paths)
        styles = {
            path.stem if distinct else str(path): read_melodies([path], part, passages)
            for path in paths
        }
    if pitch_only:
        return {name: list(map(evaluation.pitch_only, one)) for name, one in styles.items()}
    return styles
