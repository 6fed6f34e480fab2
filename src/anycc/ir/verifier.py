"""Checks a function against the rules in `ir.function` and `ir.ops`."""

from typing import Final

from anycc.ir.dominators import Dominators
from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import ANY_ARITY, CAUGHT, OPS, Kind, Op, is_leaf
from anycc.ir.printer import format_function
from anycc.ir.types import SCALARS, TYPES, Scalar, Ty, is_float

_INTEGERS: Final = [Ty.I32, Ty.I64]
_FLOATS: Final = [Ty.F32, Ty.F64]

# The types that each conversion may take and give.
_CONVERSIONS: Final = {
    Op.SEXT: ([Ty.I32], [Ty.I64]),
    Op.ZEXT: ([Ty.I32], [Ty.I64]),
    Op.TRUNC: ([Ty.I64], [Ty.I32]),
    Op.SIGNED_TO_FLOAT: (_INTEGERS, _FLOATS),
    Op.UNSIGNED_TO_FLOAT: (_INTEGERS, _FLOATS),
    Op.FLOAT_TO_SIGNED: (_FLOATS, _INTEGERS),
    Op.FLOAT_TO_UNSIGNED: (_FLOATS, _INTEGERS),
    Op.FLOAT_TO_FLOAT: (_FLOATS, _FLOATS),
}


class InvalidIr(Exception):
    """A fault of the compiler. The message names the stage and the rule, and shows the function."""

    def __init__(self, message: str) -> None:
        self.message = message

    def __str__(self) -> str:
        return self.message


class _BrokenRule(Exception):
    def __init__(self, block: int, value: int, rule: str) -> None:
        self.block = block
        self.value = value  # -1 if the rule is about the block
        self.rule = rule


def verify(fn: Function, after: str) -> None:
    try:
        _Verifier(fn).run()
    except _BrokenRule as broken:
        where = f"after {after}, in b{broken.block} of {fn.symbol.name}"
        subject = f"%{broken.value} " if broken.value >= 0 else ""
        raise InvalidIr(f"invalid IR {where}: {subject}{broken.rule}\n{format_function(fn)}") from None


def is_valid(fn: Function) -> bool:
    try:
        _Verifier(fn).run()
    except _BrokenRule:
        return False
    return True


class _Verifier:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.values: list[Inst] = []  # by id
        # What is being checked.
        self.block = 0
        self.value = -1

    def require(self, holds: bool, rule: str) -> None:
        if not holds:
            raise _BrokenRule(self.block, self.value, rule)

    def run(self) -> None:
        fn = self.fn
        self.require(len(fn.blocks) > 0, "no entry")
        fn.number()
        self._check_graph()
        self.values = fn.params + fn.slots
        for block in fn.blocks:
            self.block = block.index
            self._check_terminator(block)
            for insts in [block.phis, block.insts]:
                for inst in insts:
                    self.require(inst.id == len(self.values), "a value is placed twice")
                    self.values.append(inst)
        tree = Dominators(fn)
        for block in fn.blocks:
            self.block = block.index
            self._check_phis(block, tree)
            self._check_insts(block, tree)

    def _is_placed(self, block: Block) -> bool:
        return 0 <= block.index < len(self.fn.blocks) and self.fn.blocks[block.index] is block

    def _check_graph(self) -> None:
        blocks = self.fn.blocks
        unmatched: set[int] = set()
        for index, block in enumerate(blocks):
            self.block = index
            self.require(block.index == index, "the index is stale")
            for succ in block.succs:
                edge = index * len(blocks) + succ.index
                self.require(self._is_placed(succ) and edge not in unmatched, "a successor is repeated or gone")
                unmatched.add(edge)
        for index, block in enumerate(blocks):
            self.block = index
            if index == 0:
                self.require(not block.preds and not block.phis, "the entry has predecessors")
            else:
                self.require(any(pred.index < index for pred in block.preds), "not in reverse postorder")
            for pred in block.preds:
                edge = pred.index * len(blocks) + index
                self.require(self._is_placed(pred) and edge in unmatched, "a predecessor lacks the edge")
                unmatched.remove(edge)
        self.require(not unmatched, "some block's successor lacks the edge")

    def _check_terminator(self, block: Block) -> None:
        self.require(len(block.insts) > 0 and block.insts[-1].op >= Op.JUMP, "no terminator")
        last = block.insts[-1]
        table = last.table
        if table is None:
            expected = 1 if last.op is Op.JUMP else 2 if last.op is Op.BRANCH else 0
            self.require(last.op is not Op.SWITCH and len(block.succs) == expected, "wrong successors")
            return
        values = table.values
        ascends = all(values[index - 1] < values[index] for index in range(1, len(values)))
        in_range = all(0 <= target < len(block.succs) for target in table.targets)
        self.require(ascends and in_range and 0 < len(values) == len(table.targets), "a bad switch table")
        fits = last.args[0].ty is Ty.I64 or (values[0] >= -0x80000000 and values[-1] <= 0x7FFFFFFF)
        self.require(fits, "a case is wider than the switch")

    def _check_phis(self, block: Block, tree: Dominators) -> None:
        for phi in block.phis:
            self.value = phi.id
            self.require(phi.op is Op.PHI and len(phi.args) == len(block.preds), "misses an edge")
            self.require(phi.ty is not Ty.VOID, "has no type")
            for place, arg in enumerate(phi.args):
                self._check_operand(arg)
                self.require(tree.dominates(arg.home, block.preds[place].index), "has an operand out of reach")
                self.require(arg.ty is phi.ty, "has the wrong types")

    def _check_insts(self, block: Block, tree: Dominators) -> None:
        for index, inst in enumerate(block.insts):
            self.value = inst.id
            in_place = inst.op > Op.PHI and (inst.op >= Op.JUMP) == (index == len(block.insts) - 1)
            self.require(in_place and not Op.GET <= inst.op <= Op.SET, "is out of place")
            self.require(OPS[inst.op].arity in (ANY_ARITY, len(inst.args)), "has the wrong operand count")
            for arg in inst.args:
                self._check_operand(arg)
                reaches = is_leaf(arg.op) or (arg.id < inst.id and tree.dominates(arg.home, block.index))
                self.require(reaches, "is not dominated by an operand")
                self.require(arg.ty is not Ty.VOID or inst.op is Op.UNWOUND, "uses no value")
            self.require(self._has_right_result(inst) and self._is_well_typed(inst), "has the wrong types")
            if inst.op is Op.UNWOUND:
                self.require(inst.args[0].flags & CAUGHT != 0, "does not follow a caught call")

    def _check_operand(self, arg: Inst) -> None:
        self.require(arg.forward is None, "uses a replaced value")
        shared = arg.op is Op.CONST or arg.op is Op.ADDRESS or arg.op is Op.UNDEF
        defined = 0 <= arg.id < len(self.values) and self.values[arg.id] is arg
        self.require(shared or defined, "uses a value that is not in the function")

    def _has_right_result(self, inst: Inst) -> bool:
        """For the operations whose operands do not settle it."""
        match inst.op:
            case Op.STORE | Op.COPY | Op.FILL | Op.FENCE | Op.CATCH:
                return inst.ty is Ty.VOID
            case Op.ALLOCA | Op.THREAD_ADDRESS:
                return inst.ty is self.fn.pointer
            case Op.THREADED | Op.UNWOUND:
                return inst.ty is Ty.I32
            case Op.UMULH:
                return inst.ty is Ty.I64
            case Op.ATOMIC_CAS | Op.ATOMIC_ADD | Op.ATOMIC_SWAP:
                return inst.ty in _INTEGERS
            case Op.LOAD:
                return inst.ty is not Ty.VOID
            case _:
                return inst.op < Op.JUMP or inst.ty is Ty.VOID

    def _is_well_typed(self, inst: Inst) -> bool:
        info = OPS[inst.op]
        types = [arg.ty for arg in inst.args]
        match info.kind:
            case Kind.BINARY | Kind.UNARY:
                return is_float(inst.ty) == info.on_floats and all(ty is inst.ty for ty in types)
            case Kind.SHIFT:
                return not is_float(inst.ty) and types[0] is inst.ty and types[1] is Ty.I32
            case Kind.COMPARE:
                return inst.ty is Ty.I32 and types[0] is types[1] and is_float(types[0]) == info.on_floats
            case Kind.CONVERT:
                if inst.op is Op.BITCAST:
                    return types[0] is not inst.ty and TYPES[types[0]].bits == TYPES[inst.ty].bits
                sources, results = _CONVERSIONS[inst.op]
                return types[0] in sources and inst.ty in results and types[0] is not inst.ty
            case _:
                return self._operand_types(inst, types) == types

    def _operand_types(self, inst: Inst, actual: list[Ty]) -> list[Ty]:
        pointer = self.fn.pointer
        stored = SCALARS[inst.scalar].ty if Scalar.VOID < inst.scalar <= Scalar.F64 else Ty.VOID
        match inst.op:
            case Op.SELECT:
                return [Ty.I32, inst.ty, inst.ty]
            case Op.LOAD:
                return [pointer if stored is inst.ty else Ty.VOID]
            case Op.STORE:
                return [pointer, stored]
            case Op.COPY:
                return [pointer, pointer, pointer]
            case Op.FILL:
                return [pointer, Ty.I32, pointer]
            case Op.ALLOCA:
                return [pointer]
            case Op.ATOMIC_CAS:
                return [pointer, inst.ty, inst.ty]
            case Op.ATOMIC_ADD | Op.ATOMIC_SWAP:
                return [pointer, inst.ty]
            case Op.CALL_INDIRECT:
                return actual[:-1] + [pointer]
            case Op.BRANCH:
                return [Ty.I32]
            case Op.SWITCH:
                return [Ty.I64 if actual[0] is Ty.I64 else Ty.I32]
            case Op.RETURN:
                return [] if self.fn.result is Ty.VOID else [self.fn.result]
            case _:
                return actual
