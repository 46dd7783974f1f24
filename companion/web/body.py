"""Reading a request's fields, with a clear refusal for any of the wrong kind."""

import math
from collections.abc import Mapping
from typing import Any

from flask import request

from companion.errors import InputError

LARGEST_NUMBER = 1e12
"""Room for any clock in seconds, and far from where floats lose their milliseconds."""

MAX_DEVICE_ID_LENGTH = 64


class Body:
    """A field that is null counts as left out."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self._fields = fields

    @classmethod
    def json(cls) -> "Body":
        if not request.get_data():
            return cls({})
        if not request.is_json:
            raise InputError("Send JSON, with the content type application/json.")
        return cls(request.get_json())

    def has(self, name: str) -> bool:
        return self._fields.get(name) is not None

    def text(self, name: str, default: str | None = None) -> str:
        value = self._fields[name] if self.has(name) else default
        if not isinstance(value, str):
            raise InputError(f'"{name}" must be text.')
        return value

    def texts(self, name: str) -> list[str]:
        value = self._fields.get(name)
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise InputError(f'"{name}" must be a list of texts.')
        return value

    def flag(self, name: str, default: bool | None = None) -> bool:
        value = self._fields[name] if self.has(name) else default
        if not isinstance(value, bool):
            raise InputError(f'"{name}" must be true or false.')
        return value

    def number(self, name: str) -> float:
        value = self._fields.get(name)
        match value:
            case int() | float() if not isinstance(value, bool) and abs(value) <= LARGEST_NUMBER:
                return float(value)
        raise InputError(f'"{name}" must be a number.')

    def whole(self, name: str) -> int:
        if not self.number(name).is_integer():
            raise InputError(f'"{name}" must be a whole number.')
        return int(self.number(name))

    def device(self) -> str:
        return self.text("device", "")[:MAX_DEVICE_ID_LENGTH]


def query() -> Body:
    """The query's fields, for a request whose body is sound or a picture."""
    return Body({name: _typed(name, text) for name, text in request.args.items()})


def _typed(name: str, text: str) -> str | float:
    try:
        return text if name == "device" else float(text)
    except ValueError:
        return math.nan
