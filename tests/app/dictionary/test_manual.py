"""What the manual says of dictionaries: its examples run, and it leaves out no command or format."""

from suchlike import Dictionary
from suchlike.cli.dictionary import app
from suchlike.dictionary.exports import FORMATS
from tests.manual import blocks, page, run_python, section


def test_the_python_example(tmp_path):
    run_python(section("python.md", "Dictionary"), tmp_path)


def test_the_example_of_a_file(tmp_path):
    (tmp_path / "a.dict").write_text(blocks(page("dictionaries.md"), "json"))
    assert Dictionary(tmp_path / "a.dict").entry("UK").name == "United Kingdom"


def test_every_command_and_format_is_in_the_reference():
    commands = [command.callback.__name__.replace("_", "-") for command in app.registered_commands]
    assert [name for name in commands if f"`{name} FILE" not in section("commands.md", "dict")] == []
    assert [name for name in FORMATS if f"`{name}`" not in section("dictionaries.md", "Exports")] == []
