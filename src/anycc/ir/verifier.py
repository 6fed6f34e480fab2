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


def verify(fn: Function, after: str) -> None:
    _Verifier(fn, after).run()


class _Verifier:
    def __init__(self, fn: Function, after: str) -> None:
        self.fn = fn
        self.after = after
        self.defined: set[Inst] = set()

    def require(self, holds: bool, block: Block, rule: str) -> None:
        if not holds:
            where = f"after {self.after}, in b{block.index} of {self.fn.symbol.name}"
            raise InvalidIr(f"invalid IR {where}: {rule}\n{format_function(self.fn)}")

    def run(self) -> None:
        fn = self.fn
        fn.number()
        for index, block in enumerate(fn.blocks):
            self.require(block.index == index, block, "the index is stale")
            self._check_edges(block)
        for leaf in fn.params + fn.slots:
            self.defined.add(leaf)
        for block in fn.blocks:
            for inst in block.phis + block.insts:
                self.require(inst not in self.defined, block, f"%{inst.id} is placed twice")
                self.defined.add(inst)
        tree = Dominators(fn)
        for block in fn.blocks:
            self._check_phis(block, tree)
            self._check_insts(block, tree)

    def _is_placed(self, block: Block) -> bool:
        return 0 <= block.index < len(self.fn.blocks) and self.fn.blocks[block.index] is block

    def _check_edges(self, block: Block) -> None:
        self.require(len(block.insts) > 0 and block.insts[-1].op >= Op.JUMP, block, "no terminator")
        if block.index == 0:
            self.require(not block.preds and not block.phis, block, "the entry has predecessors")
        else:
            self.require(any(pred.index < block.index for pred in block.preds), block, "not in reverse postorder")
        self.require(len(set(block.succs)) == len(block.succs), block, "an edge is repeated")
        self.require(len(set(block.preds)) == len(block.preds), block, "a predecessor is repeated")
        for succ in block.succs:
            self.require(self._is_placed(succ) and block in succ.preds, block, "a successor lacks the edge")
        for pred in block.preds:
            self.require(self._is_placed(pred) and block in pred.succs, block, "a predecessor lacks the edge")
        last = block.insts[-1]
        table = last.table
        if table is None:
            expected = 1 if last.op is Op.JUMP else 2 if last.op is Op.BRANCH else 0
            self.require(last.op is not Op.SWITCH and len(block.succs) == expected, block, "wrong successors")
            return
        ascends = all(table.values[index - 1] < table.values[index] for index in range(1, len(table.values)))
        in_range = all(0 <= target < len(block.succs) for target in table.targets)
        self.require(ascends and in_range and len(table.values) == len(table.targets), block, "a bad switch table")

    def _check_phis(self, block: Block, tree: Dominators) -> None:
        for phi in block.phis:
            self.require(phi.op is Op.PHI and len(phi.args) == len(block.preds), block, f"%{phi.id} misses an edge")
            for place, arg in enumerate(phi.args):
                self._check_operand(block, phi, arg)
                reaches = tree.dominates(arg.home, block.preds[place].index)
                self.require(reaches and arg.ty is phi.ty, block, f"%{phi.id} cannot take operand {place}")

    def _check_insts(self, block: Block, tree: Dominators) -> None:
        for index, inst in enumerate(block.insts):
            info = OPS[inst.op]
            name = f"%{inst.id} ({info.name})"
            in_place = inst.op > Op.PHI and (inst.op >= Op.JUMP) == (index == len(block.insts) - 1)
            self.require(in_place and not Op.GET <= inst.op <= Op.SET, block, f"{name} is out of place")
            self.require(info.arity in (ANY_ARITY, len(inst.args)), block, f"{name} has the wrong operand count")
            for arg in inst.args:
                self._check_operand(block, inst, arg)
                reaches = is_leaf(arg.op) or (arg.id < inst.id and tree.dominates(arg.home, block.index))
                self.require(reaches, block, f"{name} is not dominated by %{arg.id}")
                self.require(arg.ty is not Ty.VOID or inst.op is Op.UNWOUND, block, f"{name} uses no value")
            self.require(self._is_well_typed(inst), block, f"{name} has the wrong types")
            if inst.op is Op.UNWOUND:
                self.require(inst.args[0].flags & CAUGHT != 0, block, f"{name} does not follow a caught call")

    def _check_operand(self, block: Block, user: Inst, arg: Inst) -> None:
        self.require(arg.forward is None, block, f"%{user.id} uses a replaced value")
        shared = arg.op is Op.CONST or arg.op is Op.ADDRESS or arg.op is Op.UNDEF
        self.require(shared or arg in self.defined, block, f"%{user.id} uses a value that is not in the function")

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
                expected = self._operand_types(inst, types)
                return all(ty is types[index] for index, ty in enumerate(expected)) and len(expected) == len(types)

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
