"""What the commands that must start quickly share. `options` imports the configuration."""

from typing import Annotated

from typer import Option

MEMORY_HELP = "Read and manage memories."
Json = Annotated[bool, Option("--json", help="Print one JSON object on standard output")]
Running = Annotated[str, Option("--namespace", help="Namespace of the running stack")]
Suite = Annotated[
    str | None,
    Option(help="A LIBERO suite, drill, practice, chains, robosuite or a job [libero_90]"),
]
