"""The routes that store texts in collections, and look texts up there."""

from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Path, Request, Response
from fastapi.routing import APIRoute
from pydantic import AfterValidator, Field
from starlette.routing import Match
from starlette.types import Scope

from samesense.api.responses import documented_errors, result_response
from samesense.api.schemas import Body, ItemId, MinProbability, example
from samesense.api.service import service_of
from samesense.core.options import OptionsModel
from samesense.core.serialising import Serialisable
from samesense.errors import InvalidInputError
from samesense.jobs.cache.collection import LARGEST_LIMIT, USUAL_LIMIT, Lookup, NewItem

STORED, ASKED = "How do I cancel my subscription?", "how can i cancel my subscription"


class EncodedRoute(APIRoute):
    """Matches the path before it is decoded, so that a name or an id may hold any character."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        """Whether the request is for this route, and its parameters, still percent-encoded."""
        return super().matches({**scope, "path": scope["raw_path"].decode("latin-1")})


router = APIRouter(tags=["Collections"], responses=documented_errors(), route_class=EncodedRoute)

Name = Annotated[str, Path(openapi_examples={"faq": {"value": "faq"}}), AfterValidator(unquote)]
IdInUrl = Annotated[str, Path(openapi_examples={"q1": {"value": "q1"}}), AfterValidator(unquote)]


class ItemToStore(OptionsModel):
    """A text, and what to give back when it matches."""

    id: ItemId
    text: str
    data: Any = None
    """Any JSON, such as the cached answer."""
    expires_in: float | None = Field(default=None, gt=0, strict=True)
    """The seconds after which the item is deleted."""
    scope: str | None = None
    """Any text, such as a user or a model's name. Only a lookup with this scope finds the item."""


class PutRequest(OptionsModel):
    """Items to store."""

    model_config = example(items=[{"id": "q1", "text": STORED, "data": {"answer": "In Settings."}}])

    items: list[ItemToStore] = Field(fail_fast=True)


class MatchRequest(Body):
    """A text to look up."""

    model_config = example(text=ASKED)

    text: str
    scope: str | None = None
    """Only items with this scope are searched. Without it, only those that have none."""
    limit: int = Field(default=USUAL_LIMIT, ge=0, le=LARGEST_LIMIT)
    """How many `candidates` to return."""
    min_probability: MinProbability = None


@dataclass(frozen=True)
class ItemCount(Serialisable):
    """How many items the collection now has."""

    count: int


@dataclass(frozen=True)
class CollectionSize(Serialisable):
    """A collection, and how many items it has."""

    name: str
    count: int


@dataclass(frozen=True)
class CollectionList(Serialisable):
    """All the collections."""

    collections: list[CollectionSize]


@router.put("/collections/{name}/items", response_model=ItemCount, summary="Store texts")
async def put_items(name: Name, body: PutRequest, request: Request) -> Response:
    """Creates the collection, and replaces items by id. The items are stored all or none."""
    service = service_of(request)
    service.check_count(len(body.items), "items", "max_duplicate_texts")
    collection = service.scheduler.engine.collection(name)
    items = [NewItem(**dict(item)) for item in body.items]
    for index, item in enumerate(items):
        if item.id in (".", ".."):  # deleting ".." would become a request to drop the collection
            raise InvalidInputError("id_is_dots", index=index)
    count = await service.scheduler.writing(lambda: collection.put_many(items))
    return result_response(ItemCount(count))


@router.post("/collections/{name}/match", response_model=Lookup, summary="Look a text up")
async def match(name: Name, body: MatchRequest, request: Request) -> Response:
    """The stored item that is surely a duplicate of the text, or null."""
    service = service_of(request)
    collection = service.scheduler.engine.collection(name)
    profile = service.profiles.get(body.profile)
    found = await service.scheduler.with_database(
        lambda: collection.match(
            body.text,
            body.limit,
            scope=body.scope,
            profile=profile,
            min_probability=body.min_probability,
        )
    )
    return result_response(found)


@router.get("/collections", response_model=CollectionList, summary="List the collections")
async def collections(request: Request) -> Response:
    """Each collection's name and size."""
    scheduler = service_of(request).scheduler
    counts = await scheduler.with_database(scheduler.engine.collections)
    return result_response(CollectionList([CollectionSize(*each) for each in counts.items()]))


@router.delete("/collections/{name}/items/{id:path}", status_code=204, summary="Delete an item")
async def delete_item(name: Name, id: IdInUrl, request: Request) -> None:
    """An item that is not there is no error."""
    scheduler = service_of(request).scheduler
    collection = scheduler.engine.collection(name)
    await scheduler.writing(lambda: collection.delete(id))


@router.delete("/collections/{name}", status_code=204, summary="Delete a collection")
async def delete_collection(name: Name, request: Request) -> None:
    """Its items are deleted with it."""
    scheduler = service_of(request).scheduler
    await scheduler.writing(scheduler.engine.collection(name).drop)
