"""Expressions as values, as places and for their effects."""

from anycc.c.arithmetic import parts, scalars
from anycc.c.arithmetic.scalars import memory_scalar, value_type
from anycc.c.limits import MAX_EXPRESSION_DEPTH
from anycc.c.lower import branches, calls, places, primitives, statements, updates, variables
from anycc.c.lower.frame import Frame
from anycc.c.lower.places import Place
from anycc.c.tree import (
    Address,
    AddressOf,
    Assign,
    Binary,
    Call,
    Comma,
    CompoundLiteral,
    Conditional,
    Constant,
    Convert,
    Dereference,
    Expr,
    Held,
    Let,
    Logical,
    Member,
    Name,
    Not,
    PartsConstant,
    PointerOffset,
    PrimitiveCall,
    Reinterpret,
    StatementExpression,
    StringLiteral,
    Unary,
    Update,
    Variable,
)
from anycc.c.types.model import UNKNOWN
from anycc.ir.builder import MAX_OFFSET
from anycc.ir.function import Inst
from anycc.ir.ops import UNALIGNED, Op
from anycc.lib.std.intrinsics import trailing_zeros, wrap_mul


def value(frame: Frame, node: Expr) -> Inst:
    """The value, or its address if it fits no register. That of a void expression means nothing."""
    if isinstance(node, Constant):
        return frame.builder.fn.const(value_type(node.type), node.value)
    if isinstance(node, Name):
        target = node.target
        register = frame.register(target) if target.automatic and isinstance(target, Variable) else None
        return frame.builder.get(register) if register is not None else _read(frame, node)
    frame.depth += 1
    if frame.depth > MAX_EXPRESSION_DEPTH:
        text = f"expression is nested more than {MAX_EXPRESSION_DEPTH} levels deep"
        frame.symbols.cx.diagnostics.fatal(node.location, text)
    result = _compute(frame, node)
    frame.depth -= 1
    return result


def _compute(frame: Frame, node: Expr) -> Inst:
    """The most common nodes come first."""
    if isinstance(node, Member) or isinstance(node, Dereference):
        return _read(frame, node)
    if isinstance(node, Binary):
        return _binary(frame, node)
    if isinstance(node, Convert):
        return _convert(frame, node)
    if isinstance(node, Call):
        return calls.call(frame, node, None)
    if isinstance(node, Assign):
        assigned = value(frame, node.value)
        return places.write(frame, place(frame, node.target), assigned)
    if isinstance(node, AddressOf):
        return places.address_of(frame, _place_in_memory(frame, node.operand))
    if isinstance(node, Held):
        return frame.held[node]
    if isinstance(node, Update):
        return updates.update(frame, node)
    if isinstance(node, PointerOffset):
        base, offset = _pointer(frame, node)
        return frame.builder.offset(base, offset)
    return _compute_rare(frame, node)


def _compute_rare(frame: Frame, node: Expr) -> Inst:
    builder = frame.builder
    match node:
        case Let():
            return value(frame, bind(frame, node))
        case Conditional():
            return branches.conditional(frame, node)
        case Logical():
            return branches.logical(frame, node)
        case Not():
            return builder.binary(Op.XOR, truth(frame, node.operand), builder.i32(1))
        case Comma():
            for discarded in node.effects:
                effect(frame, discarded)
            return value(frame, node.result)
        case Unary():
            return places.join(
                frame, node.type, parts.unary(builder, node.operator, node.type, _parts(frame, node.operand))
            )
        case PrimitiveCall():
            return primitives.primitive(frame, node)
        case StatementExpression():
            return statements.statement_expression(frame, node)
        case Reinterpret():
            return _reinterpret(frame, node)
        case PartsConstant():
            return places.join(frame, node.type, _parts(frame, node))
        case Address():
            return builder.address(frame.symbols.addressed(node), node.addend)
        case CompoundLiteral() | StringLiteral():
            return _read(frame, node)
        case _:
            return builder.i32(0)


def private_value(frame: Frame, node: Expr) -> Inst:
    """A value that nothing else reads or writes."""
    result = value(frame, node)
    if node.type.in_register:
        return result
    match node:
        case Call() | Binary() | Unary() | Conditional() | CompoundLiteral() | PartsConstant():
            return result
        case _:
            return places.snapshot(frame, node.type, result)


def compute_into(frame: Frame, node: Expr, address: Inst) -> None:
    """Give an object that has no value yet one that fits no register."""
    if isinstance(node, Call):
        calls.call(frame, node, address)
    else:
        frame.builder.copy(address, value(frame, node), node.type.size)


def effect(frame: Frame, node: Expr) -> None:
    if isinstance(node, Logical):
        branches.logical_effect(frame, node)
    elif not isinstance(node, Constant):
        value(frame, node)


def bind(frame: Frame, node: Let) -> Expr:
    """Work out the held values, and give the expression that uses them."""
    body: Expr = node
    while isinstance(body, Let):
        frame.held[body.held] = private_value(frame, body.value)
        body = body.body
    return body


def truth(frame: Frame, node: Expr) -> Inst:
    """1 if a scalar is not zero, else 0."""
    return parts.truth(frame.builder, frame.types, node.type, _parts(frame, node))


def _read(frame: Frame, node: Expr) -> Inst:
    found = place(frame, node)
    return frame.builder.i32(0) if node.type.is_void else places.read(frame, found)


def _parts(frame: Frame, node: Expr) -> list[Inst]:
    if isinstance(node, PartsConstant):
        ty = value_type(parts.part_type(frame.types, node.type))
        return [frame.builder.const(ty, part) for part in node.parts]
    return places.split(frame, node.type, value(frame, node))


def _binary(frame: Frame, node: Binary) -> Inst:
    """A chain such as `a + b + c` leans left, and may be too long to recurse along."""
    left = node.left
    if not isinstance(left, Binary):
        return _apply(frame, node, value(frame, left))
    chain = [node]
    while isinstance(left, Binary):
        chain.append(left)
        left = left.left
    result = value(frame, left)
    for link in reversed(chain):
        result = _apply(frame, link, result)
    return result


def _apply(frame: Frame, node: Binary, left: Inst) -> Inst:
    type = node.left.type
    if type.in_register and node.right.type.in_register:
        return scalars.binary(frame.builder, node.operator, type, left, value(frame, node.right))
    a = places.split(frame, type, left)
    result = parts.binary(frame.builder, node.operator, type, node.right.type, a, _parts(frame, node.right))
    return places.join(frame, node.type, result)


def _convert(frame: Frame, node: Convert) -> Inst:
    source = node.operand.type
    target = node.type
    if source.in_register and target.in_register:
        return scalars.convert(frame.builder, value(frame, node.operand), source, target)
    if target.is_void:
        effect(frame, node.operand)
        return frame.builder.i32(0)
    if source.plain is target.plain:
        return value(frame, node.operand)
    return places.join(
        frame, target, parts.convert(frame.builder, frame.types, source, target, _parts(frame, node.operand))
    )


def _reinterpret(frame: Frame, node: Reinterpret) -> Inst:
    source = node.operand.type
    if source.in_register and node.type.in_register:
        return frame.builder.convert(Op.BITCAST, value_type(node.type), value(frame, node.operand))
    address = _spilled(frame, node.operand)
    return frame.builder.load(memory_scalar(node.type), address) if node.type.in_register else address


def _spilled(frame: Frame, node: Expr) -> Inst:
    """The address of the expression's value."""
    result = value(frame, node)
    if not node.type.in_register:
        return result
    address = frame.temporary(node.type)
    frame.builder.store(memory_scalar(node.type), address, result)
    return address


def place(frame: Frame, node: Expr) -> Place:
    """The object that an lvalue designates, or one that holds the value of any other expression."""
    if isinstance(node, Name) and node.target.automatic and isinstance(node.target, Variable):
        register = frame.register(node.target)
        if register is not None:
            return Place(node.type, register, frame.nowhere)
    return _place_in_memory(frame, node)


def _place_in_memory(frame: Frame, node: Expr) -> Place:
    root = node
    offset = 0
    while isinstance(root, Member):
        offset += root.member.offset
        root = root.whole
    if isinstance(root, Dereference):
        base, distance = _pointer(frame, root.pointer)
        offset += distance
    else:
        base = _root_address(frame, root)
    result = places.at_address(node.type, base, offset)
    if isinstance(node, Member) and node.member.width != UNKNOWN:
        result.bit_field = node.member
    if _least_align(node) < node.type.plain.align:
        result.flags |= UNALIGNED
    return result


def _least_align(node: Expr) -> int:
    """What the object is sure to be aligned to, at most its type's alignment."""
    align = node.type.align
    while isinstance(node, Member):
        align = min(align, node.member.align, node.whole.type.align)
        node = node.whole
    return align


def _root_address(frame: Frame, root: Expr) -> Inst:
    if isinstance(root, Name):
        target = root.target
        if target.automatic and isinstance(target, Variable):
            return frame.address(target)
        return frame.builder.address(frame.symbols.of(target, root.location))
    if isinstance(root, StringLiteral):
        return frame.builder.address(frame.symbols.string(root))
    if isinstance(root, CompoundLiteral):
        variables.define(frame, root.variable)
        return frame.address(root.variable)
    return _spilled(frame, root)


def _pointer(frame: Frame, node: Expr) -> tuple[Inst, int]:
    """A pointer's value as a base and a constant offset."""
    if not isinstance(node, PointerOffset):
        return value(frame, node), 0
    builder = frame.builder
    base = value(frame, node.pointer)
    index = value(frame, node.index)
    if index.op is Op.CONST:
        offset = wrap_mul(index.imm, node.scale)
        return (base, offset) if -MAX_OFFSET < offset < MAX_OFFSET else (builder.offset(base, offset), 0)
    scale = abs(node.scale)
    if scale == 0 or scale & (scale - 1) != 0:
        index = builder.binary(Op.MUL, index, builder.word(scale))
    elif scale > 1:
        index = builder.binary(Op.SHL, index, builder.i32(trailing_zeros(scale)))
    return builder.binary(Op.SUB if node.scale < 0 else Op.ADD, base, index), 0
