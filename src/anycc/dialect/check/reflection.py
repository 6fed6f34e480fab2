"""A program's types as shapes, and its values as data: both while compiling, and as code that does it later."""

from typing import Final

from anycc.dialect.check.calls import as_arguments, invoke
from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import check_as, coerce, is_builtin, is_some, payload
from anycc.dialect.check.enums import distinct_members
from anycc.dialect.check.iteration import make_list
from anycc.dialect.check.objects import construct, has_class, read_attribute
from anycc.dialect.errors import DialectError
from anycc.dialect.model import tree
from anycc.dialect.model.classes import all_fields, field_type
from anycc.dialect.model.entities import Class
from anycc.dialect.model.tree import Const, Node
from anycc.dialect.model.types import Field, Instance, Kind, Type
from anycc.dialect.parse import syntax
from anycc.ir.ops import Op
from anycc.lib.std.shapes import Datum, Member, Shape, ShapeKind

_DEEPEST_SHAPE: Final = 50


class Reflector:
    def __init__(self, cx: Context, position: int) -> None:
        self.cx = cx
        self.position = position
        self.depth = 0

    def kind_of(self, type: Type) -> ShapeKind:
        if type.kind is Kind.INT or type.kind is Kind.BOOL:
            return ShapeKind.INT if type.kind is Kind.INT else ShapeKind.BOOL
        if type.kind is Kind.OPTIONAL:
            return ShapeKind.OPTIONAL
        if is_builtin(type, "str"):
            return ShapeKind.STR
        if isinstance(type, Instance) and type.kind is Kind.ENUM and type.has_int_values:
            return ShapeKind.ENUM
        if isinstance(type, Instance) and (type.definition.subclasses or type.definition.is_dataclass):
            return ShapeKind.UNION if type.definition.subclasses else ShapeKind.STRUCT
        raise DialectError(self.position, f"'{type.name}' has no shape; use int, bool, str, enums and dataclasses")

    def variants(self, union: Type) -> list[Instance]:
        assert isinstance(union, Instance)
        return [self.cx.program.instance(subclass, [], self.position) for subclass in union.definition.subclasses]

    def fields(self, struct: Type) -> list[tuple[Field, Type]]:
        assert isinstance(struct, Instance)
        program = self.cx.program
        places = [place for place in all_fields(program, struct) if place.in_init]
        return [(place, program.types.widened(field_type(program, struct, place, self.position))) for place in places]

    def members(self, enum: Type) -> list[int]:
        assert isinstance(enum, Instance)
        return list(distinct_members(enum))

    def shape(self, type: Type) -> Shape:
        kind = self.kind_of(type)
        self.depth += 1
        if self.depth > _DEEPEST_SHAPE:
            raise DialectError(self.position, f"'{type.name}' holds itself, so it has no shape")
        members: list[Member] = []
        if kind is ShapeKind.OPTIONAL:
            members = [Member("", 0, self.shape(type.required()))]
        elif kind is ShapeKind.UNION:
            members = [
                Member(variant.name, tag, self.shape(variant)) for tag, variant in enumerate(self.variants(type))
            ]
        elif kind is ShapeKind.STRUCT:
            for place, inner in self.fields(type):
                default = None if place.default is None else self.read(check_as(self.cx, place.default, inner))
                members.append(Member(place.name, 0, self.shape(inner), default))
        elif isinstance(type, Instance) and kind is ShapeKind.ENUM:
            members = [Member(name, value) for value, name in distinct_members(type).items()]
        self.depth -= 1
        return Shape(kind, type.name, members)

    def read(self, value: Node) -> Datum:
        """Evaluate `value` now."""
        return self.read_known(self.cx.program.evaluate(self.cx.function, value, self.position), value.type)

    def read_known(self, value: Node, type: Type) -> Datum:
        kind = self.kind_of(type)
        if isinstance(value, Const):
            return Datum(self.members(type).index(value.value) if kind is ShapeKind.ENUM else value.value)
        if kind is ShapeKind.OPTIONAL:
            return Datum(
                items=[self.read_known(value.members[0] if isinstance(value, tree.Pack) else value, type.required())]
            )
        assert isinstance(value, tree.Static)
        if kind is ShapeKind.STR:
            return Datum(text=value.text or "")
        fold = self.cx.program.fold
        if kind is ShapeKind.STRUCT:
            loads = [(tree.Load(place.type or inner, value, place), inner) for place, inner in self.fields(type)]
            return Datum(items=[self.read_known(fold(load), inner) for load, inner in loads])
        tag = fold(tree.Load(self.cx.types.int32, value))
        for index, variant in enumerate(self.variants(type)):
            if isinstance(tag, Const) and variant.definition.tag <= tag.value <= variant.definition.last_tag:
                return Datum(index, items=[self.read_known(value, variant)])
        raise DialectError(self.position, f"a value of '{type.name}' must be one of its variants")

    def build(self, datum: Datum, type: Type) -> Node:
        """Code that makes the value."""
        cx = self.cx
        match self.kind_of(type):
            case ShapeKind.STR:
                return cx.program.literal(datum.text)
            case ShapeKind.ENUM:
                return Const(type, self.members(type)[datum.number])
            case ShapeKind.OPTIONAL if datum.items:
                return coerce(cx, self.build(datum.items[0], type.required()), type, self.position)
            case ShapeKind.UNION:
                return cx.retype(self.build(datum.items[0], self.variants(type)[datum.number]), type)
            case ShapeKind.STRUCT:
                return self.make(
                    type, [self.build(datum.items[at], pair[1]) for at, pair in enumerate(self.fields(type))]
                )
        return Const(type, datum.number)

    def make(self, type: Type, values: list[Node]) -> Node:
        assert isinstance(type, Instance)
        return construct(self.cx, type, as_arguments(values, self.position), self.position)

    # The rest writes the code of `lib.std.reflection`'s functions.

    def shapes_type(self, name: str) -> Instance:
        definition = self.cx.program.runtime("shapes." + name)
        assert isinstance(definition, Class)
        return self.cx.program.instance(definition, [], self.position)

    def make_datum(self, number: Node, text: Node | None, items: list[Node]) -> Node:
        type = self.shapes_type("Datum")
        return self.make(
            type, [number, text or self.cx.program.literal(""), make_list(self.cx, items, type, self.position)]
        )

    def spell_datum(self, datum: Datum) -> Node:
        items = [self.spell_datum(item) for item in datum.items]
        return self.make_datum(self.cx.integer(datum.number), self.cx.program.literal(datum.text), items)

    def spell_shape(self, shape: Shape) -> Node:
        cx = self.cx
        members: list[Node] = []
        for member in shape.members:
            inner = cx.nothing() if member.shape is None else self.spell_shape(member.shape)
            default = cx.nothing() if member.default is None else self.spell_datum(member.default)
            values = [cx.program.literal(member.name), cx.integer(member.value), inner, default]
            members.append(self.make(self.shapes_type("Member"), values))
        kinds = self.shapes_type("ShapeKind")
        listed = make_list(cx, members, self.shapes_type("Member"), self.position)
        return self.make(
            self.shapes_type("Shape"),
            [Const(kinds, kinds.members[shape.kind.name]), cx.program.literal(shape.name), listed],
        )

    def to_datum(self, value: Node) -> Node:
        cx = self.cx
        type = value.type
        zero = cx.integer(0)
        steps: list[Node] = []
        value = cx.hold(value, steps)
        result = cx.trap("the value has no shape", self.position)
        match self.kind_of(type):
            case ShapeKind.STR:
                result = self.make_datum(zero, value, [])
            case ShapeKind.ENUM:
                for index, member in enumerate(self.members(type)):
                    result = cx.choose(cx.binary(Op.EQ, value, Const(type, member)), cx.integer(index), result)
                result = self.make_datum(result, None, [])
            case ShapeKind.OPTIONAL:
                present = self.make_datum(zero, None, [self.to_datum(payload(cx, value))])
                result = cx.choose(is_some(cx, value), present, self.make_datum(zero, None, []))
            case ShapeKind.UNION:
                for index, variant in enumerate(self.variants(type)):
                    tagged = self.make_datum(cx.integer(index), None, [self.to_datum(cx.retype(value, variant))])
                    result = cx.choose(has_class(cx, value, variant.definition), tagged, result)
            case ShapeKind.STRUCT:
                names = [place.name for place, _ in self.fields(type)]
                items = [self.to_datum(read_attribute(cx, value, name, self.position)) for name in names]
                result = self.make_datum(zero, None, items)
            case _:
                result = self.make_datum(value, None, [])
        return cx.sequence(steps, result)

    def item(self, datum: Node, index: int, type: Type) -> Node:
        items = read_attribute(self.cx, datum, "items", self.position)
        return self.from_datum(invoke(self.cx, items, "__getitem__", [self.cx.integer(index)], self.position), type)

    def from_datum(self, datum: Node, type: Type) -> Node:
        cx = self.cx
        position = self.position
        steps: list[Node] = []
        datum = cx.hold(datum, steps)
        number = cx.hold(read_attribute(cx, datum, "number", position), steps)
        choices: list[Node] = []
        result = cx.trap("the datum does not fit the type", position)
        match self.kind_of(type):
            case ShapeKind.INT:
                result = number
            case ShapeKind.BOOL:
                result = cx.binary(Op.NE, number, cx.integer(0))
            case ShapeKind.STR:
                result = read_attribute(cx, datum, "text", position)
            case ShapeKind.OPTIONAL:
                has_item = cx.test(syntax.Attribute(position, tree.Checked(position, datum), "items")).node
                result = cx.choose(
                    has_item, coerce(cx, self.item(datum, 0, type.required()), type, position), Const(type, 0)
                )
            case ShapeKind.STRUCT:
                result = self.make(type, [self.item(datum, at, pair[1]) for at, pair in enumerate(self.fields(type))])
            case ShapeKind.ENUM:
                choices = [Const(type, member) for member in self.members(type)]
            case ShapeKind.UNION:
                choices = [cx.retype(self.item(datum, 0, variant), type) for variant in self.variants(type)]
        for index, choice in enumerate(choices):
            result = cx.choose(cx.binary(Op.EQ, number, cx.integer(index)), choice, result)
        return cx.sequence(steps, result)
