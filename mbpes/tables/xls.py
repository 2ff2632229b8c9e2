"""A look inside an xls file before the workbook reader lays it out in memory."""

import struct

import olefile

from mbpes.tables.content import Content

_PAIR = struct.Struct("<HH")
# Record types of the format, [MS-XLS].
_BEGIN, _END, _PASSWORD, _NUMBERS_IN_A_ROW = 0x0809, 0x000A, 0x002F, 0x00BD
_FILLED = {0x0006, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E, _NUMBERS_IN_A_ROW}


def xls_area(content: Content) -> int:
    """The cells from A1 to the last filled one, over all sheets."""
    with content.binary() as stream, olefile.OleFileIO(stream) as container:
        name = next(filter(container.exists, ("Workbook", "Book")), None)
        return _area(container.openstream(name).read()) if name else 0


def _area(records: bytes) -> int:
    """A record is its type and size, and then, for a cell, its row and column."""
    area = height = width = depth = at = 0
    while at + 2 * _PAIR.size <= len(records):
        kind, size = _PAIR.unpack_from(records, at)
        if kind in _FILLED and depth == 1:  # A chart's points lie deeper.
            row, column = _PAIR.unpack_from(records, at + _PAIR.size)
            count = size // 6 - 1 if kind == _NUMBERS_IN_A_ROW else 1
            height, width = max(height, row + 1), max(width, column + count)
        elif kind == _BEGIN:
            if not depth:
                area, height, width = area + height * width, 0, 0
            depth += 1
        elif kind == _END:
            depth -= 1
        elif kind == _PASSWORD:
            break
        at += _PAIR.size + size
    return area + height * width
