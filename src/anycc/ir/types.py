"""The types of values, and the scalars that memory and foreign functions hold."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Final

from anycc.target.data_model import DataModel


class Ty(IntEnum):
    """A value's type. A pointer is the integer of the data model's width."""

    VOID = 0
    I32 = 1
    I64 = 2
    F32 = 3
    F64 = 4


class Scalar(IntEnum):
    """What a load or store moves (up to F64), and the C types of a foreign function (all of them)."""

    VOID = 0
    I8 = 1
    U8 = 2
    I16 = 3
    U16 = 4
    I32 = 5
    I64 = 6
    F32 = 7
    F64 = 8
    BOOL = 9
    U32 = 10
    U64 = 11
    POINTER = 12


@dataclass(frozen=True)
class TyInfo:
    ty: Ty
    name: str
    bits: int
    scalar: Scalar


@dataclass(frozen=True)
class ScalarInfo:
    scalar: Scalar
    name: str
    size: int
    ty: Ty
    stored_as: Scalar


TYPES: Final = [
    TyInfo(Ty.VOID, "void", 0, Scalar.VOID),
    TyInfo(Ty.I32, "i32", 32, Scalar.I32),
    TyInfo(Ty.I64, "i64", 64, Scalar.I64),
    TyInfo(Ty.F32, "f32", 32, Scalar.F32),
    TyInfo(Ty.F64, "f64", 64, Scalar.F64),
]

SCALARS: Final = [
    ScalarInfo(Scalar.VOID, "void", 0, Ty.VOID, Scalar.VOID),
    ScalarInfo(Scalar.I8, "i8", 1, Ty.I32, Scalar.I8),
    ScalarInfo(Scalar.U8, "u8", 1, Ty.I32, Scalar.U8),
    ScalarInfo(Scalar.I16, "i16", 2, Ty.I32, Scalar.I16),
    ScalarInfo(Scalar.U16, "u16", 2, Ty.I32, Scalar.U16),
    ScalarInfo(Scalar.I32, "i32", 4, Ty.I32, Scalar.I32),
    ScalarInfo(Scalar.I64, "i64", 8, Ty.I64, Scalar.I64),
    ScalarInfo(Scalar.F32, "f32", 4, Ty.F32, Scalar.F32),
    ScalarInfo(Scalar.F64, "f64", 8, Ty.F64, Scalar.F64),
    ScalarInfo(Scalar.BOOL, "bool", 1, Ty.I32, Scalar.U8),
    ScalarInfo(Scalar.U32, "u32", 4, Ty.I32, Scalar.I32),
    ScalarInfo(Scalar.U64, "u64", 8, Ty.I64, Scalar.I64),
    # The data model decides the rest of this row: ask `stored_as`.
    ScalarInfo(Scalar.POINTER, "ptr", 0, Ty.VOID, Scalar.POINTER),
]


def is_float(ty: Ty) -> bool:
    return ty is Ty.F32 or ty is Ty.F64


def pointer_type(model: DataModel) -> Ty:
    return Ty.I64 if model.pointer_size == 8 else Ty.I32


def stored_as(scalar: Scalar, model: DataModel) -> Scalar:
    """The scalar that a load or store of `scalar` names."""
    if scalar is Scalar.POINTER:
        return TYPES[pointer_type(model)].scalar
    return SCALARS[scalar].stored_as


def value_type(scalar: Scalar, model: DataModel) -> Ty:
    return SCALARS[stored_as(scalar, model)].ty
