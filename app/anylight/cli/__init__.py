"""The `anylight` command. Its heavy imports are lazy, so that `--help` is instant."""

import typer

from anylight.cli import (
    clean,
    compare,
    compreface,
    demo,
    enroll,
    evaluate,
    key,
    people,
    recognize,
    serve,
    train,
    transfer,
    watch,
)

app = typer.Typer(
    description="Face recognition for harsh light, deep shadow and half-covered faces.",
    epilog="Exit codes: 0 done, 1 failed, 2 usage, 3 no server, 4 no access, 5 unknown face.",
    no_args_is_help=True,
    add_completion=False,
    # Loading Rich would take longer than all the rest of --help.
    rich_markup_mode=None,
    # A traceback's locals could show a key.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

app.command()(serve.serve)
app.command()(demo.demo)
app.command()(enroll.enroll)
app.command()(recognize.recognize)
app.command()(compare.compare)
app.command(summary="Report each visit in a video or a camera's stream.")(watch.watch)
app.command()(clean.clean)
app.command()(train.train)
app.command()(people.people)
app.command(summary="Measure accuracy on a folder of people, with no server.")(evaluate.evaluate)
app.command()(key.key)
app.command(summary="Save collections as a zip.")(transfer.export)
app.command("import")(transfer.import_)
app.command(summary="Copy the people of a running CompreFace.")(compreface.import_compreface)

# The console and the docs write these words the British way.
app.command("enrol", hidden=True)(enroll.enroll)
app.command("recognise", hidden=True)(recognize.recognize)
