"""The API's root: who may write, how errors read, and the routers of all apps."""

from typing import Any, get_type_hints

import orjson
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.operation import Operation
from ninja.parser import Parser
from ninja.renderers import BaseRenderer
from ninja.security import HttpBearer
from ninja.utils import check_csrf
from pydantic import TypeAdapter

from arena.base.errors import NotSignedIn
from arena.base.layout import modules_named
from arena.base.records import Record
from arena.base.web.refusals import refuse
from arena.core.accounts.middleware import READS
from games.errors import Refusal


class Json(Parser, BaseRenderer):
    """orjson is fast, and refuses deep nesting and broken Unicode."""

    media_type = "application/json"

    def parse_body(self, request: HttpRequest) -> Any:
        return orjson.loads(request.body)

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return orjson.dumps(data, option=orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY)


class WritesNeedToken(HttpBearer):
    """Reads are open. A write needs a token, or must come from one of the site's own pages."""

    def __call__(self, request: HttpRequest) -> bool:
        return self.authenticate(request, "")

    def authenticate(self, request: HttpRequest, token: str) -> bool:
        # The middleware has read any token, and exempted its holder from the CSRF check.
        if request.method not in READS and check_csrf(request):
            raise NotSignedIn("Writes take `Authorization: Bearer TOKEN`. `arena token` prints one.")
        return True


class Problem(Record):
    """The request was refused, and `detail` says why."""

    detail: str


class Api(NinjaAPI):
    """Describes each reply by its view's return annotation. Ninja's `response=` would also validate every reply,
    which is too slow for a tournament of thousands of matches."""

    reply_types: dict[str, Any] = {}

    def get_openapi_operation_id(self, operation: Operation) -> str:
        self.reply_types[operation.view_func.__name__] = get_type_hints(operation.view_func)["return"]
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> Any:
        schema = super().get_openapi_schema(**options)
        replies = [
            (route["responses"].setdefault(status, {"description": "Refused"}), kind)
            for methods in schema["paths"].values()
            for route in methods.values()
            for status, kind in ((200, self.reply_types[route["operationId"]]), ("default", Problem))
            if kind not in (HttpResponse, type(None))
        ]
        described, shared = TypeAdapter.json_schemas(
            [(kind, "serialization", TypeAdapter(kind)) for kind in {kind for _, kind in replies}],
            ref_template="#/components/schemas/{model}",
        )
        for reply, kind in replies:
            reply["content"] = {Json.media_type: {"schema": described[kind, "serialization"]}}
        schema["components"]["schemas"] |= shared["$defs"]
        return schema


api = Api(
    title="Arena", version="1", auth=WritesNeedToken(), parser=Json(), renderer=Json(), urls_namespace="api"
)


@api.exception_handler(Refusal)
def _refusal(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return refuse(request, refusal)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    causes = [f"{'.'.join(map(str, e['loc'][2:] or e['loc'][-1:]))}: {e['msg']}" for e in error.errors[:5]]
    return refuse(request, Refusal("; ".join(causes)))


@api.exception_handler(HttpError)
def _unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    cause = f": {error.__cause__}" if error.__cause__ else ""
    return api.create_response(request, {"detail": f"{error}{cause}"}, status=error.status_code)


for _module in modules_named("api"):
    api.add_router("", _module.router)
