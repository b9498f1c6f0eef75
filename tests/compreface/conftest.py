import uuid

import pytest

from anylight.api.keys import for_collection


@pytest.fixture
def faces(server):
    """The name of a new collection with face framing."""
    server.api.create(name := uuid.uuid4().hex, "face")
    return name


@pytest.fixture
def key(server, faces):
    return for_collection(server.key, faces)


@pytest.fixture
def v1(server, key):
    """A client of the protocol, on that collection."""
    with server.client(key) as client:
        client.base_url = f"{server.url}/api/v1/recognition"
        yield client
