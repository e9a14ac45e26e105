"""The commands, grouped by job, as one Typer application."""

from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

# Each command, and the file and function of this folder that it runs.
_JOBS = {
    "Read a theorem": {"list": "calculator.list_statements", "show": "calculator.show"},
    "Compute with it": {
        "samples": "calculator.samples",
        "accuracy": "calculator.accuracy",
        "evaluate": "calculator.evaluate",
        "derive": "derive_command.derive",
        "solve": "solve_command.solve",
        "compare": "compare_command.compare",
        "gain": "calculator.gain",
        "dominance": "calculator.dominance",
    },
    "Put it in a paper": {
        "table": "table_commands.table",
        "plot": "table_commands.plot",
        "report": "table_commands.report",
    },
    "Check a proof": {"audit": "audit_command.audit", "verify": "verify_command.verify"},
    "Work on your own MDP": {
        "inspect": "inspect_command.inspect",
        "run": "run_commands.run",
        "size": "run_commands.size",
    },
}


class _ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for job, names in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(f"{name:9}", self.commands[name].get_short_help_str(80)) for name in names]
                )


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"boundcalc {version('boundcalc')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Certified bounds and exact checks for learning theory.

    `boundcalc COMMAND --help` gives a command's options and an example.

    Exit status: 0 done; 1 a check failed or no method answered; 2 bad input; 3 undecided.
    """


def application(first_word: str | None) -> typer.Typer:
    """Each command takes time to load. So where one is named, Typer gets only that."""
    app = typer.Typer(
        cls=_ByJob,
        callback=_options,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    commands = {name: place for job in _JOBS.values() for name, place in job.items()}
    for name in [first_word] if first_word in commands else commands:
        file, function = commands[name].split(".")
        app.command(name)(getattr(import_module(f"boundcalc.cli.{file}"), function))
    return app
