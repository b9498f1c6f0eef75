"""Subjects, who are Anylight's people."""

from fastapi import APIRouter
from pydantic import BaseModel

from anylight.api.compreface.keyed import KeyedCollection
from anylight.api.compreface.protocol import PREFIX
from anylight.api.compreface.reading import LenientRoute
from anylight.api.dependencies import ServiceDep
from anylight.api.parameters import PersonInPath
from anylight.gallery import merging, people

router = APIRouter(prefix=f"{PREFIX}/recognition/subjects", route_class=LenientRoute)


class Subject(BaseModel):
    subject: str


@router.get("")
async def list_subjects(service: ServiceDep, collection: KeyedCollection) -> dict[str, list[str]]:
    return {"subjects": await service.read(people.names, service.context, collection)}


@router.post("", status_code=201)
async def add_subject(service: ServiceDep, collection: KeyedCollection, body: Subject) -> Subject:
    added = await service.write(people.add, service.context, collection, body.subject, {})
    return Subject(subject=added.person.name)


@router.delete("")
async def erase_subjects(service: ServiceDep, collection: KeyedCollection) -> dict[str, int]:
    return {"deleted": await service.write(people.erase_everyone, service.context, collection)}


@router.put("/{person}")
async def rename_subject(
    service: ServiceDep, collection: KeyedCollection, person: PersonInPath, body: Subject
) -> dict[str, bool]:
    await service.write(merging.rename_or_merge, service.context, collection, person, body.subject)
    return {"updated": True}


@router.delete("/{person}")
async def erase_subject(
    service: ServiceDep, collection: KeyedCollection, person: PersonInPath
) -> Subject:
    erased = await service.write(people.erase, service.context, collection, person)
    return Subject(subject=erased.name)
