"""The arguments that several pose commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Instrument = Annotated[
    Path, typer.Argument(metavar="INSTRUMENT", help="A CAD or URDF file, a calibration.toml or a project.")
]
Model = Annotated[Path, typer.Argument(metavar="MODEL")]
OutFolder = Annotated[Path, typer.Option("--out", "-o", metavar="DIR")]
CameraFile = Annotated[Path | None, typer.Option("--camera", metavar="CAMERA.yaml")]
CameraNumber = Annotated[int | None, typer.Option(help="In a file of several cameras, from 0.")]
Units = Annotated[Literal["mm", "cm", "m", "in"] | None, typer.Option(help="Of the CAD file.")]
PresetName = Annotated[Literal["small", "paper"], typer.Option("--preset", help="small suits a CPU.")]
Videos = Annotated[list[str] | None, typer.Option(metavar="NAME,...", help="Use only these videos' contours.")]
Instruments = Annotated[
    list[str] | None, typer.Option(metavar="NAME,...", help="Use only these instruments' contours.")
]
ResultFile = Annotated[
    Path | None, typer.Option(metavar="RESULT.json", help="The calibration. By default, a job is solved.")
]
Rate = Annotated[float, typer.Option(min=1e-3, max=1e4, help="Frames a second to look at.")]
Refine = Annotated[bool, typer.Option("--refine/--no-refine", help="Fit the model to the network's mask.")]
Smoothing = Annotated[float, typer.Option(min=0, max=10, help="In seconds. 0 leaves it out.")]
