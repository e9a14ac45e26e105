"""The commands, grouped by job, as one Click group."""

from importlib import import_module

import click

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
_PLACES = {name: place for job in _JOBS.values() for name, place in job.items()}


class _ByJob(click.Group):
    """It imports only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_PLACES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _PLACES:
            raise click.NoSuchCommand(cmd_name, possibilities=_PLACES, ctx=ctx)
        return command_named(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, names in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(f"{name:9}", command_named(name).get_short_help_str(80)) for name in names]
                )


def command_named(name: str) -> click.Command:
    file, function = _PLACES[name].split(".")
    command: click.Command = getattr(import_module(f"boundcalc.cli.{file}"), function)
    return command


@click.group(cls=_ByJob, context_settings={"show_default": True})
@click.version_option(package_name="boundcalc", message="%(prog)s %(version)s")
def application() -> None:
    """Certified bounds and exact checks for learning theory.

    `boundcalc COMMAND --help` gives a command's options and an example.

    Exit status: 0 done; 1 a check failed or no method answered; 2 bad input; 3 undecided.
    """
