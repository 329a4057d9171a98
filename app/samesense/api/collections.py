"""The routes that find duplicates: in a list, and among stored texts."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Request, Response
from pydantic import ConfigDict, Field

from samesense.api.responses import documented_errors, json_response
from samesense.api.schemas import Body, Closed, MinProbability, Share, one_message
from samesense.api.service import check_pair_count, service_of
from samesense.jobs.cache import NewItem
from samesense.jobs.cache.collection import LARGEST_LIMIT, USUAL_LIMIT
from samesense.jobs.dedupe.groups import find_groups
from samesense.jobs.mapping import on_engine

STORED, ASKED = "How do I cancel my subscription?", "how can i cancel my subscription"

router = APIRouter(tags=["Duplicates"], responses=documented_errors())

Name = Annotated[str, Path(openapi_examples={"faq": {"value": "faq"}})]
IdInUrl = Annotated[str, Path(openapi_examples={"q1": {"value": "q1"}})]
ItemId = Annotated[
    Annotated[str, Field(strict=True)] | Annotated[int, Field(strict=True)],
    one_message("Give a string or a whole number"),
]


def _example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})


class DuplicatesRequest(Body):
    model_config = _example(texts=[STORED, "Where is my order?", ASKED])

    texts: list[str] = Field(fail_fast=True)
    min_probability: MinProbability = None


class Duplicate(Closed):
    index: int
    probability: Share


class Group(Closed):
    keep: int
    duplicates: list[Duplicate]


class PossibleDuplicate(Duplicate):
    of: int


class DuplicatesAnswer(Closed):
    groups: list[Group] = Field(description="Those that are sure, or reach `min_probability`.")
    possible: list[PossibleDuplicate] = Field(description="Kept, but worth a look.")
    warnings: list[str]


class ItemToStore(Closed):
    id: ItemId
    text: str
    data: Any = Field(default=None, description="Any JSON, such as the cached answer.")
    expires_in: float | None = Field(default=None, gt=0, strict=True, description="In seconds.")


class PutRequest(Closed):
    model_config = _example(
        items=[{"id": "q1", "text": STORED, "data": {"answer": "In Settings."}}]
    )

    items: list[ItemToStore] = Field(fail_fast=True)


class PutAnswer(Closed):
    count: int = Field(description="How many items the collection now has.")


class MatchRequest(Body):
    model_config = _example(text=ASKED)

    text: str
    limit: int = Field(default=USUAL_LIMIT, ge=0, le=LARGEST_LIMIT, description="Of `candidates`.")
    min_probability: MinProbability = None


class FoundItem(Closed):
    id: str | int
    text: str
    data: Any
    probability: Share
    sure: bool = Field(description="Whether its yes or no can be acted on without a look.")


class MatchAnswer(Closed):
    match: FoundItem | None = Field(
        description="A sure yes, or one that reaches `min_probability`."
    )
    candidates: list[FoundItem] = Field(description="The items that were judged, best first.")
    warnings: list[str]


class CollectionInfo(Closed):
    name: str
    count: int


class CollectionsAnswer(Closed):
    collections: list[CollectionInfo]


@router.post("/duplicates", response_model=DuplicatesAnswer, summary="Find duplicates in a list")
async def duplicates(body: DuplicatesRequest, request: Request) -> Response:
    """Each duplicate is a duplicate of the text that is kept. Nothing is stored."""
    service = service_of(request)
    limit, engine = service.settings.max_duplicate_texts, service.scheduler.engine
    check_pair_count(len(body.texts), limit, "SAMESENSE_MAX_DUPLICATE_TEXTS", "texts")
    texts, profile = engine.checked(body.texts), service.profiles.get(body.profile)
    found = await service.scheduler.at_length(
        lambda go_on: find_groups(
            texts, on_engine(engine), profile, progress=go_on, min_probability=body.min_probability
        )
    )
    return json_response(found.to_dict())


@router.put("/collections/{name}/items", response_model=PutAnswer, summary="Store texts")
async def put_items(name: Name, body: PutRequest, request: Request) -> Response:
    """Creates the collection, and replaces items by id. The items are stored all or none."""
    service = service_of(request)
    limit = service.settings.max_duplicate_texts
    check_pair_count(len(body.items), limit, "SAMESENSE_MAX_DUPLICATE_TEXTS", "items")
    collection = service.scheduler.engine.collection(name)
    items = [NewItem(item.id, item.text, item.data, item.expires_in) for item in body.items]
    count = await service.scheduler.with_database(lambda: collection.put_many(items))
    return json_response({"count": count})


@router.post("/collections/{name}/match", response_model=MatchAnswer, summary="Look a text up")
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
    return json_response(found.to_dict())


@router.get("/collections", response_model=CollectionsAnswer, summary="List the collections")
async def collections(request: Request) -> Response:
    scheduler = service_of(request).scheduler
    counts = await scheduler.with_database(scheduler.engine.collections)
    return json_response({"collections": [{"name": n, "count": c} for n, c in counts.items()]})


@router.delete("/collections/{name}/items/{id:path}", status_code=204, summary="Delete an item")
async def delete_item(name: Name, id: IdInUrl, request: Request) -> None:
    """An item that is not there is no error."""
    scheduler = service_of(request).scheduler
    await scheduler.with_database(lambda: scheduler.engine.collection(name).delete(id))


@router.delete("/collections/{name}", status_code=204, summary="Delete a collection")
async def delete_collection(name: Name, request: Request) -> None:
    scheduler = service_of(request).scheduler
    await scheduler.with_database(scheduler.engine.collection(name).drop)
