"""Lists are plain JSON arrays, a page at a time. A `Link` header names the next page, if there is one."""

from collections.abc import Iterable
from typing import Annotated, Protocol, TypeVar

from django.http import HttpRequest, HttpResponse
from ninja import Field, Schema

LARGEST_PAGE = 1000

T = TypeVar("T", covariant=True)


class Sliceable(Protocol[T]):
    def __getitem__(self, part: slice, /) -> Iterable[T]: ...


class Paging(Schema):
    page: Annotated[int, Field(ge=1, le=10**9)] = 1
    per_page: Annotated[int, Field(ge=1, le=LARGEST_PAGE)] = 50


def one_page(request: HttpRequest, response: HttpResponse, rows: Sliceable[T], paging: Paging) -> list[T]:
    start = (paging.page - 1) * paging.per_page
    found = list(rows[start : start + paging.per_page + 1])
    if len(found) > paging.per_page:
        query = request.GET.copy()
        query["page"] = str(paging.page + 1)
        response["Link"] = f'<{request.build_absolute_uri(f"?{query.urlencode()}")}>; rel="next"'
    return found[: paging.per_page]
