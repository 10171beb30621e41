"""Whole rows as values in compiled code: `load`, `store`, `dot`, `a + b`, `a * b` and the like.

This is the only low-level module. A row's width is part of its type, so the compiler unrolls every loop
over it and keeps it in vector registers. The instructions are LLVM's portable ones, which it translates
for x86 and ARM alike. Nothing here checks a row number.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

LANES = 16  # float32s in one 64-byte cache line
_BLOCK = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)
# Sums may be reordered, but NaN keeps its meaning: a run that diverges must be caught, not crash.
_FLAGS = ("reassoc", "contract", "nsz", "arcp")

# LLVM inlines the operators. When numba does it, a sum built up in a loop can silently stay zero.
_INLINE: Any = {"strict": False, "jit_options": {"forceinline": True}}
intrinsic: Any = extending.intrinsic  # it removes the first argument, which type checkers cannot follow
_COMPILE: Any = {"nogil": True, "cache": True, "fastmath": set(_FLAGS), "error_model": "numpy"}
compiled = njit(**_COMPILE)
# For code that makes no array. Otherwise numba counts references to each array in each step, atomically.
in_place = njit(**_COMPILE | {"_nrt": False})
inlined = njit(inline="always", fastmath=set(_FLAGS), error_model="numpy")


class Table(NamedTuple):
    """A matrix whose rows are padded with zeros to whole cache lines, and start on one."""

    values: np.ndarray
    blocks: tuple[int, ...]  # only its length matters: numba compiles once for each length


def empty_table(rows: int, dim: int) -> Table:
    blocks = -(-dim // LANES)
    memory = np.zeros((rows * blocks + 1) * LANES, dtype=np.float32)
    start = -memory.ctypes.data // 4 % LANES
    return Table(memory[start : start + rows * blocks * LANES].reshape(rows, blocks * LANES), (0,) * blocks)


def table_of(matrix: np.ndarray) -> Table:
    table = empty_table(*matrix.shape)
    table.values[:, : matrix.shape[1]] = matrix
    return table


class _Row(types.Type):
    def __init__(self, blocks: int) -> None:
        self.blocks = blocks
        super().__init__(f"Row{blocks}")


@register_model(_Row)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: _Row) -> None:
        super().__init__(manager, row, ir.ArrayType(_BLOCK, row.blocks))


def _addresses(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """Where each block of row args[1] lies in the table args[0]."""
    array_type, blocks = signature.args[0]
    data = context.make_array(array_type)(context, builder, builder.extract_value(args[0], 0)).data
    row = context.cast(builder, args[1], signature.args[1], types.intp)
    first = builder.gep(builder.bitcast(data, _BLOCK.as_pointer()), [builder.mul(row, row.type(len(blocks)))])
    return [builder.gep(first, [_INT(block)]) for block in range(len(blocks))]


def _zipped_blocks(builder: Any, *rows: Any) -> Iterator[list[Any]]:
    return ([builder.extract_value(row, block) for row in rows] for block in range(rows[0].type.count))


def _call(builder: Any, name: str, returns: Any, args: list[Any], **options: Any) -> Any:
    kind = ir.FunctionType(returns, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args, **options)


@intrinsic
def load(typing: Any, table: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        places = _addresses(context, builder, signature, args)
        return cgutils.pack_array(builder, [builder.load(place, align=4) for place in places])

    return _Row(len(table[1]))(table, row), emit


@intrinsic
def store(typing: Any, table: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for block, place in enumerate(_addresses(context, builder, signature, args)):
            builder.store(builder.extract_value(args[2], block), place, align=4)

    return types.void(table, row, _Row(len(table[1]))), emit


def _fetch_ahead(*, to_write: bool, nearness: int) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for place in _addresses(context, builder, signature, args):
            byte = builder.bitcast(place, cgutils.voidptr_t)
            _call(
                builder,
                "llvm.prefetch.p0",
                ir.VoidType(),
                [byte, _INT(int(to_write)), _INT(nearness), _INT(1)],
            )

    return intrinsic(lambda typing, table, row: (types.void(table, row), emit))


# Start bringing a row into the second-level cache, which can await more rows at once than the first.
prefetch = _fetch_ahead(to_write=False, nearness=2)
# Start taking a row into the first, and away from other cores. Better when only a row or two are awaited.
claim = _fetch_ahead(to_write=True, nearness=3)


@intrinsic
def zero_row(typing: Any, table: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return ir.ArrayType(_BLOCK, len(table[1]))(None)

    return _Row(len(table[1]))(table), emit


@intrinsic
def dot(typing: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        total = _BLOCK(None)
        for x, y in _zipped_blocks(builder, *args):
            total = builder.fadd(total, builder.fmul(x, y, flags=_FLAGS), flags=_FLAGS)
        zero = ir.FloatType()(0)
        return _call(
            builder, f"llvm.vector.reduce.fadd.v{LANES}f32", zero.type, [zero, total], fastmath=_FLAGS
        )

    return types.float32(a, b), emit


def _entry_by_entry(operation: Callable[[Any, Any, Any], Any]) -> Any:
    """A function of two rows, from what `operation(builder, x, y)` does to two blocks."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.pack_array(builder, [operation(builder, *xy) for xy in _zipped_blocks(builder, *args)])

    return intrinsic(lambda typing, a, b: (a(a, b), emit))


def _over_root(builder: Any, x: Any, y: Any) -> Any:
    root = _call(builder, f"llvm.sqrt.v{LANES}f32", _BLOCK, [y], fastmath=("fast",))
    return builder.fdiv(x, root, flags=("fast",))


_add = _entry_by_entry(lambda builder, x, y: builder.fadd(x, y, flags=_FLAGS))
_multiply = _entry_by_entry(lambda builder, x, y: builder.fmul(x, y, flags=_FLAGS))
over_root = _entry_by_entry(_over_root)  # a / √b


@intrinsic
def _scale(typing: Any, number: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        single = builder.insert_element(_BLOCK(None), args[0], _INT(0))
        spread = builder.shuffle_vector(single, single, ir.VectorType(_INT, LANES)(None))
        products = [builder.fmul(spread, x, flags=_FLAGS) for (x,) in _zipped_blocks(builder, args[1])]
        return cgutils.pack_array(builder, products)

    return row(types.float32, row), emit


@overload(operator.add, **_INLINE)
@overload(operator.iadd, **_INLINE)
def _row_plus_row(a: Any, b: Any) -> Callable | None:
    return (lambda a, b: _add(a, b)) if isinstance(a, _Row) and a == b else None


@overload(operator.mul, **_INLINE)
def _times_row(a: Any, b: Any) -> Callable | None:
    if isinstance(a, _Row) and a == b:
        return lambda a, b: _multiply(a, b)
    return (lambda a, b: _scale(a, b)) if isinstance(a, types.Number) and isinstance(b, _Row) else None
