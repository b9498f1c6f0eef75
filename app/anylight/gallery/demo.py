"""Rendered people to try the service on."""

from functools import cache

from anylight.gallery import collections, training
from anylight.gallery.collections import Summary
from anylight.gallery.context import Context
from anylight.gallery.enrolment import submit
from anylight.gallery.errors import NotFound
from anylight.gallery.submissions import Submission
from anylight.gallery.uploads import Upload
from anylight.rendering import demo

COLLECTION = "demo"


def set_up(context: Context) -> tuple[Summary, list[str]]:
    """Enrol and train the demo's people, and give their names. Repeating it changes nothing."""
    collections.put(context, COLLECTION, None)
    people = demo.enrolment()
    for name, files in people.items():
        submissions = [Submission(Upload(filename, data)) for filename, data in files.items()]
        submit(context, COLLECTION, name, submissions)
    return training.train(context, COLLECTION).collection, list(people)


@cache
def probes() -> dict[str, bytes]:
    """PNG files by name."""
    return demo.probes()


def probe(filename: str) -> bytes:
    if filename not in probes():
        raise NotFound("probe_not_found", f"The demo's probes are {', '.join(probes())}.")
    return probes()[filename]
