"""A drawn grid, with its walls, as SVG and as plain text."""

from rulewright.codegen.diagram import canvas
from rulewright.dsl.graph.boards import square_name
from rulewright.dsl.syntax import tree

_SIDE, _MARGIN = 34, 22


def _size(grid: tree.Grid) -> tuple[int, int]:
    return max(s.row for s in grid.squares), max(s.column for s in grid.squares)


def grid_svg(grid: tree.Grid) -> str:
    (rows, columns), shapes, walls = _size(grid), [], []
    for column in range(1, columns + 1):
        letters = square_name(1, column)[:-1].upper()
        shapes.append(
            canvas.text(_MARGIN + (column - 0.5) * _SIDE, 15, letters, 12, canvas.CENTRED)
        )
    for row in range(1, rows + 1):
        shapes.append(
            canvas.text(10, _MARGIN + (row - 0.5) * _SIDE + 4, str(row), 12, canvas.CENTRED)
        )
    for square in grid.squares:
        x, y = _MARGIN + (square.column - 1) * _SIDE, _MARGIN + (square.row - 1) * _SIDE
        size = min(14, 52 / len(square.code))
        shapes.append(canvas.rectangle(x, y, _SIDE, _SIDE, 'fill="#f3f0e8" stroke="#999"'))
        shapes.append(
            canvas.text(x + _SIDE / 2, y + _SIDE / 2 + 5, square.code, size, canvas.CENTRED)
        )
        walls += [f"M{x + _SIDE} {y}v{_SIDE}"] * square.wall_right
        walls += [f"M{x} {y + _SIDE}h{_SIDE}"] * square.wall_below
    if walls:
        shapes.append(
            f'<path d="{"".join(walls)}" stroke="#000" stroke-width="4" stroke-linecap="round"/>'
        )
    width, height = (_MARGIN + count * _SIDE + 3 for count in (columns, rows))
    return canvas.drawing(width, height, grid.label or grid.name, shapes)


def grid_text(grid: tree.Grid) -> str:
    (rows, columns), lines = _size(grid), []
    squares = {(square.row, square.column): square for square in grid.squares}
    width = max(len(square.code) for square in grid.squares)
    for row in range(1, rows + 1):
        across = [squares.get((row, column)) for column in range(1, columns + 1)]
        lines.append(
            "".join(
                f"{s.code if s else '.':{width}} {'|' if s and s.wall_right else ' '} "
                for s in across
            )
        )
        lines.append(
            "".join(f"{'-' * width if s and s.wall_below else '':{width + 3}}" for s in across)
        )
    return "\n".join(line.rstrip() for line in lines if line.strip()) + "\n"
