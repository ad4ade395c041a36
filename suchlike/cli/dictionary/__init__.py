"""The `dict` commands."""

import typer

from suchlike.cli.dictionary import check, confirm, editing, output, review

_HELP = """Build, review and export a dictionary.

\b
Example:
  suchlike dict new tools.dict Bosch Makita DeWalt
  suchlike dict review tools.dict
  suchlike dict export tools.dict --format spacy
"""

app = typer.Typer(help=_HELP, no_args_is_help=True, rich_markup_mode=None)
for command in (
    editing.new,
    review.review,
    confirm.confirm,
    check.check,
    editing.accept,
    editing.reject,
    editing.rename,
    editing.alias,
    editing.iri,
    editing.reading,
    editing.rule_out,
    editing.merge,
    editing.remove,
    editing.label,
    editing.undo,
    editing.tidy,
    output.show,
    output.diff,
    output.export,
):
    app.command()(command)
