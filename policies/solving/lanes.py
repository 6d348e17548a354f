"""Sixteen float32 numbers as one value inside a kernel, for loops that numba would not vectorise.

LLVM maps them onto whatever vector registers the processor has. Nothing here checks an index.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from regretless.games.support.arrays import Array

LANES = 16
Lanes = Any  # exists only in compiled code

_FLOATS, _WORDS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
_HALVES = ir.VectorType(ir.IntType(16), LANES)
_CACHE_LINE = 64


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def aligned_zeros(shape: tuple[int, ...], dtype: type = np.float32) -> Array:
    """Starts on a cache line, so that no load of lanes straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, dtype=np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


def in_blocks(items: Array, padding: int) -> Array:
    """[block, lane]"""
    return np.pad(items, (0, -len(items) % LANES), constant_values=padding).reshape(-1, LANES)


def _address(context: Any, builder: Any, kind: Any, array: Any, index: list[Any]) -> Any:
    fields = context.make_array(kind)(context, builder, array)
    return cgutils.get_item_pointer(context, builder, kind, fields, index)


def _pointer(context: Any, builder: Any, signature: Any, args: Any, vector: Any) -> Any:
    """To `args[0][args[1]]`, where the index is a tuple."""
    parts = zip(cgutils.unpack_tuple(builder, args[1]), signature.args[1], strict=True)
    index = [context.cast(builder, part, kind, types.intp) for part, kind in parts]
    address = _address(context, builder, signature.args[0], args[0], index)
    return builder.bitcast(address, vector.as_pointer())


def _each(vector: Any, number: float) -> Any:
    return ir.Constant(vector, [number] * LANES)


def _broadcast(builder: Any, vector: Any, number: Any) -> Any:
    single = builder.insert_element(ir.Constant(vector, None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(single, single, _each(_WORDS, 0))


@intrinsic  # type: ignore[untyped-decorator]
def splat(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _broadcast(builder, _FLOATS, context.cast(builder, args[0], number, types.float32))

    return _lanes(number), emit


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, args, _FLOATS), align=4)

    return _lanes(array, index), emit


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _pointer(context, builder, signature, args, _FLOATS), align=4)

    return types.void(array, index, value), emit


def _binary(instruction: Callable[[Any, Any, Any], Any]) -> Any:
    def typed(_: Any, left: Any, right: Any) -> Any:
        return _lanes(left, right), lambda _, builder, __, args: instruction(builder, *args)

    return intrinsic(typed)


def _define(name: str, *operators: Any) -> None:
    apply = _binary(lambda builder, *pair: getattr(builder, name)(*pair, flags=["contract"]))

    def typed(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if left == right == _lanes else None

    for symbol in operators:
        overload(symbol, strict=False)(typed)


def _choose(builder: Any, comparison: str, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(comparison, left, right), left, right)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub)
_define("fmul", operator.mul)
_define("fdiv", operator.truediv)
maximum = _binary(lambda builder, left, right: _choose(builder, ">", left, right))


# A number from 0 to 8,000 packs into 16 bits: 5 of exponent and 11 of mantissa, taken from the
# float32 of the number plus `_OFFSET`. That keeps 0 exact, and needs no half-precision hardware.
_OFFSET, _LARGEST, DROPPED_BITS = 2.0**-19, 8000.0, 12
_OFFSET_BITS = int(np.float32(_OFFSET).view(np.int32))
LEAST_PACKED = _OFFSET / 2**11


def packed(numbers: Array) -> Array:
    bits = (numbers + _OFFSET).astype(np.float32).view(np.int32) - _OFFSET_BITS
    return np.asarray(bits + (1 << DROPPED_BITS - 1) >> DROPPED_BITS, dtype=np.uint16)


def unpacked(codes: Array) -> Array:
    return ((codes.astype(np.int32) << DROPPED_BITS) + _OFFSET_BITS).view(np.float32) - _OFFSET


@intrinsic  # type: ignore[untyped-decorator]
def load_packed(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        codes = builder.load(_pointer(context, builder, signature, args, _HALVES), align=2)
        bits = builder.shl(builder.zext(codes, _WORDS), _each(_WORDS, DROPPED_BITS))
        number = builder.bitcast(builder.add(bits, _each(_WORDS, _OFFSET_BITS)), _FLOATS)
        return builder.fsub(number, _each(_FLOATS, _OFFSET))

    return _lanes(array, index), emit


@intrinsic  # type: ignore[untyped-decorator]
def store_packed(_: Any, array: Any, index: Any, value: Any, rounding: Any) -> Any:
    """`rounding` is added to the dropped bits. If it varies, small steps add up without bias."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        number = _choose(builder, "<", args[2], _each(_FLOATS, _LARGEST))
        bits = builder.bitcast(builder.fadd(number, _each(_FLOATS, _OFFSET)), _WORDS)
        shift = context.cast(builder, args[3], rounding, types.int32)
        shift = builder.sub(shift, ir.IntType(32)(_OFFSET_BITS))
        bits = builder.add(bits, _broadcast(builder, _WORDS, shift))
        codes = builder.trunc(builder.lshr(bits, _each(_WORDS, DROPPED_BITS)), _HALVES)
        builder.store(codes, _pointer(context, builder, signature, args, _HALVES), align=2)

    return types.void(array, index, value, rounding), emit


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Four perfect shuffles transpose a square of sixteen."""
    half = LANES // 2
    zips = [[start + at // 2 + at % 2 * LANES for at in range(LANES)] for start in (0, half)]
    for _ in range(half.bit_length()):
        rows = [
            builder.shuffle_vector(rows[row], rows[row + half], ir.Constant(_WORDS, order))
            for row in range(half)
            for order in zips
        ]
    return rows


def _transposer(into_lanes: bool) -> Any:
    def typed(_: Any, wide: Any, rows: Any, column: Any, narrow: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
            def pointer(kind: Any, array: Any, *index: Any) -> Any:
                address = _address(context, builder, kind, array, list(index))
                return builder.bitcast(address, _FLOATS.as_pointer())

            steps = [context.get_constant(types.intp, step) for step in range(LANES)]
            listed = [builder.load(_address(context, builder, rows, args[1], [it])) for it in steps]
            across = [pointer(wide, args[0], row, args[2]) for row in listed]
            down = [pointer(narrow, args[3], builder.add(args[2], it), steps[0]) for it in steps]
            sources, targets = (across, down) if into_lanes else (down, across)
            square = _transposed(builder, [builder.load(it, align=4) for it in sources])
            for vector, target in zip(square, targets, strict=True):
                builder.store(vector, target, align=4)

        return types.void(wide, rows, types.intp, narrow), emit

    return intrinsic(typed)


# (wide, rows, column, narrow): narrow[column + i, j] from wide[rows[j], column + i], and back.
rows_to_lanes, lanes_to_rows = _transposer(into_lanes=True), _transposer(into_lanes=False)
