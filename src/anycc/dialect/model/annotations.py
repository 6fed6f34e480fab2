"""From annotations to types."""

from abc import abstractmethod
from typing import Final

from anycc.dialect.errors import DialectError
from anycc.dialect.model.entities import Builtin, Class, Constant, Module
from anycc.dialect.model.loader import RUNTIME, Loader, is_final
from anycc.dialect.model.tree import Checked, Const, Node
from anycc.dialect.model.types import Instance, Kind, Type, Types, key_of
from anycc.dialect.parse import syntax
from anycc.dialect.parse.expression_parser import ExpressionParser
from anycc.dialect.parse.lexer import Lexer
from anycc.dialect.parse.syntax import Expr, last_name, tuple_items
from anycc.ir.types import Scalar
from anycc.support.suggestions import did_you_mean
from anycc.target.data_model import DataModel

MEMORY: Final = RUNTIME + "memory"
_MAX_TYPE_NAME: Final = 2000
_ADVICE: Final = {
    "Any": "use a base class or a type variable",
    "Iterable": "use list",
    "Iterator": "use list",
    "Sequence": "use list",
    "Mapping": "use dict",
    "Union": "use a base class with a subclass for each variant",
    "type": "pass a function that makes the object",
}


class Resolver(Loader):
    def __init__(self, root: str, lib_directory: str, model: DataModel) -> None:
        super().__init__(root, lib_directory)
        self.types = Types(model)

    @abstractmethod
    def constant(self, constant: Constant) -> Node:
        """What a use of the constant stands for. A number, a bool or an enum's member is a `Const`."""

    def resolve(self, expr: Expr, module: Module, bindings: dict[str, Type]) -> Type:
        return self.types.widened(self.resolve_stored(expr, module, bindings))

    def resolve_stored(self, expr: Expr, module: Module, bindings: dict[str, Type]) -> Type:
        """Here a machine type is not yet `int`. A type variable with no binding is left open."""
        match expr:
            case Checked():
                return expr.node.type
            case syntax.Unsupported():
                raise DialectError(expr.position, expr.message)
            case syntax.Keyword(word="None"):
                return self.types.none
            case syntax.Text():
                if not expr.value.isascii():
                    raise DialectError(expr.position, "a quoted type must be ASCII")
                quoted = ExpressionParser(Lexer(f"({expr.value})", expr.position).run()).expression()
                return self.resolve_stored(quoted, module, bindings)
            case syntax.Binary(operator="|"):
                left = self.resolve(expr.left, module, bindings)
                return self.union(left, self.resolve(expr.right, module, bindings), expr.position)
            case syntax.Subscript():
                return self.resolve_generic(expr, module, bindings)
        entity = self.find(expr, module)
        if isinstance(entity, Class):
            return self.instance(entity, [], expr.position)
        if isinstance(entity, Constant) and not is_final(entity.statement):
            return self.resolve_alias(entity, bindings)
        if isinstance(entity, Builtin):
            if entity.name in ("int", "bool", "float", "NoReturn"):
                return self.types.known[entity.name]
            if entity.name == "object":
                name = f"object at {expr.position}"
                return bindings.get(name) or self.types.variable(name)
            raise _unknown(entity.name, module, expr.position)
        raise DialectError(expr.position, "this is not a type")

    def resolve_alias(self, alias: Constant, bindings: dict[str, Type]) -> Type:
        if last_name(alias.value) == "TypeVar":
            return bindings.get(alias.name) or self.types.variable(alias.name)
        if alias.module.name == MEMORY and alias.name in self.types.known:
            return self.types.known[alias.name]
        if alias.in_progress:
            raise DialectError(alias.value.position, f"'{alias.name}' is defined by itself; use a class")
        alias.in_progress = True
        type = self.resolve_stored(alias.value, alias.module, bindings)
        alias.in_progress = False
        return type

    def union(self, left: Type, right: Type, position: int) -> Type:
        if left.kind is Kind.NONE or right.kind is Kind.NONE:
            return self.types.optional(right if left.kind is Kind.NONE else left)
        if left.kind is Kind.OPTIONAL or right.kind is Kind.OPTIONAL:
            return self.types.optional(self.union(left.required(), right.required(), position))
        union = self.types.one_of([left, right]) if isinstance(left, Instance) and isinstance(right, Instance) else None
        if union is None:
            raise DialectError(position, f"'{left.name} | {right.name}' is not in the dialect; {_ADVICE['Union']}")
        return union

    def resolve_generic(self, expr: syntax.Subscript, module: Module, bindings: dict[str, Type]) -> Type:
        entity = self.find(expr.owner, module)
        items = tuple_items(expr.index)
        name = entity.name if isinstance(entity, Builtin) else ""
        if name in ("Final", "ClassVar"):
            return self.resolve_stored(expr.index, module, bindings)
        if name == "Callable":
            parameters = items[0]
            if not isinstance(parameters, syntax.Display) or len(items) != 2:
                raise DialectError(expr.position, "write 'Callable[[parameter, ...], result]'")
            items = parameters.items + [items[1]]
        elif name and name not in ("tuple", "Optional"):
            raise _unknown(name, module, expr.owner.position)
        elif any(isinstance(item, syntax.Keyword) and item.word == "..." for item in items):
            raise DialectError(expr.position, "a tuple has a fixed length; use a list")
        arguments = [self.resolve_stored(item, module, bindings) for item in items]
        if isinstance(entity, Class):
            return self.instance(entity, arguments, expr.position)
        if not name or (name == "Optional" and len(arguments) != 1):
            raise DialectError(expr.position, "this is not a generic type")
        kind = Kind.FUNCTION if name == "Callable" else Kind.TUPLE if name == "tuple" else Kind.OPTIONAL
        return self.compound(kind, arguments)

    def compound(self, kind: Kind, arguments: list[Type]) -> Type:
        if kind is Kind.OPTIONAL:
            return self.types.optional(arguments[0])
        return self.types.compound(kind, [self.types.widened(argument) for argument in arguments])

    def substitute(self, type: Type, bindings: dict[str, Type]) -> Type:
        if not type.is_open:
            return type
        if type.kind is Kind.VARIABLE:
            return bindings.get(type.name, type)
        arguments = [self.substitute(argument, bindings) for argument in type.arguments]
        if isinstance(type, Instance):
            return self.instance(type.definition, arguments, type.definition.definition.position)
        return self.compound(type.kind, arguments)

    def instance(self, definition: Class, arguments: list[Type], position: int) -> Instance:
        if definition.module.name != MEMORY:
            arguments = [self.types.widened(argument) for argument in arguments]
        key = f"class {definition.serial}: {key_of(arguments)}"
        known = self.types.known.get(key)
        if isinstance(known, Instance):
            return known
        if len(arguments) != len(definition.variables):
            raise DialectError(position, f"'{definition.name}' takes {len(definition.variables)} type arguments")
        instance = Instance(definition, arguments)
        if len(instance.name) > _MAX_TYPE_NAME:
            raise DialectError(position, "this type grows without end; a generic may not nest its own arguments")
        self.types.hold_as(instance, Scalar.I32 if definition.is_enum else Scalar.POINTER)
        self.types.remember(key, instance)
        if definition.base_expr is not None:
            base = self.resolve(definition.base_expr, definition.module, instance.bindings)
            instance.base = base if isinstance(base, Instance) else None
        if definition.is_enum:
            self.number_members(instance)
        return instance

    def builtin_type(self, name: str, arguments: list[Type]) -> Instance:
        """Such as `list`."""
        definition = self.lookup(name, self.modules[MEMORY], 0)
        assert isinstance(definition, Class)
        return self.instance(definition, arguments, 0)

    def number_members(self, enum: Instance) -> None:
        previous = 0
        for member in enum.definition.constants.values():
            position = member.value.position
            if last_name(member.value) == "auto":
                member.node = Const(self.types.integer, previous + 1)
            elif isinstance(member.value, syntax.Name) and member.value.name in enum.members:
                member.node = enum.definition.constants[member.value.name].node
            value = self.constant(member)
            if isinstance(value, Const) and value.type.kind is Kind.INT and -0x80000000 <= value.value <= 0x7FFFFFFF:
                previous = value.value
            elif enum.is_integer():
                raise DialectError(position, "an IntEnum's member must be an int of 32 bits; use a Final constant")
            else:
                enum.has_int_values = False
            enum.members[member.name] = previous
        if not enum.members:
            raise DialectError(enum.definition.definition.position, "an enum needs at least one member")
        if not enum.has_int_values:
            enum.members = {name: index for index, name in enumerate(enum.members)}
        if all(0 <= value <= 0xFF for value in enum.members.values()):
            self.types.hold_as(enum, Scalar.U8)


def _unknown(name: str, module: Module, position: int) -> DialectError:
    if name in _ADVICE:
        return DialectError(position, f"'{name}' is not in the dialect; {_ADVICE[name]}")
    return DialectError(position, f"'{name}' is not a type of the dialect{did_you_mean(name, list(module.names))}")
