"""What all of a program's functions share: their instances, their symbols and the literals."""

from abc import abstractmethod
from typing import Final

from anycc.dialect.errors import DialectError
from anycc.dialect.model.annotations import Resolver
from anycc.dialect.model.entities import Module, Template
from anycc.dialect.model.tree import Function, Load, Local, Node, Static
from anycc.dialect.model.types import Instance, Kind, Type, key_of
from anycc.dialect.options import PythonOptions
from anycc.dialect.parse import syntax
from anycc.dialect.parse.syntax import FunctionDef, find_decorator
from anycc.ir import function as code
from anycc.ir import module as ir
from anycc.ir.types import Ty, value_type
from anycc.support.binary import put_integer

TEXT_HEADER_SIZE: Final = 12
_MAX_INSTANCES: Final = 5000
_MAX_SIGNATURE_NAME: Final = 4000
# The methods whose results the front end relies on.
_RESULTS: Final = {
    "__bool__": "bool",
    "__contains__": "bool",
    "__eq__": "bool",
    "__le__": "bool",
    "__lt__": "bool",
    "__hash__": "int",
    "__len__": "int",
    "__repr__": "str",
    "__str__": "str",
}


class Program(Resolver):
    def __init__(self, root: str, options: PythonOptions, output: ir.Module) -> None:
        super().__init__(root, options.lib_directory, output.model)
        self.options = options
        self.output = output
        self.functions: dict[ir.Symbol, Function] = {}
        self.tables: dict[str, Function] = {}
        self.literals: dict[str, ir.Symbol] = {}
        self.exception = output.add_local("exception")  # Holds the one that is on its way to a handler.
        self.exception.data = ir.Data(output.model.pointer_size, output.model.pointer_size)

    @abstractmethod
    def check(self, function: Function) -> Node:
        """The function's body, which is checked the first time."""

    @abstractmethod
    def lower(self, function: Function) -> code.Function:
        """Its IR, which is not stored."""

    @abstractmethod
    def finished_code(self, function: Function) -> code.Function:
        """A copy of its IR, once that has been stored."""

    @abstractmethod
    def evaluate(self, within: Function, value: Node, position: int) -> Node:
        """Compute now a value that was checked in `within`, and that uses none of its variables."""

    @abstractmethod
    def fold(self, load: Load) -> Node:
        """The value of a load from a constant that never changes, if it is known while compiling."""

    @abstractmethod
    def declare_extern(self, function: Function, decorator: syntax.Expr) -> None: ...

    @abstractmethod
    def source_location(self, position: int) -> Node:
        """A `builtin.SourceLocation`."""

    def signature(self, template: Template) -> Type:
        """Its own type variables are open; its class's are bound."""
        if template.signature is None:
            owner = template.owner
            template.signature = self.resolve_signature(
                template.definition, template.module, owner, {} if owner is None else owner.bindings
            )
        return template.signature

    def resolve_signature(
        self, definition: FunctionDef, module: Module, owner: Instance | None, bindings: dict[str, Type]
    ) -> Type:
        types: list[Type] = []
        for parameter in definition.parameters:
            if owner is not None and not types and find_decorator(definition, "staticmethod") is None:
                types.append(owner if find_decorator(definition, "classmethod") is None else self.types.none)
            elif parameter.annotation is None:
                raise DialectError(parameter.position, f"the parameter '{parameter.name}' needs a type annotation")
            else:
                types.append(self.resolve_stored(parameter.annotation, module, bindings))
        if definition.result is not None:
            types.append(self.resolve_stored(definition.result, module, bindings))
        elif definition.name == "__init__":
            types.append(self.types.none)
        else:
            raise DialectError(definition.position, f"'{definition.name}' needs a result type, such as '-> None'")
        if owner is not None and _RESULTS.get(definition.name, types[-1].name) != types[-1].name:
            raise DialectError(definition.position, f"'{definition.name}' must return '{_RESULTS[definition.name]}'")
        if find_decorator(definition, "extern") is not None:
            return self.types.compound(Kind.FUNCTION, types)
        return self.compound(Kind.FUNCTION, types)

    def function(self, template: Template, bindings: dict[str, Type]) -> Function:
        """`bindings` must close the template's signature."""
        signature = self.substitute(self.signature(template), bindings)
        key = f"{signature.serial} {key_of(list(bindings.values()))}" if bindings else ""
        function = template.functions.get(key)
        if function is not None:
            return function
        definition = template.definition
        if len(template.functions) == _MAX_INSTANCES or len(signature.name) > _MAX_SIGNATURE_NAME:
            raise DialectError(definition.position, f"'{template.name}' is used with ever more types; use a base class")
        owner = template.owner
        prefix = template.module.name.rpartition(".")[2] if owner is None else owner.definition.definition.name
        name = f"{prefix}_{template.name.strip('_=')}"
        function = self.add_function(name, template.module, definition.position, signature)
        template.functions[key] = function
        function.template = template
        if owner is not None:
            function.bindings.update(owner.bindings)
        function.bindings.update(bindings)
        for index, parameter in enumerate(definition.parameters):
            function.parameters[index].name = parameter.name
        decorator = find_decorator(definition, "extern")
        if decorator is not None:
            self.declare_extern(function, decorator)
        return function

    def runtime_function(self, qualified: str) -> Function:
        template = self.runtime(qualified)
        assert isinstance(template, Template)
        return self.function(template, {})

    def add_function(self, name: str, module: Module, position: int, signature: Type) -> Function:
        function = Function(self.output.add_local(name), module, position, signature.arguments[-1])
        function.parameters = [Local("", type, function) for type in signature.arguments[:-1]]
        function.symbol.position = position
        self.functions[function.symbol] = function
        self.describe(function)
        return function

    def describe(self, function: Function) -> None:
        """Give the symbol its signature. A result of several parts goes through a pointer, which comes first."""
        results = self.machine_types(function.result)
        parameters = [self.output.pointer] if len(results) > 1 else []
        if function.parent is not None:
            parameters.append(self.output.pointer)
        for parameter in function.parameters:
            parameters.extend(self.machine_types(parameter.type))
        function.symbol.signature = ir.Signature(results[0] if len(results) == 1 else Ty.VOID, parameters)
        if function.result.kind is Kind.NEVER:
            function.symbol.flags |= ir.COLD | ir.NO_INLINE

    def machine_types(self, type: Type) -> list[Ty]:
        return [value_type(part.scalar, self.output.model) for part in type.parts]

    def literal(self, text: str, is_bytes: bool = False) -> Static:
        symbol = self.literals.get(text)
        if symbol is None:
            width = 1 if all(ord(char) <= 0xFF for char in text) else 4
            big_endian = self.output.model.big_endian
            contents = bytearray(TEXT_HEADER_SIZE + width * len(text))
            put_integer(contents, 0, 4, len(text) if width == 1 else 0, big_endian)
            put_integer(contents, 4, 4, len(text), big_endian)
            for index, char in enumerate(text):
                put_integer(contents, TEXT_HEADER_SIZE + width * index, width, ord(char), big_endian)
            symbol = self.output.add_local("text")
            symbol.data = ir.Data(len(contents), 4, bytes(contents))
            self.literals[text] = symbol
        return Static(self.builtin_type("bytes" if is_bytes else "str", []), symbol, text)
