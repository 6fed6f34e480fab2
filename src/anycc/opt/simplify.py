"""One walk down the dominator tree that does all the local reasoning at once, so that each kind feeds the others:

- constant propagation, including through branches that turn out to go one way;
- the identities in `opt.algebra`;
- value numbering;
- comparisons that a dominating branch has settled;
- loads of what was just loaded or stored, or of constant data.
"""

from typing import Final

from anycc.ir.builder import MAX_OFFSET
from anycc.ir.cfg import make_jump, order_blocks, remove_pred
from anycc.ir.dominators import Dominators
from anycc.ir.function import Block, Function, Inst, resolve_operands
from anycc.ir.module import NO_RETURN
from anycc.ir.ops import CAUGHT, OPS, UNALIGNED, VOLATILE, Kind, Op
from anycc.ir.types import SCALARS, Ty
from anycc.opt.algebra import simplify_pure
from anycc.opt.bits import has_constant, possible_ones
from anycc.opt.emitter import Emitter, integer_scalar
from anycc.opt.memory import constant_data, may_overlap, read_constant, writes_memory
from anycc.opt.phis import only_value

_ID_MASK: Final = (1 << 26) - 1
_REMEMBERED_ACCESSES: Final = 24
_MAX_JOINED_PREDS: Final = 4


def simplify(fn: Function) -> bool:
    _Simplifier(fn).run()
    return True


def _key(op: Op, ty: Ty, a: int, b: int) -> int:
    return ((a & _ID_MASK) << 26 | b & _ID_MASK) << 10 | op << 3 | ty


def switch_target(block: Block, value: int) -> Block:
    table = block.insts[-1].table
    assert table is not None
    return block.succs[table.targets[table.values.index(value)] if value in table.values else 0]


class _Simplifier(Emitter):
    def __init__(self, fn: Function) -> None:
        super().__init__(fn)
        self.next_id = fn.number()
        self.tree = Dominators(fn)
        self.home = 0
        self.cut_edges = False
        # In preorder, an entry that does not dominate the current block never will again, so neither table is scoped.
        self.values: dict[int, Inst] = {}
        self.facts: dict[int, int] = {}  # a test's key -> 2 * the block from which it is known + its outcome
        self.accesses: list[Inst] = []  # loads and stores whose value memory still holds
        self.accesses_at_end: list[list[Inst] | None] = [None] * len(fn.blocks)

    def run(self) -> None:
        for index in self.tree.preorder():
            block = self.fn.blocks[index]
            if index == 0 or self._may_be_reached(block):
                self._visit(block)
            else:
                self._cut_successors(block)
        if self.cut_edges:
            order_blocks(self.fn)
        for block in self.fn.blocks:
            for phi in block.phis:
                resolve_operands(phi)

    def _may_be_reached(self, block: Block) -> bool:
        if self.accesses_at_end[self.tree.parent[block.index]] is None:
            return False
        return any(pred.index < block.index or not self.tree.dominates(block.index, pred.index) for pred in block.preds)

    def _cut_successors(self, block: Block) -> None:
        for succ in block.succs:
            remove_pred(succ, block)
        block.succs = []
        self.cut_edges = True

    def _visit(self, block: Block) -> None:
        self.home = block.index
        self.out.clear()
        self._inherit(block)
        if block.phis:
            self._visit_phis(block)
        for inst in block.insts:
            for arg in inst.args:
                if arg.forward is not None:
                    resolve_operands(inst)
                    break
            self.position = inst.position
            value = self._simplify(inst)
            if value is not inst:
                inst.forward = value
            elif inst.symbol is not None and inst.symbol.flags & NO_RETURN and not inst.flags & CAUGHT:
                self.out.append(Inst(Op.UNREACHABLE, Ty.VOID, []))
                self._cut_successors(block)
                break
        block.insts[:] = self.out
        self.accesses_at_end[block.index] = self.accesses
        if len(block.succs) > 1:
            self._visit_choice(block)

    def _inherit(self, block: Block) -> None:
        """Take what holds at the end of every predecessor."""
        self.accesses = []
        if not 0 < len(block.preds) <= _MAX_JOINED_PREDS:
            return
        for place, pred in enumerate(block.preds):
            known = self.accesses_at_end[pred.index]
            if known is None:
                self.accesses = []
                return
            self.accesses = list(known) if place == 0 else [access for access in self.accesses if access in known]
        last = block.preds[0].insts[-1]
        if len(block.preds) == 1 and last.op is Op.BRANCH:
            test = self._test_key(last.args[0])
            outcome = 1 if block is block.preds[0].succs[0] else 0
            self.facts[test >> 1] = 2 * block.index + (outcome ^ (test & 1))

    def _test_key(self, test: Inst) -> int:
        """Twice the key of an EQ, SLT or ULT, plus one if the test is its opposite."""
        op = test.op
        if not Op.EQ <= op <= Op.ULE:
            return _key(Op.EQ, Ty.VOID, self.const(Ty.I32, 0).id, test.id) << 1 | 1
        a = test.args[0].id
        b = test.args[1].id
        if op is Op.EQ or op is Op.NE:
            return _key(Op.EQ, Ty.VOID, min(a, b), max(a, b)) << 1 | (1 if op is Op.NE else 0)
        if op is Op.SLT or op is Op.ULT:
            return _key(op, Ty.VOID, a, b) << 1
        return _key(Op.SLT if op is Op.SLE else Op.ULT, Ty.VOID, b, a) << 1 | 1

    def _settled(self, test: Inst) -> int:
        """Whether a test holds here, as 1 or 0, or -1 if that is not known."""
        key = self._test_key(test)
        fact = self.facts.get(key >> 1, -1)
        return (fact ^ key) & 1 if fact >= 0 and self.tree.dominates(fact >> 1, self.home) else -1

    def _visit_phis(self, block: Block) -> None:
        is_forward = any(pred.index < block.index for pred in block.preds)
        kept: list[Inst] = []
        for phi in block.phis:
            resolve_operands(phi)
            value = only_value(phi)
            # What is left of an irreducible loop's edges may bring a value that the walk has not met.
            if value is None or not is_forward:
                kept.append(phi)
            else:
                phi.forward = value
        block.phis = kept

    def _visit_choice(self, block: Block) -> None:
        last = block.insts[-1]
        value = last.args[0]
        if last.op is Op.SWITCH:
            if value.op is Op.CONST:
                make_jump(block, switch_target(block, value.imm))
                self.cut_edges = True
            return
        if value.op is Op.NE and value.args[0].ty is Ty.I32 and value.args[1] is self.const(Ty.I32, 0):
            last.args[0] = value.args[0]
        outcome = (1 if value.imm else 0) if value.op is Op.CONST else self._settled(value)
        if outcome >= 0:
            make_jump(block, block.succs[1 - outcome])
            self.cut_edges = True

    def place(self, inst: Inst) -> Inst:
        inst.id = self.next_id
        self.next_id += 1
        return self._simplify(inst)

    def _simplify(self, inst: Inst) -> Inst:
        """Keep `inst`, or return the value that replaces it."""
        inst.home = self.home
        op = inst.op
        info = OPS[op]
        if info.pure:
            simpler = simplify_pure(self, inst)
            if simpler is not None:
                return simpler
            return self._compare(inst) if info.kind is Kind.COMPARE else self._number(inst)
        if op is Op.LOAD:
            return self._load(inst)
        if op is Op.STORE:
            return self._store(inst)
        if op is Op.COPY and _is_scalar_copy(inst):
            scalar = integer_scalar(inst.args[2].imm)
            return self.store(scalar, inst.args[0], 0, self.load(scalar, inst.args[1], 0, UNALIGNED), UNALIGNED)
        if op is Op.CALL_INDIRECT:
            callee = inst.args[-1]
            if callee.op is Op.ADDRESS and callee.imm == 0 and callee.symbol is not None:
                if callee.symbol.signature is not None:
                    inst.op = Op.CALL
                    inst.symbol = inst.args.pop().symbol
        if self.accesses and writes_memory(inst):
            self.accesses = []
        self.out.append(inst)
        return inst

    def _number(self, inst: Inst) -> Inst:
        args = inst.args
        if not args:
            key = _key(inst.op, inst.ty, inst.symbol.index if inst.symbol is not None else 0, 0)
        elif OPS[inst.op].commutative and args[0].id > args[1].id:
            key = _key(inst.op, inst.ty, args[1].id, args[0].id)
        else:
            key = _key(inst.op, inst.ty, args[0].id, args[-1].id)
        earlier = self.values.get(key)
        if earlier is not None and self.tree.dominates(earlier.home, self.home):
            if len(args) < 3 or earlier.args[1] is args[1]:
                return earlier
        self.values[key] = inst
        self.out.append(inst)
        return inst

    def _compare(self, inst: Inst) -> Inst:
        """A comparison is cheaper to repeat than to keep, so it is never shared."""
        outcome = self._settled(inst) if inst.op <= Op.ULE else -1
        if outcome >= 0:
            return self.const(Ty.I32, outcome)
        self.out.append(inst)
        return inst

    def _fold_offset(self, access: Inst) -> None:
        """Move the constants of the address's sum into the access."""
        address = access.args[0]
        if address.op is Op.ADDRESS:
            if address.imm and address.symbol is not None and _is_small(access.imm, address.imm):
                access.imm += address.imm
                access.args[0] = self.fn.address(address.symbol)
            return
        if has_constant(address, Op.ADD) and _is_small(access.imm, address.args[1].imm):
            access.imm += address.args[1].imm
            address = address.args[0]
        if address.op is Op.ADD:
            base = address.args[0]
            if has_constant(base, Op.ADD) and _is_small(access.imm, base.args[1].imm):
                access.imm += base.args[1].imm
                address = self.binary(Op.ADD, base.args[0], address.args[1])
        access.args[0] = self._fold_index(access, address) if address.op is Op.ADD else address

    def _fold_index(self, access: Inst, address: Inst) -> Inst:
        """`base[i + c]` is `(base + c)[i]`, if the sum cannot wrap before it is widened."""
        index = address.args[1]
        scale = index.args[1].imm if has_constant(index, Op.SHL) and 0 < index.args[1].imm <= 4 else 0
        wide = index.args[0] if scale else index
        total = wide.args[0] if wide.op is Op.ZEXT else wide
        if not has_constant(total, Op.ADD) or not -MAX_OFFSET < total.args[1].imm < MAX_OFFSET:
            return address
        addition = total.args[1].imm << scale
        may_wrap = total is not wide and (addition < 0 or possible_ones(total.args[0]) < 0)
        if may_wrap or not _is_small(access.imm, addition):
            return address
        access.imm += addition
        scaled = self.with_const(Op.SHL, self.resize(total.args[0], address.ty), scale)
        return self.binary(Op.ADD, address.args[0], scaled)

    def _load(self, load: Inst) -> Inst:
        self._fold_offset(load)
        address = load.args[0]
        if load.flags & VOLATILE:
            self.accesses = []
            self.out.append(load)
            return load
        data = constant_data(address.symbol) if address.op is Op.ADDRESS else None
        if data is not None:
            constant = read_constant(self.fn, data, address.imm + load.imm, load.scalar)
            if constant is not None:
                return constant
        for earlier in self.accesses:
            if earlier.args[0] is address and earlier.imm == load.imm:
                if earlier.op is Op.LOAD and earlier.scalar is load.scalar:
                    return earlier
                if SCALARS[earlier.scalar].size == SCALARS[load.scalar].size:
                    return self.as_loaded(load.scalar, earlier if earlier.op is Op.LOAD else earlier.args[1])
        self._remember(load)
        return load

    def _store(self, store: Inst) -> Inst:
        self._fold_offset(store)
        size = SCALARS[store.scalar].size
        if size < 4:
            store.args[1] = _low_bits(store.args[1], size)
        if store.flags & VOLATILE:
            self.accesses = []
            self.out.append(store)
        else:
            self.accesses = [earlier for earlier in self.accesses if not may_overlap(earlier, store)]
            self._remember(store)
        return store

    def _remember(self, access: Inst) -> None:
        if len(self.accesses) == _REMEMBERED_ACCESSES:
            self.accesses.pop(0)
        self.accesses.append(access)
        self.out.append(access)


def _is_scalar_copy(copy: Inst) -> bool:
    """A slot's copies stay whole, for `split_slots` to cut along its members."""
    size = copy.args[2]
    on_slot = copy.args[0].op is Op.SLOT or copy.args[1].op is Op.SLOT
    return size.op is Op.CONST and size.imm in (1, 2, 4, 8) and not on_slot and not copy.flags & VOLATILE


def _is_small(offset: int, addition: int) -> bool:
    return -MAX_OFFSET < addition < MAX_OFFSET and -MAX_OFFSET < offset + addition < MAX_OFFSET


def _low_bits(value: Inst, size: int) -> Inst:
    """A simpler value with the same low `size` bytes."""
    mask = (1 << (8 * size)) - 1
    is_extension = value.op is Op.SEXT16 or (value.op is Op.SEXT8 and size == 1)
    if is_extension or (has_constant(value, Op.AND) and value.args[1].imm & mask == mask):
        return value.args[0]
    return value
