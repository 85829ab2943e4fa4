/** One row of a table on one line. */
export const rowText = (cells: string[]) =>
  `| ${cells.map((cell) => (/[|\r\n]/.test(cell) ? cell.replaceAll('|', '\\|').replace(/\r\n?|\n/g, '<br>') : cell)).join(' | ')} |`;
