"""JSON that rounds no number and drops no key, so that what is reviewed is what runs."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Self


class Number(Decimal):
    """A fraction that is written again as it was read."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        number.spelling = spelling
        return number


def loads(text: str | bytes) -> Any:
    """Raises `ValueError` for anything but JSON with each key once."""
    try:
        return json.loads(
            text, parse_float=Number, parse_constant=_no_constant, object_pairs_hook=_object
        )
    except (RecursionError, ArithmeticError) as error:
        raise ValueError("the JSON is nested too deeply, or a number is out of range") from error


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"the key {key!r} appears twice in one object")
        fields[key] = value
    return fields


def dumps(value: object, *, sort_keys: bool = False) -> str:
    """As `json.dumps`, which cannot write a `Decimal` as a number."""
    match value:
        case Number():
            return value.spelling
        case Decimal() if value.is_finite():
            return str(value)
        case Mapping():
            keys = sorted(value, key=str) if sort_keys else value
            fields = (f"{dumps(str(k))}:{dumps(value[k], sort_keys=sort_keys)}" for k in keys)
            return "{" + ",".join(fields) + "}"
        case list() | tuple():
            return "[" + ",".join(dumps(item, sort_keys=sort_keys) for item in value) + "]"
        case _:
            return json.dumps(value, allow_nan=False, ensure_ascii=False)


def with_floats(value: Any) -> Any:
    """Each fraction as a `float` if that prints as the same number, else as a `Decimal`."""
    match value:
        case Decimal():
            return float(value) if Decimal(repr(float(value))) == value else Decimal(value)
        case dict():
            return {key: with_floats(item) for key, item in value.items()}
        case list():
            return [with_floats(item) for item in value]
        case _:
            return value
