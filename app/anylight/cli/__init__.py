"""The `anylight` command. Heavy imports stay inside the commands, so that `--help` is instant."""

from importlib import import_module
from importlib.util import find_spec

import typer

app = typer.Typer(
    help="Face recognition for harsh light, deep shadow and half-covered faces.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback's locals could show a key.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _main() -> None:
    pass


for _name, _module, _function in [
    ("serve", "serve", "serve"),
    ("key", "key", "key"),
    ("export", "transfer", "export"),
    ("import", "transfer", "import_"),
    ("evaluate", "evaluate", "evaluate"),
]:
    if find_spec(f"anylight.cli.{_module}"):
        app.command(_name)(getattr(import_module(f"anylight.cli.{_module}"), _function))
