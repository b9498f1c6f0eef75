"""What the requests of one process share."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

import cv2

from anylight.api.bodies import Budget
from anylight.api.pools import Pool
from anylight.gallery.context import Context, open_context
from anylight.gallery.warming import warm_up
from anylight.imaging.limits import decoding_memory
from anylight.settings import Settings

_READERS = 4
_LARGEST_BODIES_AT_ONCE = 2


@dataclass(frozen=True)
class Service:
    """Each kind of work has threads of its own, so that a door never waits behind an enrolment."""

    context: Context
    budget: Budget
    compute: Pool
    read: Pool
    write: Pool
    train: Pool


@contextmanager
def open_service(settings: Settings) -> Iterator[Service]:
    # Requests are what runs in parallel.
    cv2.setNumThreads(1)
    decoding_memory.limit = settings.max_decoding_bytes
    with open_context(settings) as context, ExitStack() as stack:
        warm_up(context)
        sizes = {
            "compute": settings.threads,
            "read": _READERS,
            "write": settings.threads,
            "train": 1,
        }
        pools = {
            name: stack.enter_context(closing(Pool(name, threads, settings.max_queue)))
            for name, threads in sizes.items()
        }
        stack.callback(context.stopping.set)
        yield Service(context, Budget(_LARGEST_BODIES_AT_ONCE * settings.max_body_bytes), **pools)
