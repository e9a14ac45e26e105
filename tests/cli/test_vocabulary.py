"""One thing has one name in every command, and the help shows the commands by job."""

import re
import shlex

import pytest

from boundcalc.cli.application import application, command_named

COMMANDS = {name: command_named(name) for name in application.list_commands(None)}


def commands_with(flag):
    return {
        name for name, each in COMMANDS.items() if any(flag in param.opts for param in each.params)
    }


def test_the_help_lists_every_command_under_a_job(cli):
    text = cli("--help").out
    assert re.search(r"^Check a proof:\n  audit .*\n  verify ", text, re.M)
    assert sorted(re.findall(r"^  ([a-z]+)  +[A-Z].*[^.]\.$", text, re.M)) == sorted(COMMANDS)


@pytest.mark.parametrize(
    ("flag", "implied"),
    [
        ("--jobs", "--cluster"),
        ("--output", "-o"),
        ("--save", "--output"),
        ("--such-that", "--integer"),
        ("--rename", "--caption"),
        ("--caption", "--latex-caption"),
    ],
)
def test_a_flag_comes_with_its_relatives(flag, implied):
    assert commands_with(flag)
    assert commands_with(flag) <= commands_with(implied)


def test_every_command_has_json_and_explains_its_options():
    assert commands_with("--json") == set(COMMANDS)
    assert [p.name for each in COMMANDS.values() for p in each.params if not p.help] == []


@pytest.mark.parametrize("name", sorted(set(COMMANDS) - {"list"}))
def test_the_examples_in_the_help_parse(name, cli):
    examples = re.findall(r"^ +boundcalc (.*)", cli(f"{name} --help").out.replace("\\\n", ""), re.M)
    assert examples
    for example in examples:
        command, *arguments = shlex.split(example)
        assert command == name
        COMMANDS[name].make_context(name, arguments)


def test_statements_stand_side_by_side_under_either_word(cli):
    line = "table ucb moss K=100 A=3 --json --across"
    assert cli(f"{line} statement").json == cli(f"{line} model").json


def test_a_comparison_takes_a_caption(cli):
    line = "compare mean n=100 delta=0.05 --format latex --no-auto-caption"
    assert r"{Ours \& theirs}" in cli(f"{line} --caption 'Ours & theirs'").out
    assert r"After \cite{x}" in cli(rf"{line} --latex-caption 'After \cite{{x}}'").out
