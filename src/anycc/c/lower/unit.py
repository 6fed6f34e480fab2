"""Defining a checked translation unit's symbols: those that other units can name, and all that they refer to."""

from anycc.c.arithmetic import scalars
from anycc.c.attributes import CONSTRUCTOR, DESTRUCTOR, USED
from anycc.c.limits import MAX_NESTING
from anycc.c.lower import calls, statements, variables
from anycc.c.lower.frame import Frame
from anycc.c.lower.reentry import pass_values_through_variables
from anycc.c.lower.symbols import Symbols, has_definition
from anycc.c.sema.context import Context
from anycc.c.tree import Definition, Function, Object, Variable
from anycc.ir import function as ir
from anycc.ir.builder import Builder
from anycc.ir.function import FunctionSink
from anycc.ir.module import Hook, Module
from anycc.lib.std.regions import region, region_of


def lower_unit(cx: Context, module: Module, sink: FunctionSink) -> None:
    symbols = Symbols(cx, module)
    for linked in cx.unit.objects:
        if has_definition(linked) and (linked.external or linked.has(USED | CONSTRUCTOR | DESTRUCTOR)):
            symbols.of(linked, linked.location)
    _add_hooks(symbols)
    done = 0
    while done < len(symbols.pending):
        target = symbols.pending[done]
        done += 1
        if target.attributes is not None and target.attributes.alias != "":
            _define_alias(symbols, target, target.attributes.alias)
        elif isinstance(target, Variable):
            symbols.define_variable(target)
        elif isinstance(target, Function) and target.definition is not None:
            with region():
                sink.accept(_lower_function(symbols, target, target.definition))


def _add_hooks(symbols: Symbols) -> None:
    module = symbols.module
    hooked = [linked for linked in symbols.cx.unit.objects if linked.has(CONSTRUCTOR | DESTRUCTOR)]
    for function in hooked:
        attributes = function.attributes
        if attributes is not None and isinstance(function, Function) and has_definition(function):
            symbol = symbols.of(function, function.location)
            with region_of(module):
                if attributes.flags & CONSTRUCTOR:
                    module.constructors.append(Hook(symbol, attributes.constructor_priority))
                if attributes.flags & DESTRUCTOR:
                    module.destructors.append(Hook(symbol, attributes.destructor_priority))


def _define_alias(symbols: Symbols, alias: Object, name: str) -> None:
    target = symbols.by_symbol_name.get(name)
    for _ in range(MAX_NESTING):
        if target is None or target.attributes is None or target.attributes.alias == "":
            break
        target = symbols.by_symbol_name.get(target.attributes.alias)
    if target is None or not target.defined or isinstance(target, Function) != isinstance(alias, Function):
        what = "function" if isinstance(alias, Function) else "variable"
        symbols.cx.error(alias.location, f"alias '{alias.name}' must name a {what} that is defined in this file")
    else:
        symbols.known[alias].alias = symbols.of(target, alias.location)


def _lower_function(symbols: Symbols, function: Function, definition: Definition) -> ir.Function:
    builder = Builder(ir.Function(symbols.module, symbols.called(function, function.location)))
    frame = Frame(symbols, builder, definition, function.type.base)
    start = ir.Block()
    builder.enter(start)
    frame.locate(function.location)
    if definition.calls_setjmp:
        calls.prepare_landing(frame)
    _receive_parameters(frame, function)
    statements.run_all(frame, definition.body)
    frame.locate(definition.end)
    statements.end_function(frame)
    if frame.jump_block is not None and frame.jump_target is not None:
        builder.enter(frame.jump_block)
        labelled = [frame.block(label) for label in definition.addressed_labels]
        calls.dispatch(frame, builder.get(frame.jump_target), 1, labelled)
    if frame.landing is not None:
        calls.finish_landing(frame, frame.landing)
    for block in frame.blocks.values():
        # A label in an operand that was folded away starts no code.
        if len(block.insts) == 0:
            builder.enter(block)
            builder.trap()
    builder.enter(frame.prologue)
    builder.jump(start)
    if definition.calls_setjmp or definition.has_label_in_expression:
        pass_values_through_variables(builder)
    return builder.finish()


def _receive_parameters(frame: Frame, function: Function) -> None:
    """A parameter that fits no register arrives as the address of a copy that is this function's own."""
    arriving = frame.builder.fn.params
    first = 0 if frame.result.in_register or frame.result.is_void else 1
    types = frame.symbols.incoming_types(function)
    for index, parameter in enumerate(frame.definition.parameters):
        value = arriving[first + index]
        if parameter.type.in_register:
            variables.assign(frame, parameter, scalars.convert(frame.builder, value, types[index], parameter.type))
        else:
            frame.addresses[parameter] = value
