"""One definition that both builds a reply and describes it in the API's schema."""

from typing import Any, ClassVar

OPTIONAL: Any = object()
"""As a key's default, it says that the key is present only when it is given."""


class Record(dict[str, Any]):
    """A dict whose keys a subclass lists as annotations.

    `BotRecord(bot, name="Ada")` takes `name` as given, and every other key from the attribute of `bot` with
    that name. Nothing is validated, so it is quick. The tests hold real replies to the annotations.
    """

    _types: ClassVar[dict[str, Any]] = {}
    _required: ClassVar[list[str]] = []

    def __init_subclass__(cls) -> None:
        cls._types = cls._types | cls.__annotations__
        cls._required = [key for key in cls._types if getattr(cls, key, None) is not OPTIONAL]

    def __init__(self, source: object = None, /, **given: Any) -> None:
        for key in self._required:
            self[key] = given.pop(key) if key in given else getattr(source, key)
        self.update(given)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: type, handler: Any) -> Any:
        # Imported here, so that workers and commands start without pydantic.
        from pydantic_core.core_schema import typed_dict_field, typed_dict_schema

        fields = {
            key: typed_dict_field(handler.generate_schema(kind), required=key in cls._required)
            for key, kind in cls._types.items()
        }
        return typed_dict_schema(fields, cls=cls, ref=cls.__name__)
