"""A class's fields, their layout, and its methods, including those that `@dataclass` writes."""

from typing import Final

from anycc.dialect.errors import DialectError
from anycc.dialect.model.entities import Class, Constant, Template
from anycc.dialect.model.initialisers import sure_fields
from anycc.dialect.model.loader import keyword_flag
from anycc.dialect.model.program import Program
from anycc.dialect.model.tree import Checked, Const, Scoped
from anycc.dialect.model.types import Field, Instance, Type, align_up
from anycc.dialect.parse import syntax
from anycc.dialect.parse.lexer import Lexer
from anycc.dialect.parse.parser import Parser
from anycc.dialect.parse.syntax import Assign, Expr, FunctionDef, last_name

TAG_SIZE: Final = 4
_INITIALISERS: Final = ["__init__", "__post_init__"]


def own_fields(program: Program, instance: Instance) -> dict[str, Field]:
    if not instance.has_fields:
        instance.has_fields = True
        for statement in instance.definition.declarations:
            _declare_field(program, instance, statement)
        for name in _INITIALISERS:
            method = instance.definition.methods.get(name)
            if method is not None and method.parameters:
                _declare_assigned(program, instance, method)
        if instance.fields and not instance.definition.module.is_runtime:
            _add_flags(program, instance)
    return instance.fields


def _add_flags(program: Program, instance: Instance) -> None:
    sure = sure_fields(instance.definition)
    for name, place in instance.fields.items():
        inherited = None if instance.base is None else find_field(program, instance.base, name)
        if inherited is not None:
            place.flag = inherited.flag
        elif name not in sure:
            place.flag = Field("", program.types.boolean)


def find_field(program: Program, instance: Instance, name: str) -> Field | None:
    found = own_fields(program, instance.plain).get(name)
    return find_field(program, instance.base, name) if found is None and instance.base is not None else found


def _declare_field(program: Program, instance: Instance, statement: Assign) -> None:
    definition = instance.definition
    name = last_name(statement.targets[0])
    assert statement.annotation is not None
    type = program.resolve_stored(statement.annotation, definition.module, instance.bindings)
    declared = Field(name, type, in_init=definition.is_dataclass, is_compared=definition.is_dataclass)
    default = statement.value
    if isinstance(default, syntax.Call) and last_name(default) == "field":
        declared.in_init = keyword_flag(default, "init", True)
        declared.is_compared = keyword_flag(default, "compare", True)
        arguments = default.arguments
        default = None
        for argument in arguments:
            if argument.keyword == "default":
                default = argument.value
            elif argument.keyword == "default_factory":
                default = syntax.Call(argument.value.position, argument.value, [])
    if default is not None:
        declared.default = Scoped(default.position, default, definition.module)
    instance.fields[name] = declared


def _declare_assigned(program: Program, instance: Instance, method: FunctionDef) -> None:
    """Add the fields that an initialiser assigns. Those whose types are plain to see need no checking of it."""
    receiver = method.parameters[0].name
    added: list[str] = []
    for assigned in method.assigned:
        for target in syntax.tuple_items(assigned):
            name = _attribute_of(receiver, target)
            if name and find_field(program, instance, name) is None and find_definer(instance, name + "=") is None:
                instance.fields[name] = Field(name, None)
                added.append(name)
    for statement in method.body:
        if not isinstance(statement, Assign):
            if not isinstance(statement, (syntax.Evaluate, syntax.Assert)):
                return  # It may hold a field's first assignment.
            continue
        name = _attribute_of(receiver, statement.targets[0])
        if name in added:
            added.remove(name)
            annotation = statement.annotation
            if annotation is not None and last_name(annotation) == "Final" and isinstance(annotation, syntax.Name):
                annotation = None
            if annotation is not None:
                type = program.resolve_stored(annotation, instance.definition.module, instance.bindings)
                instance.fields[name].type = type
            elif isinstance(statement.value, syntax.Integer):
                instance.fields[name].type = program.types.integer


def _attribute_of(receiver: str, target: Expr) -> str:
    if isinstance(target, syntax.Attribute) and isinstance(target.owner, syntax.Name):
        return target.name if target.owner.name == receiver else ""
    return ""


def field_type(program: Program, instance: Instance, place: Field, position: int) -> Type:
    owner = instance.plain
    while owner.base is not None and owner.fields.get(place.name) is not place:
        owner = owner.base
    for name in _INITIALISERS:
        template = find_method(program, owner, name) if place.type is None else None
        if template is not None and not program.signature(template).is_open:
            function = program.function(template, {})
            if not function.in_progress:
                program.check(function)
    if place.type is None:
        message = f"cannot infer the type of '{owner.name}.{place.name}' here; annotate it in '__init__'"
        raise DialectError(position, message)
    return place.type


def lay_out(program: Program, instance: Instance) -> None:
    """The runtime's fields stay in order. Any other takes the first gap that it fits."""
    if instance.is_laid_out:
        return
    definition = instance.definition
    occupied = [True] * (TAG_SIZE if definition.has_tag() else 0)
    base = instance.base
    if base is not None:
        lay_out(program, base)
        occupied = list(base.occupied)
    for place in own_fields(program, instance).values():
        type = field_type(program, instance, place, definition.definition.position)
        inherited = None if base is None else find_field(program, base, place.name)
        if inherited is not None:
            if inherited.type is None or inherited.type.size != type.size:
                raise DialectError(definition.definition.position, f"'{place.name}' must keep its base's type")
            place.offset = inherited.offset
            continue
        place.offset = _occupy(
            occupied, type, align_up(len(occupied), type.align) if definition.module.is_runtime else 0
        )
        if place.flag is not None:
            place.flag.offset = _occupy(occupied, program.types.boolean, 0)
    instance.occupied = occupied
    instance.is_laid_out = True


def _occupy(occupied: list[bool], type: Type, offset: int) -> int:
    """Take the first gap from `offset` on that the type fits."""
    while any(occupied[offset : offset + type.size]):
        offset += type.align
    occupied.extend([False] * (offset + type.size - len(occupied)))
    for index in range(offset, offset + type.size):
        occupied[index] = True
    return offset


def object_size(instance: Instance) -> int:
    return align_up(max(len(instance.occupied), 1), 8)


def all_fields(program: Program, instance: Instance) -> list[Field]:
    """In the order of a dataclass's parameters."""
    fields: dict[str, Field] = {}
    if instance.base is not None:
        fields = {place.name: place for place in all_fields(program, instance.base)}
    fields.update(own_fields(program, instance.plain))
    return list(fields.values())


def defines(definition: Class, name: str) -> bool:
    if name in definition.methods or (name in definition.constants and not definition.is_enum):
        return True
    if name in ("__init__", "__repr__"):
        return definition.is_dataclass
    if name == "__eq__" or name == "__hash__":
        # The root stands in with identity for the classes that do not compare by value.
        if definition.base is None and any(defines(other, name) for other in definition.descendants()[1:]):
            return True
        return definition.compares_fields and (name == "__eq__" or definition.is_frozen)
    return False


def find_definer(instance: Instance, name: str) -> Instance | None:
    if defines(instance.definition, name):
        return instance.plain
    return None if instance.base is None else find_definer(instance.base, name)


def find_constant(definition: Class, name: str) -> Constant | None:
    found = definition.constants.get(name)
    return find_constant(definition.base, name) if found is None and definition.base is not None else found


def find_method(program: Program, instance: Instance, name: str) -> Template | None:
    template = instance.methods.get(name)
    if template is not None:
        return template
    owner = find_definer(instance, name)
    if owner is None:
        return None
    if name not in owner.methods:
        definition = owner.definition.methods.get(name) or _write_method(program, owner, name)
        owner.methods[name] = Template(name, owner.definition.module, definition, owner)
    instance.methods[name] = owner.methods[name]
    return owner.methods[name]


def _parse_method(text: str, position: int) -> FunctionDef:
    tokens = Lexer(text, position).run()
    for token in tokens:
        token.position = position
    definition = Parser(tokens).definition()
    assert isinstance(definition, FunctionDef)
    return definition


def _write_method(program: Program, owner: Instance, name: str) -> FunctionDef:
    definition = owner.definition
    position = definition.definition.position
    if name in definition.constants:
        value = Checked(position, program.constant(definition.constants[name]))
        getter = _parse_method(f"@property\ndef {name}(self): pass", position)
        getter.body = [syntax.Simple(position, "return", value)]
        getter.result = value
        return getter
    fields = all_fields(program, owner)
    if name == "__init__":
        return _write_initialiser(program, owner, fields)
    compared = [place.name for place in fields if place.is_compared and definition.compares_fields]
    if name == "__eq__":
        tests = [f"isinstance(other, {definition.definition.name})", "self.__class__ == other.__class__"]
        tests.extend([f"self.{item} == other.{item}" for item in compared])
        same = " and ".join(tests) if definition.compares_fields else "False"
        return _parse_method(f"def __eq__(self, other: object) -> bool: return self is other or {same}", position)
    if name == "__hash__":
        members = "".join([f"self.{item}, " for item in compared])
        hashed = (
            f"__hash__(({members}))" if definition.compares_fields and definition.is_frozen else "__address__(self)"
        )
        return _parse_method(f"def __hash__(self) -> int: return {hashed}", position)
    shown = ", ".join([f"{place.name}={{self.{place.name}!r}}" for place in fields if place.in_init])
    return _parse_method(f"def __repr__(self) -> str: return f'{definition.name}({shown})'", position)


def _write_initialiser(program: Program, owner: Instance, fields: list[Field]) -> FunctionDef:
    position = owner.definition.definition.position
    call = "__self.__post_init__()" if find_definer(owner, "__post_init__") is not None else "pass"
    method = _parse_method(f"def __init__(__self) -> None: {call}", position)
    stores: list[syntax.Stmt] = []
    for place in fields:
        value = place.default
        if place.in_init:
            annotation = Checked(position, Const(field_type(program, owner, place, position), 0))
            method.parameters.append(syntax.Parameter(position, place.name, annotation, place.default))
            value = syntax.Name(position, place.name)
        if value is not None:
            target = syntax.Attribute(position, syntax.Name(position, "__self"), place.name)
            stores.append(Assign(position, [target], value, None))
    method.body = stores + method.body
    return method
