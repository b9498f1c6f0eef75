"""A typed client for a running server. It loads none of the recognition code."""

from anylight.client.calls import DEFAULT_URL, Client
from anylight.client.errors import AnylightError, Problem, Unreachable
from anylight.client.files import File

__all__ = ["DEFAULT_URL", "AnylightError", "Client", "File", "Problem", "Unreachable"]
