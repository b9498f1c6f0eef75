"""Slow and failing replies, under the test's control and with no sleeping."""

import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from playwright.sync_api import Error

from tests.servers import PATIENCE


@contextmanager
def intercepted(page, path, handle):
    def matches(url):
        return urlsplit(url).path == path

    page.route(matches, handle)
    yield
    page.unroute(matches)


@contextmanager
def held(page, path):
    """Calls to `path` wait until the block ends. It gives the list of those that are waiting."""
    waiting, over = [], []

    def hold(route):
        if over:
            route.continue_()
        else:
            waiting.append(route)

    with intercepted(page, path, hold):
        yield waiting
        over.append(True)
        for route in waiting:
            with suppress(Error):  # The page may have given it up.
                route.continue_()


def failing(page, path):
    return intercepted(page, path, lambda route: route.abort())


def answering(page, path, reply):
    return intercepted(page, path, lambda route: route.fulfill(json=reply))


def until(page, condition):
    """Playwright runs the handlers of routes only during a call, so this keeps making one."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        page.evaluate("new Promise(requestAnimationFrame)")
