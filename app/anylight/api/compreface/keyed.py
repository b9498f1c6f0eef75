"""The collection that the caller's key opens."""

from typing import Annotated

from fastapi import Depends, Request


async def _collection(request: Request) -> str:
    return str(request.state.admission.collection)


KeyedCollection = Annotated[str, Depends(_collection)]
