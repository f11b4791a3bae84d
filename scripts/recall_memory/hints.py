"""What Recall needs of `typing`, without its import, which would be a tenth of a Stop.

Type checkers see the real names. At run time only `NamedTuple` has work to do.
"""

from collections import namedtuple

__all__ = ["IO", "Any", "NamedTuple", "NoReturn", "Protocol", "TextIO", "TypeVar"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any, NamedTuple, NoReturn, Protocol, TextIO, TypeVar
else:
    IO = Any = NoReturn = Protocol = TextIO = object
    TypeVar = str

    class _AsNamedTuple(type):
        def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> type:
            declared = super().__new__(cls, name, bases, body)
            if not bases:
                return declared
            fields = declared.__annotations__
            defaults = [body[field] for field in fields if field in body]
            made = namedtuple(name, fields, defaults=defaults, module=declared.__module__)
            for member in body.keys() - fields:
                setattr(made, member, body[member])
            return made

    class NamedTuple(metaclass=_AsNamedTuple):
        pass
