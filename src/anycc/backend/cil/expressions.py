"""Emit expression trees: everything in a function but its control flow."""

from typing import Final

from anycc.backend.cil import code as forms
from anycc.backend.cil import opcodes, selection
from anycc.backend.cil.code import Code
from anycc.backend.cil.jumps import catching_call
from anycc.backend.cil.opcodes import OPCODES, sequence
from anycc.backend.cil.signatures import NINT, PRIMITIVE_BY_NAME, UINT32, UINT64, method_signature
from anycc.backend.cil.storage import Area
from anycc.backend.cil.support import SCALAR_NAMES, VALUE_TYPES
from anycc.backend.cil.tables import FIELD
from anycc.backend.cil.translation import Translation
from anycc.backend.cil.trees import Trees
from anycc.backend.cil.variables import Variables
from anycc.ir.fold import maximum, minimum, sign_extend
from anycc.ir.function import Function, Inst
from anycc.ir.module import HAS_LOOP
from anycc.ir.ops import ATOMIC, CAUGHT, OPS, UNALIGNED, VOLATILE, Kind, Op
from anycc.ir.types import SCALARS, TYPES, Scalar, Ty
from anycc.lib.std.intrinsics import wrap_add

_FRAME_ALIGNMENT: Final = 8
_LARGEST_FRAME_TYPE: Final = 1 << 19  # Mono refuses a type of a megabyte.
_ALLOCA_ALIGNMENT: Final = 16
_TO_MASK: Final = sequence("neg")
_TO_BOOLEAN: Final = sequence("ldc.i4.0 ceq ldc.i4.0 ceq")
_SLOW_CONVERSIONS: Final = {Op.FLOAT_TO_SIGNED: "Int", Op.FLOAT_TO_FLOAT: "Float"}
_MOST_CONVERSIONS: Final = 100  # The JIT stops inlining when a method has too many locals.
_XOR: Final = OPCODES["xor"]


class Expressions:
    """`value` pushes an IR value in its own type; `address` pushes it as something that `ldind` takes."""

    def __init__(self, translation: Translation, fn: Function, trees: Trees, variables: Variables) -> None:
        self.code = Code()
        self._translation = translation
        self._support = translation.support
        self._is_inlined = trees.is_inlined
        self._variable_of = variables.of
        self._argument_count = len(fn.params)
        self._to_pointer = opcodes.CONV_U8 if fn.pointer is Ty.I64 else opcodes.CONV_U4
        self._converts_by_routines = _gains_by_conversion_routines(fn)
        self._slot_locals: dict[int, int] = {}
        self.code.locals = [VALUE_TYPES[ty] for ty in variables.local_types]
        for slot in fn.slots:
            if trees.uses[slot.id] > 0:
                self._allocate(slot)
                if slot in fn.slot_names and not _is_carved(slot):
                    self._name(slot, fn.slot_names[slot])

    def load(self, variable: int) -> None:
        if variable < self._argument_count:
            self.code.variable(forms.LOAD_ARGUMENT, variable)
        else:
            self.code.variable(forms.LOAD_LOCAL, variable - self._argument_count)

    def store(self, variable: int) -> None:
        if variable < self._argument_count:
            self.code.variable(forms.STORE_ARGUMENT, variable)
        else:
            self.code.variable(forms.STORE_LOCAL, variable - self._argument_count)

    def value(self, value: Inst) -> None:
        op = value.op
        if op is Op.CONST or op is Op.UNDEF:
            self.constant(value.ty, value.imm)
        elif op is Op.ADDRESS or op is Op.SLOT:
            self.address(value, 0)
            self.code.op(self._to_pointer)
        elif self._is_inlined[value.id]:
            self.compute(value)
        else:
            self.load(self._variable_of[value.id])

    def constant(self, ty: Ty, bits: int) -> None:
        if ty is Ty.I32:
            self.code.int32(bits)
        elif ty is Ty.I64:
            self.code.int64(bits)
        elif _is_fragile(ty, bits):
            self.constant(Ty.I32 if ty is Ty.F32 else Ty.I64, sign_extend(bits, TYPES[ty].bits))
            self._call_core(selection.BITCASTS[ty])
        else:
            self.code.op_with(selection.LOAD_FLOATS[ty], bits, TYPES[ty].bits // 8)

    def address(self, base: Inst, offset: int) -> None:
        if base.op is Op.SLOT:
            access = forms.LOAD_LOCAL if _is_carved(base) else forms.LOCAL_ADDRESS
            self.code.variable(access, self._slot_locals[base.id])
        elif base.op is Op.ADDRESS or (base.op is Op.THREAD_ADDRESS and self._is_inlined[base.id]):
            offset = wrap_add(offset, self._symbol_base(base))
        else:
            self._native(base)
        self._displace(offset)

    def branch(self, test: Inst, when: bool, label: int) -> None:
        """Go to `label` if the test's being non-zero equals `when`."""
        branches = selection.BRANCHES[test.op]
        if branches and self._is_inlined[test.id]:
            right = test.args[1]
            self.value(test.args[0])
            if not (test.op is Op.EQ or test.op is Op.NE) or right.op is not Op.CONST or right.imm != 0:
                self.value(right)
                self.code.branch(branches[1 if when else 0], label)
                return
            when = when == (test.op is Op.NE)
        else:
            self.value(test)
        self.code.branch(opcodes.BRTRUE if when else opcodes.BRFALSE, label)

    def compute(self, inst: Inst) -> None:
        op = inst.op
        suffix = selection.SUFFIXES[op]
        if (op is Op.ULT or op is Op.ULE) and self._translation.module.model.big_endian:
            self._compare_as_signed(inst)
        elif suffix:
            self._values(inst.args)
            if Op.SHL <= op <= Op.SHR and inst.args[1].op is not Op.CONST:
                # C# always masks the count. Mono's register allocator relies on that, and .NET drops the mask.
                self.code.int32(TYPES[inst.ty].bits - 1)
                self.code.op(opcodes.AND)
            self.code.ops(suffix)
            if inst.ty is Ty.F32:
                self.code.op(opcodes.CONV_R4)  # Mono would keep more precision.
        elif op is Op.LOAD or op is Op.STORE:
            self._access(inst)
        elif op is Op.CALL and not self._catches_jumps(inst):
            assert inst.symbol is not None
            self._values(inst.args)
            token = self._translation.methods[inst.symbol.index]
            self.code.op_with(opcodes.LDSFLD if token >> 24 == FIELD else opcodes.CALL, token)
        elif op is Op.CALL or op is Op.CALL_INDIRECT:
            self._call_by_address(inst)
        elif op is Op.SELECT:
            self._select_by_mask(inst)
        elif op is Op.COPY or op is Op.FILL:
            self._block_operation(inst)
        else:
            self._uncommon(inst)

    def _values(self, values: list[Inst]) -> None:
        for value in values:
            self.value(value)

    def _compare_as_signed(self, inst: Inst) -> None:
        """Mono for s390x forgets that a comparison is unsigned if it must reload a register before using the flags."""
        for operand in inst.args:
            self.value(operand)
            self.constant(operand.ty, minimum(operand.ty))
            self.code.op(_XOR)
        self.code.ops(selection.SUFFIXES[Op.SLT if inst.op is Op.ULT else Op.SLE])

    def _native(self, value: Inst) -> None:
        """Push a pointer-wide integer as a native one. Only under `wide` can the two differ."""
        self.value(value)
        if self._translation.wide:
            self.code.op(opcodes.CONV_U)

    def _displace(self, offset: int) -> None:
        if offset == 0:
            return
        if -0x80000000 <= offset <= 0x7FFFFFFF:
            self.code.int32(offset)
        else:
            self.code.int64(offset)
            self.code.op(opcodes.CONV_I)
        self.code.op(opcodes.ADD)

    def _symbol_base(self, value: Inst) -> int:
        """Push an address, and give the symbol's distance from it."""
        assert value.symbol is not None
        storage = self._translation.storage
        area = storage.areas[value.symbol.index]
        offset = storage.offsets[value.symbol.index]
        if area is Area.HEAP:
            self.code.op_with(opcodes.LDSFLD, self._support.heap)
        elif area is Area.THREAD:
            self.code.op_with(opcodes.CALL, self._translation.thread_base)
        elif area is Area.NOWHERE:
            self.code.int32(0)
            self.code.op(opcodes.CONV_U)
        elif self._support.image_copy:
            self.code.op_with(opcodes.LDSFLD, self._support.image_copy)
        else:
            self.code.op_with(opcodes.LDSFLDA, self._support.image)
        if area is not Area.FUNCTION_SLOT:
            return wrap_add(offset, value.imm)
        self._displace(offset)
        self.code.op(selection.LOADS[TYPES[value.ty].scalar])
        self.code.op(opcodes.CONV_U)
        return value.imm

    def _allocate(self, slot: Inst) -> None:
        code = self.code
        if not _is_carved(slot):
            self._slot_locals[slot.id] = code.new_local(self._support.frame_type(slot.imm))
            return
        alignment = max(slot.flags, _FRAME_ALIGNMENT)
        if slot.imm + alignment > _LARGEST_FRAME_TYPE:
            code.int64(slot.imm + alignment)
            code.ops([opcodes.CONV_U, OPCODES["localloc"]])
        else:
            code.variable(forms.LOCAL_ADDRESS, code.new_local(self._support.frame_type(slot.imm + alignment)))
            code.op(opcodes.CONV_U)
        self._round_up(alignment)
        self._slot_locals[slot.id] = code.new_local(NINT)
        code.variable(forms.STORE_LOCAL, self._slot_locals[slot.id])

    def _name(self, slot: Inst, name: str) -> None:
        """A debugger shows a scalar by its local's type. A pointer may be wider than the machine's."""
        local = self._slot_locals[slot.id]
        self.code.local_names[local] = name
        if slot.scalar is Scalar.POINTER:
            self.code.locals[local] = UINT64 if slot.imm == 8 else UINT32
        elif slot.scalar is not Scalar.VOID and slot.flags <= slot.imm:
            self.code.locals[local] = PRIMITIVE_BY_NAME[SCALAR_NAMES[slot.scalar]]

    def _round_up(self, alignment: int) -> None:
        self._displace(alignment - 1)
        self.code.int32(-alignment)
        self.code.ops([opcodes.CONV_I, opcodes.AND])

    def _access(self, inst: Inst) -> None:
        code = self.code
        is_store = inst.op is Op.STORE
        self.address(inst.args[0], inst.imm)
        may_tear = inst.flags & ATOMIC != 0 and SCALARS[inst.scalar].size == 8  # On a 32-bit machine.
        if may_tear:
            code.op(opcodes.CONV_U)
        if is_store:
            self.value(inst.args[1])
        if may_tear:
            name = "int64" if inst.scalar is Scalar.I64 else "float64"
            owner = "System.Threading.Volatile"
            self._call_core(f"void {owner}::Write({name}&, {name})" if is_store else f"{name} {owner}::Read({name}&)")
        else:
            if inst.flags & UNALIGNED:
                code.unaligned()
            if inst.flags & VOLATILE:
                code.op(opcodes.VOLATILE)
            code.op(selection.STORES[inst.scalar] if is_store else selection.LOADS[inst.scalar])
        if is_store and inst.flags & ATOMIC:
            self._call_core(selection.FENCE)

    def _catches_jumps(self, call: Inst) -> bool:
        is_foreign = call.symbol is not None and call.symbol.body is None
        return call.flags & CAUGHT != 0 and self._translation.resume_jump != 0 and not is_foreign

    def _call_by_address(self, inst: Inst) -> None:
        translation = self._translation
        arguments = inst.args[:-1] if inst.symbol is None else inst.args
        self._values(arguments)
        if inst.symbol is None:
            self.address(inst.args[-1], 0)
        else:
            self.code.op_with(OPCODES["ldftn"], translation.methods[inst.symbol.index])
        result = VALUE_TYPES[inst.ty]
        parameters = [VALUE_TYPES[argument.ty] for argument in arguments]
        if self._catches_jumps(inst):
            self.code.op(opcodes.CONV_U)
            self.code.op_with(opcodes.CALL, catching_call(translation, result, parameters))
        else:
            self.code.op_with(opcodes.CALLI, translation.metadata.signature_token(method_signature(result, parameters)))

    def _select_by_mask(self, inst: Inst) -> None:
        """`b ^ ((a ^ b) & -test)`, as the JIT makes no conditional moves in loops."""
        code = self.code
        test, if_true, if_false = inst.args[0], inst.args[1], inst.args[2]
        self.value(test)
        if OPS[test.op].kind is not Kind.COMPARE:
            code.ops(_TO_BOOLEAN)
        if inst.ty is Ty.I64:
            code.op(opcodes.CONV_U8)
        code.ops(_TO_MASK)
        if if_true.op is Op.CONST and if_false.op is Op.CONST:
            self.constant(inst.ty, if_true.imm ^ if_false.imm)
        else:
            self.value(if_true)
            self._xor_with(if_false)
        code.op(opcodes.AND)
        self._xor_with(if_false)

    def _xor_with(self, value: Inst) -> None:
        if value.op is not Op.CONST or value.imm != 0:
            self.value(value)
            self.code.op(_XOR)

    def _block_operation(self, inst: Inst) -> None:
        size = inst.args[2]
        is_zero = inst.args[1].op is Op.CONST and inst.args[1].imm == 0
        by_routine = inst.op is Op.FILL and size.op is not Op.CONST and not is_zero
        self.address(inst.args[0], 0)
        if by_routine:
            self.code.op(opcodes.CONV_U)
        if inst.op is Op.COPY:
            self.address(inst.args[1], 0)
        else:
            self.value(inst.args[1])
            self.code.op(OPCODES["conv.u1"])  # Mono would use the upper bits too.
        if size.op is Op.CONST and 0 <= size.imm <= 0x7FFFFFFF:
            self.code.int32(size.imm)
        else:
            self._native(size)
        if by_routine:
            self.code.op(opcodes.CONV_U)
            self.code.op_with(opcodes.CALL, self._support.routine("Fill"))
        else:
            self.code.unaligned()
            self.code.op(OPCODES["cpblk" if inst.op is Op.COPY else "initblk"])

    def _uncommon(self, inst: Inst) -> None:
        op = inst.op
        if op is Op.THREAD_ADDRESS:
            self._displace(self._symbol_base(inst))
            self.code.op(self._to_pointer)
        elif op is Op.ALLOCA:
            self._native(inst.args[0])
            self._displace(_ALLOCA_ALIGNMENT)
            self.code.op(OPCODES["localloc"])
            self._round_up(_ALLOCA_ALIGNMENT)
            self.code.op(self._to_pointer)
        elif op is Op.FENCE:
            self._call_core(selection.FENCE)
        elif op is Op.BITCAST:
            self._bitcast(inst)
        elif op in _SLOW_CONVERSIONS and self._converts_by_routines:
            self.value(inst.args[0])
            name = f"Float{TYPES[inst.args[0].ty].bits}To{_SLOW_CONVERSIONS[op]}{TYPES[inst.ty].bits}"
            self.code.op_with(opcodes.CALL, self._support.routine(name))
        elif _routine_for(inst):
            if OPS[op].pure:
                self.value(inst.args[0])
            else:
                self.address(inst.args[0], 0)
                self.code.op(opcodes.CONV_U)
            self._values(inst.args[1:])
            self.code.op_with(opcodes.CALL, self._support.routine(_routine_for(inst)))
        elif op in selection.FORMULAS:
            self._formula(inst)
        else:
            self.value(inst.args[0])
            self.code.ops(selection.TYPED_SUFFIXES[op, inst.ty])

    def _bitcast(self, inst: Inst) -> None:
        """Clearing a float's sign need not leave the float registers."""
        bits = inst.args[0]
        clears_sign = bits.op is Op.AND and bits.args[1].op is Op.CONST and bits.args[1].imm == maximum(bits.ty)
        if (
            clears_sign
            and bits.args[0].op is Op.BITCAST
            and all(self._is_inlined[part.id] for part in [bits, bits.args[0]])
        ):
            name = f"float{TYPES[inst.ty].bits}"
            self.value(bits.args[0].args[0])
            self._call_core(f"{name} System.Math::Abs({name})")
        else:
            self.value(bits)
            self._call_core(selection.BITCASTS[inst.ty])

    def _formula(self, inst: Inst) -> None:
        ty = inst.args[0].ty
        for word in selection.FORMULAS[inst.op]:
            if word in ("a", "b"):
                self.value(inst.args[0 if word == "a" else 1])
            elif word == "zero":
                self.constant(ty, 0)
            elif word in ("bits", "bits-1"):
                self.code.int32(TYPES[ty].bits - (0 if word == "bits" else 1))
            else:
                self.code.op(OPCODES[word])

    def _call_core(self, method: str) -> None:
        self.code.op_with(opcodes.CALL, self._support.core_method(method))


def _gains_by_conversion_routines(fn: Function) -> bool:
    """Without a loop, the time saved would not repay compiling them."""
    if fn.symbol.body is None or not fn.symbol.body.flags & HAS_LOOP:
        return False
    return sum(1 for block in fn.blocks for inst in block.insts if inst.op in _SLOW_CONVERSIONS) <= _MOST_CONVERSIONS


def _is_fragile(ty: Ty, bits: int) -> bool:
    """As a constant, a signalling NaN turns quiet when the JIT widens it, and Mono for s390x loses a zero's sign."""
    if ty is Ty.F64:
        return bits == minimum(Ty.I64)
    return bits == 0x80000000 or (bits & 0x7FC00000 == 0x7F800000 and bits & 0x3FFFFF != 0)


def _is_carved(slot: Inst) -> bool:
    """Is the slot cut out of a larger space on entry, with its address in a local?"""
    return slot.flags > _FRAME_ALIGNMENT or slot.imm > _LARGEST_FRAME_TYPE


def _routine_for(inst: Inst) -> str:
    op = inst.op
    if op in selection.SIZED_ROUTINES:
        return f"{selection.SIZED_ROUTINES[op]}{TYPES[inst.ty].bits}"
    if inst.args[0].ty is not Ty.I64:
        return ""
    if op is Op.UNSIGNED_TO_FLOAT and inst.ty is Ty.F32:
        return "UnsignedToSingle"
    return "HighProduct" if op is Op.UMULH else "MultiplyOverflows" if op is Op.MUL_OVERFLOWS else ""
