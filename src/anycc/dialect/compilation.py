"""One program's compilation. Functions are checked and lowered as the code already written comes to need them."""

from __future__ import annotations

from typing import Final

from anycc.dialect import lowering
from anycc.dialect.check.context import Context
from anycc.dialect.check.conversions import check_as, is_builtin
from anycc.dialect.check.reflection import Reflector
from anycc.dialect.check.statements import Checker
from anycc.dialect.comptime.constants import Evaluator
from anycc.dialect.errors import DialectError
from anycc.dialect.interpret import (
    EXTERN_OPTIONS,
    SOURCE_LOCATION,
    TRIPLE,
    BuiltinType,
    ShapeError,
    interpret_extern_options,
    uninterpret_source_location,
    uninterpret_triple,
)
from anycc.dialect.model.annotations import MEMORY
from anycc.dialect.model.classes import lay_out
from anycc.dialect.model.entities import Class, Constant, Module
from anycc.dialect.model.loader import LIBRARY
from anycc.dialect.model.program import Program
from anycc.dialect.model.tree import Const, Function, Load, Node, Static
from anycc.dialect.model.types import Instance, Kind, Type
from anycc.dialect.options import PythonOptions
from anycc.dialect.parse import syntax
from anycc.dialect.parse.expression_parser import ExpressionParser
from anycc.dialect.parse.lexer import Lexer
from anycc.dialect.parse.syntax import Expr
from anycc.dialect.sharing import keep_distinct, used_by
from anycc.ir import function as code
from anycc.ir import module as ir
from anycc.ir.packing import unpack
from anycc.ir.position import position_column, position_file, position_line
from anycc.ir.types import Scalar
from anycc.lib.builtin import CallingConvention, OtherName, SourceLocation
from anycc.lib.std.regions import region
from anycc.lib.std.shapes import Shape

BUILTIN: Final = LIBRARY + "builtin"
_MOST_NOTES: Final = 8
_DEEPEST_CONSTANT: Final = 500


class Compilation(Program):
    def __init__(self, root: str, options: PythonOptions, output: ir.Module, sink: code.FunctionSink) -> None:
        super().__init__(root, options, output)
        self.sink = sink
        self.evaluator: Evaluator = Evaluator(self)
        self.constant_depth = 0
        self.shapes: dict[str, Shape] = {}
        self.overrides: dict[str, str] = {
            MEMORY + ".COMPILED": "True",
            MEMORY + ".CHECKED": str(options.checked),
            MEMORY + ".POINTER_SIZE": str(output.model.pointer_size),
        }
        self.overrides.update(options.constants)

    # Functions

    def check(self, function: Function) -> Node:
        if function.body is None:
            if function.in_progress:
                raise DialectError(function.position, "this function needs a constant that is made by calling it")
            function.in_progress = True
            try:
                if function.make_body is not None:
                    function.body = function.make_body(function)
                else:
                    assert function.template is not None
                    function.body = Checker(self, function, None).function_body(function.template.definition.body)
            except DialectError as error:
                error.position = error.position or function.position
                error.callers = error.callers or _generic_callers(function)
                raise
            function.in_progress = False
        return function.body

    def prepare(self, function: Function) -> ir.Symbol:
        """Do all that outlives the function's IR. Returns the allocator."""
        self.check(function)
        for instance in function.layouts:
            lay_out(self, instance)
        return self.runtime_function("heap.allocate").symbol

    def lower(self, function: Function) -> code.Function:
        allocate = self.prepare(function)
        return lowering.lower(self, function, self.check(function), allocate)

    def define(self, function: Function) -> None:
        if function.symbol.body is None:
            allocate = self.prepare(function)
            if function.symbol.body is None:  # Checking it may have run it.
                with region():
                    self.sink.accept(lowering.lower(self, function, self.check(function), allocate))

    def finished_code(self, function: Function) -> code.Function:
        self.define(function)
        return unpack(self.output, function.symbol)

    def define_reachable(self, entry: ir.Symbol) -> None:
        reached = [entry]
        seen = {entry}
        for symbol in reached:
            if symbol in self.functions and symbol.foreign is None:
                self.define(self.functions[symbol])
            elif symbol in self.evaluator.pending:
                self.evaluator.cell(symbol)
            for other in used_by(symbol):
                if other not in seen:
                    seen.add(other)
                    reached.append(other)
        keep_distinct(self.output, reached)

    # Constants

    def initialiser(self, module: Module, position: int) -> Context:
        signature = self.types.compound(Kind.FUNCTION, [self.types.word, self.types.none])
        return Checker(self, self.add_function("initialise", module, position, signature), None)

    def constant(self, constant: Constant) -> Node:
        if constant.node is None:
            position = constant.statement.position
            if constant.in_progress:
                raise DialectError(position, f"the value of '{constant.name}' depends on itself")
            if self.constant_depth == _DEEPEST_CONSTANT:
                raise DialectError(position, f"constants depend on one another more than {_DEEPEST_CONSTANT} deep")
            self.constant_depth += 1
            constant.in_progress = True
            cx = self.initialiser(constant.module, position)
            value = self.initial_value(cx, constant)
            if not isinstance(value, (Const, Static)) and not self.evaluator.is_constant(value):
                load = self.evaluator.add(constant.name, cx.function, value)
                is_simple = value.type.kind in (Kind.NONE, Kind.BOOL, Kind.INT, Kind.FLOAT, Kind.ENUM) or is_builtin(
                    value.type, "str"
                )
                value = self.fold(load) if is_simple else load
            constant.node = value
            constant.in_progress = False
            self.constant_depth -= 1
        return constant.node

    def initial_value(self, cx: Context, constant: Constant) -> Node:
        annotation = constant.statement.annotation
        position = constant.statement.position
        qualified = f"{constant.module.name}.{constant.name}"
        if qualified == BUILTIN + ".target":
            type, shape = self.builtin_shape(TRIPLE)
            try:
                return Reflector(cx, position).build(uninterpret_triple(self.options.triple, shape), type)
            except ShapeError as error:
                raise DialectError(type.definition.definition.position, error.message) from None
        if annotation is None or (isinstance(annotation, syntax.Name) and annotation.name in ("Final", "ClassVar")):
            value = cx.check(constant.value)
        else:
            value = check_as(cx, constant.value, cx.resolve(annotation))
        text = self.overrides.get(qualified)
        if text is None:
            return value
        if is_builtin(value.type, "str"):
            return self.literal(text)
        if isinstance(value.type, Instance) and text in value.type.members:
            return Const(value.type, value.type.members[text])
        return check_as(cx, ExpressionParser(Lexer(text, position).run()).expression(), value.type)

    def evaluate(self, within: Function, value: Node, position: int) -> Node:
        if isinstance(value, (Const, Static)):
            return value
        initialiser = self.initialiser(within.module, position).function
        initialiser.layouts = within.layouts
        return self.fold(self.evaluator.add("value", initialiser, value))

    def fold(self, load: Load) -> Node:
        return self.evaluator.fold(load)

    def decide(self, test: Expr, module: Module) -> bool:
        cx = self.initialiser(module, test.position)
        answer = self.evaluate(cx.function, cx.test(test).node, test.position)
        return isinstance(answer, Const) and answer.value != 0

    # The traffic with builtin.py

    def builtin_shape(self, builtin: BuiltinType) -> tuple[Instance, Shape]:
        module = self.load(BUILTIN, 0)
        definition = self.member(module, builtin.name, 0)
        if not isinstance(definition, Class):
            raise DialectError(0, f"'{builtin.name}' in builtin.py must be a class")
        position = definition.definition.position
        type = self.instance(definition, [], position)
        if builtin.name not in self.shapes:
            self.shapes[builtin.name] = Reflector(self.initialiser(module, position), position).shape(type)
        return type, self.shapes[builtin.name]

    def source_location(self, position: int) -> Node:
        type, shape = self.builtin_shape(SOURCE_LOCATION)
        location = SourceLocation(
            self.files[position_file(position)].name, position_line(position), position_column(position)
        )
        cx = self.initialiser(type.definition.module, position)
        try:
            datum = uninterpret_source_location(location, shape)
        except ShapeError as error:
            raise DialectError(type.definition.definition.position, error.message) from None
        return self.evaluate(cx.function, Reflector(cx, position).build(datum, type), position)

    def declare_extern(self, function: Function, decorator: Expr) -> None:
        assert function.template is not None
        position = decorator.position
        type, shape = self.builtin_shape(EXTERN_OPTIONS)
        cx = self.initialiser(function.module, position)
        reflector = Reflector(cx, position)
        if isinstance(decorator, syntax.Call) and len(decorator.arguments) == 1:
            value = check_as(cx, decorator.arguments[0].value, type)
        else:
            value = reflector.make(type, [])
        try:
            options = interpret_extern_options(reflector.read(value), shape)
        except ShapeError as error:
            raise DialectError(type.definition.definition.position, error.message) from None
        is_cli = options.calling_convention is CallingConvention.CLI
        name = options.binding.name if isinstance(options.binding, OtherName) else function.template.name
        symbol = function.symbol if is_cli else self.output.global_symbol(name)
        parameters = [_foreign_scalar(local.type, position) for local in function.parameters]
        kind = ir.ImportKind.CLI if is_cli else ir.ImportKind.HOST
        symbol.foreign = ir.Import(kind, name, _foreign_scalar(function.result, position), parameters)
        symbol.signature = function.symbol.signature
        symbol.position = function.position
        symbol.flags |= ir.NO_EFFECTS if options.pure else 0
        function.symbol = symbol


def _generic_callers(function: Function) -> list[int]:
    calls: list[int] = []
    while function.first_caller is not None and function.bindings and len(calls) < _MOST_NOTES:
        calls.append(function.first_call)
        function = function.first_caller
    return calls


def _foreign_scalar(type: Type, position: int) -> Scalar:
    if len(type.parts) > 1 or (type.is_reference() and not is_builtin(type.required(), "Pointer")):
        raise DialectError(position, f"an extern cannot take or give '{type.name}'; use numbers and Pointer")
    return Scalar.BOOL if type.kind is Kind.BOOL else type.parts[0].scalar if type.parts else Scalar.VOID
