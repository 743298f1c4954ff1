// Changes to a grid of cells (components/editor/matrix_draft.py). Each returns a new grid.

/** @typedef {{ cells: string[][], rows: string[], columns: string[] }} Grid */

export const LARGEST = 20;

/**
 * New cells hold 0, so that the game can still be played.
 * @param {Grid} grid
 * @returns {Grid}
 */
export function resized({ cells, rows, columns }, height, width) {
  const fitted = (list, length, blank) => Array.from({ length }, (_, k) => list?.[k] ?? blank);
  return {
    cells: fitted(cells, height, []).map((row) => fitted(row, width, "0")),
    rows: fitted(rows, height, ""),
    columns: fitted(columns, width, ""),
  };
}

/**
 * Row −1 and column −1 are the labels.
 * @param {Grid} grid
 */
export const textAt = ({ cells, rows, columns }, row, column) =>
  row < 0 ? columns[column] : column < 0 ? rows[row] : cells[row][column];

/**
 * Writes a block of texts from one place on, as a spreadsheet pastes. The grid grows to hold it.
 * @param {Grid} grid
 * @param {string[][]} block
 * @returns {Grid}
 */
export function withBlock(grid, top, left, block) {
  const height = Math.max(grid.rows.length, top + block.length);
  const changed = resized(grid, height, Math.max(grid.columns.length, ...block.map((row) => left + row.length)));
  block.forEach((texts, down) =>
    texts.forEach((text, across) => {
      const [row, column] = [top + down, left + across];
      if (row < 0) changed.columns[column] = text;
      else if (column < 0) changed.rows[row] = text;
      else changed.cells[row][column] = text;
    }),
  );
  return changed;
}

/**
 * @param {Grid} grid
 * @returns {Grid}
 */
export const withoutRow = ({ cells, rows, columns }, row) => ({
  cells: cells.filter((_, k) => k !== row),
  rows: rows.filter((_, k) => k !== row),
  columns,
});

/**
 * @param {Grid} grid
 * @returns {Grid}
 */
export const withoutColumn = ({ cells, rows, columns }, column) => ({
  cells: cells.map((row) => row.filter((_, k) => k !== column)),
  rows,
  columns: columns.filter((_, k) => k !== column),
});
