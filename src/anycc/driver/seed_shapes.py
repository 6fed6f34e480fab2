"""The types of a builtin.py, as far as `interpret` can tell them apart. Only its syntax is read."""

from dataclasses import dataclass
from enum import Enum, auto

from anycc.dialect.parse.parser import parse_module
from anycc.dialect.parse.syntax import Assign, Binary, ClassDef, Expr, Integer, Keyword, Name, last_name


class Form(Enum):
    ENUM = auto()
    STRUCT = auto()
    UNION = auto()


@dataclass(eq=False, slots=True)
class Member:
    """A struct's field, an enum's member or a union's variant. `types` are the alternatives of a field's annotation."""

    name: str
    types: list[str]
    tag: int = 0
    has_default: bool = False


@dataclass(eq=False, slots=True)
class Shape:
    name: str
    form: Form
    members: list[Member]

    def find(self, name: str) -> Member | None:
        for member in self.members:
            if member.name == name:
                return member
        return None


def read_shapes(text: str) -> dict[str, Shape]:
    """By name. Each variant of a union is a struct of its own too. Raises `DialectError`."""
    shapes: dict[str, Shape] = {}
    for definition in parse_module(text, 0):
        if isinstance(definition, ClassDef):
            base = last_name(definition.bases[0].value) if definition.bases else ""
            is_enum = base in ("Enum", "IntEnum")
            shape = Shape(definition.name, Form.ENUM if is_enum else Form.STRUCT, [])
            _read_members(definition, shape)
            shapes[shape.name] = shape
            if base in shapes:
                union = shapes[base]
                union.form = Form.UNION
                union.members.append(Member(shape.name, [shape.name], len(union.members)))
    return shapes


def _read_members(definition: ClassDef, shape: Shape) -> None:
    tag = 0
    for statement in definition.body:
        if isinstance(statement, Assign) and isinstance(statement.targets[0], Name):
            name = last_name(statement.targets[0])
            value = statement.value
            if shape.form is Form.ENUM:
                tag = value.value if isinstance(value, Integer) else tag + 1
                shape.members.append(Member(name, [], tag))
            elif statement.annotation is not None:
                shape.members.append(Member(name, _alternatives(statement.annotation), 0, value is not None))


def _alternatives(annotation: Expr) -> list[str]:
    if isinstance(annotation, Binary):
        return sorted(_alternatives(annotation.left) + _alternatives(annotation.right))
    return [annotation.word if isinstance(annotation, Keyword) else last_name(annotation)]


def adopt_new_types(shapes: dict[str, Shape]) -> dict[str, Shape]:
    """What a compiler built against these shapes expects to read: beside a `Foo`, its `NewFoo` answers to "Foo"."""
    final_names = {name: name[3:] for name in replacements(shapes)}
    adopted: dict[str, Shape] = {}
    for name, shape in shapes.items():
        if "New" + name not in final_names:
            for member in shape.members:
                member.types = sorted([final_names.get(type_name, type_name) for type_name in member.types])
            shape.name = final_names.get(name, name)
            adopted[shape.name] = shape
    return adopted


def replacements(shapes: dict[str, Shape]) -> list[str]:
    """The names `NewFoo` that stand beside a `Foo`."""
    return [name for name in shapes if name.startswith("New") and name[3:] in shapes]


def reachable(shapes: dict[str, Shape], roots: list[str]) -> set[str]:
    """The types that a value of one of the roots can hold."""
    found: set[str] = set()
    waiting = list(roots)
    while waiting:
        name = waiting.pop()
        if name in shapes and name not in found:
            found.add(name)
            for member in shapes[name].members:
                waiting.extend(member.types)
    return found
