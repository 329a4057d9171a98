"""The routes that store texts in collections, and look texts up there."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Path, Request, Response
from pydantic import Field

from samesense.api.responses import documented_errors, result_response
from samesense.api.schemas import Body, ItemId, MinProbability, example
from samesense.api.service import service_of
from samesense.core.options import OptionsModel
from samesense.core.serialising import Serialisable
from samesense.jobs.cache.collection import LARGEST_LIMIT, USUAL_LIMIT, Lookup, NewItem

STORED, ASKED = "How do I cancel my subscription?", "how can i cancel my subscription"

router = APIRouter(tags=["Collections"], responses=documented_errors())

Name = Annotated[str, Path(openapi_examples={"faq": {"value": "faq"}})]
IdInUrl = Annotated[str, Path(openapi_examples={"q1": {"value": "q1"}})]


class ItemToStore(OptionsModel):
    """A text, and what to give back when it matches."""

    id: ItemId
    text: str
    data: Any = None
    """Any JSON, such as the cached answer."""
    expires_in: float | None = Field(default=None, gt=0, strict=True)
    """The seconds after which the item is deleted."""


class PutRequest(OptionsModel):
    """Items to store."""

    model_config = example(items=[{"id": "q1", "text": STORED, "data": {"answer": "In Settings."}}])

    items: list[ItemToStore] = Field(fail_fast=True)


class MatchRequest(Body):
    """A text to look up."""

    model_config = example(text=ASKED)

    text: str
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
    items = [NewItem(item.id, item.text, item.data, item.expires_in) for item in body.items]
    count = await service.scheduler.with_database(lambda: collection.put_many(items))
    return result_response(ItemCount(count))


@router.post("/collections/{name}/match", response_model=Lookup, summary="Look a text up")
async def match(name: Name, body: MatchRequest, request: Request) -> Response:
    """The stored item that is surely a duplicate of the text, or null."""
    service = service_of(request)
    collection = service.scheduler.engine.collection(name)
    profile = service.profiles.get(body.profile)
    found = await service.scheduler.with_database(
        lambda: collection.match(
            body.text, body.limit, profile=profile, min_probability=body.min_probability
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
    await scheduler.with_database(lambda: scheduler.engine.collection(name).delete(id))


@router.delete("/collections/{name}", status_code=204, summary="Delete a collection")
async def delete_collection(name: Name, request: Request) -> None:
    """Its items are deleted with it."""
    scheduler = service_of(request).scheduler
    await scheduler.with_database(scheduler.engine.collection(name).drop)
