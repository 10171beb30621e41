"""Whole rows as values in compiled code: `load`, `store`, `dots`, `a + b`, `a * b` and the like.

This is the only low-level module. A row's width is part of its type, so the compiler unrolls every loop
over it and keeps it in vector registers. The instructions are LLVM's portable ones, which it translates
for x86 and ARM alike. Nothing here checks a row number.
"""

import operator
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import config, extending, njit, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import lower_builtin, models, register_model, type_callable

_FEATURES: Any = config.CPU_FEATURES  # type: ignore[attr-defined]  # None, unless the user has chosen them
# The float32s in one block, which is one register of AVX-512 or of AVX2.
LANES = 16 if "+avx512f" in (get_host_cpu_features() if _FEATURES is None else _FEATURES) else 8
GROUP = 6  # the rows that `dots` takes at once: a target and the usual five noise words
_LINE = 16  # float32s in one 64-byte cache line
_BLOCK, _INT = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
_PICK = ir.VectorType(_INT, LANES)  # which lanes a shuffle takes
# Sums may be reordered, but NaN keeps its meaning: a run that diverges must be caught, not crash.
_FLAGS = ("reassoc", "contract", "nsz", "arcp")

_MATHS: Any = {"fastmath": set(_FLAGS), "error_model": "numpy"}
CACHED: list[Any] = []


def compiled(function: Callable, **options: Any) -> Any:
    CACHED.append(njit(nogil=True, cache=True, **_MATHS, **options)(function))
    return CACHED[-1]


# For code that makes no array: otherwise numba counts references to each one at every step, atomically.
# Undocumented options such as this one are the reason for the upper bound in pyproject.toml.
in_place = partial(compiled, _nrt=False)
# LLVM does the inlining. When numba does it, a sum built up in a loop can silently stay zero.
inlined = njit(forceinline=True, **_MATHS | {"_nrt": False, "no_cpython_wrapper": True})
intrinsic: Any = extending.intrinsic  # it removes the first argument, which type checkers cannot follow


class _Place(NamedTuple):
    address: int
    blocks: tuple[int, ...]  # only its length matters: numba compiles once for each length


class Table(_Place):
    """A matrix whose rows are padded with zeros to whole cache lines, and start on one.

    Compiled code sees only its address, since numba would count references to an array at every use.
    """

    values: np.ndarray


def _stride(blocks: int) -> int:
    return -(-blocks * LANES // _LINE) * _LINE


def empty_table(rows: int, dim: int) -> Table:
    blocks = -(-dim // LANES)
    memory = np.zeros(rows * _stride(blocks) + _LINE, dtype=np.float32)
    values = memory[-memory.ctypes.data // 4 % _LINE :][: rows * _stride(blocks)].reshape(rows, -1)
    table = Table(values.ctypes.data, (0,) * blocks)
    table.values = values
    return table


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


def _places(builder: Any, table: Any, row: Any) -> list[Any]:
    """Where each block of a row lies."""
    blocks = table.type.elements[1].count
    data = builder.inttoptr(builder.extract_value(table, 0), _BLOCK.as_pointer())
    first = builder.mul(row, row.type(_stride(blocks) // LANES))
    return [builder.gep(builder.gep(data, [first]), [_INT(block)]) for block in range(blocks)]


def _blocks(builder: Any, row: Any) -> list[Any]:
    return [builder.extract_value(row, block) for block in range(row.type.count)]


def _row(builder: Any, blocks: Iterable[Any]) -> Any:
    blocks = list(blocks)
    row = ir.ArrayType(_BLOCK, len(blocks))(None)
    for number, block in enumerate(blocks):
        row = builder.insert_value(row, block, number)
    return row


def _call(builder: Any, name: str, returns: Any, *args: Any, **options: Any) -> Any:
    kind = ir.FunctionType(returns, [arg.type for arg in args])
    function = builder.module.globals.get(name) or ir.Function(builder.module, kind, name)
    return builder.call(function, args, **options)


def _operation(signature: Callable) -> Callable:
    """Make a function of compiled code from `emit(builder, *arguments)`, typed by `signature(*types)`."""

    def decorate(emit: Callable) -> Any:
        def typed(*kinds: Any) -> Any:
            return signature(*kinds), lambda context, builder, _, arguments: emit(builder, *arguments)

        shapes = [  # numba reads the number of arguments from the definition
            lambda typing, a: typed(a),
            lambda typing, a, b: typed(a, b),
            lambda typing, a, b, c: typed(a, b, c),
            lambda typing, a, b, c, d: typed(a, b, c, d),
        ]
        return intrinsic(shapes[signature.__code__.co_argcount - 1])

    return decorate


@_operation(lambda table, row: _Row(len(table[1]))(table, types.int64))
def load(builder: Any, table: Any, row: Any) -> Any:
    return _row(builder, [builder.load(place, align=4 * LANES) for place in _places(builder, table, row)])


@_operation(lambda table, row, value: types.void(table, types.int64, _Row(len(table[1]))))
def store(builder: Any, table: Any, row: Any, value: Any) -> None:
    for block, place in zip(_blocks(builder, value), _places(builder, table, row), strict=True):
        builder.store(block, place, align=4 * LANES)


def _entry(builder: Any, table: Any, row: Any, column: Any) -> Any:
    return builder.gep(
        builder.bitcast(_places(builder, table, row)[0], ir.FloatType().as_pointer()), [column]
    )


@_operation(lambda table, row, column: types.float32(table, types.int64, types.int64))
def entry(builder: Any, table: Any, row: Any, column: Any) -> Any:
    return builder.load(_entry(builder, table, row, column))


@_operation(lambda table, row, column, value: types.void(table, types.int64, types.int64, types.float32))
def set_entry(builder: Any, table: Any, row: Any, column: Any, value: Any) -> None:
    builder.store(value, _entry(builder, table, row, column))


def _fetch_ahead(*, to_write: bool, nearness: int) -> Any:
    @_operation(lambda table, row: types.void(table, types.int64))
    def fetch(builder: Any, table: Any, row: Any) -> None:
        for place in _places(builder, table, row)[:: _LINE // LANES]:
            byte = builder.bitcast(place, ir.IntType(8).as_pointer())
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), byte, *map(_INT, (int(to_write), nearness, 1)))

    return fetch


# Start bringing a row into the second-level cache, which can await more rows at once than the first.
prefetch = _fetch_ahead(to_write=False, nearness=2)
# Start taking a row into the first, and away from other cores. Better when only a row or two are awaited.
claim = _fetch_ahead(to_write=True, nearness=3)


@_operation(lambda table: _Row(len(table[1]))(table))
def zero_row(builder: Any, table: Any) -> Any:
    return ir.ArrayType(_BLOCK, table.type.elements[1].count)(None)


@_operation(lambda row: types.float32(row))
def total(builder: Any, row: Any) -> Any:
    blocks = _blocks(builder, row)
    for block in blocks[1:]:
        blocks[0] = builder.fadd(blocks[0], block, flags=_FLAGS)
    zero = ir.FloatType()(0)
    return _call(builder, f"llvm.vector.reduce.fadd.v{LANES}f32", zero.type, zero, blocks[0], fastmath=_FLAGS)


@_operation(lambda v, table, rows: _Row(1)(v, table, types.UniTuple(types.int64, GROUP)))
def dots(builder: Any, v: Any, table: Any, rows: Any) -> Any:
    """The dot products of v with a GROUP of rows, in the first lanes of one block."""

    def fold(a: Any, b: Any, first: list[int], step: int) -> Any:
        """Add each of the `first` lanes of a and b, side by side, to the lane `step` further on."""
        picks = (_PICK([lane + shift for lane in first]) for shift in (0, step))
        return builder.fadd(*(builder.shuffle_vector(a, b, pick) for pick in picks))

    places = [_places(builder, table, builder.extract_value(rows, k)) for k in range(GROUP)]
    sums = [_BLOCK(None)] * LANES
    for block, x in enumerate(_blocks(builder, v)):
        for k in range(GROUP):
            factors = x, builder.load(places[k][block], align=4 * LANES)
            sums[k] = _call(builder, f"llvm.fmuladd.v{LANES}f32", _BLOCK, *factors, sums[k])
    # Folding the blocks into each other sums across all of them at the cost of about two.
    while len(sums) > 1:
        step = LANES // len(sums)
        first = [lane - step + LANES if lane & step else lane for lane in range(LANES)]
        if step < 4:  # within each four lanes, this order is one instruction
            step, first = 1, [four + k for four in range(0, LANES, 4) for k in (0, 2, LANES, LANES + 2)]
        sums = [fold(a, b, first, step) for a, b in zip(sums[::2], sums[1::2], strict=True)]
    return _row(builder, sums)


def _entry_by_entry(function: Callable, operation: Callable[[Any, Any, Any], Any]) -> None:
    """Define `function` for two rows, or a row and a number, by what `operation` does to two blocks."""

    @type_callable(function)
    def result(_: Any) -> Callable:
        return lambda a, b: a if isinstance(a, _Row) else b if isinstance(b, _Row) else None

    @lower_builtin(function, _Row, _Row)
    @lower_builtin(function, _Row, types.Number)
    @lower_builtin(function, types.Number, _Row)
    def emit(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        def spread(x: Any, kind: Any) -> list[Any]:
            if isinstance(kind, _Row):
                return _blocks(builder, x)
            single = builder.insert_element(
                _BLOCK(None), context.cast(builder, x, kind, types.float32), _INT(0)
            )
            return [builder.shuffle_vector(single, single, _PICK(None))] * signature.return_type.blocks

        xs, ys = map(spread, pair, signature.args)
        return _row(builder, [operation(builder, x, y) for x, y in zip(xs, ys, strict=True)])


def _over_root(builder: Any, x: Any, y: Any) -> Any:
    root = _call(builder, f"llvm.sqrt.v{LANES}f32", _BLOCK, y, fastmath=("fast",))
    return builder.fdiv(x, root, flags=("fast",))


def over_root(a: Any, b: Any) -> Any:
    """a / √b."""


def with_sign(a: Any, b: Any) -> Any:
    """a, with the sign of b."""


def least(a: Any, b: Any) -> Any:
    """The smaller, entry by entry."""


_entry_by_entry(over_root, _over_root)
_entry_by_entry(with_sign, lambda builder, x, y: _call(builder, f"llvm.copysign.v{LANES}f32", _BLOCK, x, y))
_entry_by_entry(least, lambda builder, x, y: builder.select(builder.fcmp_ordered("<", x, y), x, y))
_entry_by_entry(operator.add, lambda builder, x, y: builder.fadd(x, y, flags=_FLAGS))
_entry_by_entry(operator.iadd, lambda builder, x, y: builder.fadd(x, y, flags=_FLAGS))
_entry_by_entry(operator.sub, lambda builder, x, y: builder.fsub(x, y, flags=_FLAGS))
_entry_by_entry(operator.mul, lambda builder, x, y: builder.fmul(x, y, flags=_FLAGS))
_entry_by_entry(operator.truediv, lambda builder, x, y: builder.fdiv(x, y, flags=_FLAGS))
