"""Noticing that a caller has hung up, so that work which nobody waits for can be dropped."""

from collections import deque
from collections.abc import Callable
from contextvars import ContextVar

from starlette.types import Message, Receive


class Caller:
    """ASGI tells of a hang-up only in the stream that carries the body, so this stands in it."""

    def __init__(self, receive: Receive) -> None:
        self._receive = receive
        self._unread: deque[Message] = deque()

    async def receive(self) -> Message:
        return self._unread.popleft() if self._unread else await self._receive()

    async def on_hang_up(self, react: Callable[[], object]) -> None:
        """It gives up at a body that is still arriving, which it would have to hold."""
        while not any(message.get("more_body") for message in self._unread):
            message = await self._receive()
            if message["type"] == "http.disconnect":
                react()
                return
            self._unread.append(message)


current_caller: ContextVar[Caller] = ContextVar("current_caller")
