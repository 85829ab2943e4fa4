name: edit_xlsx
verb: Edit
description: >-
  Change an Excel workbook: set cells, append rows, add columns, sheets or charts, or fill a template. Its formulas,
  styles and charts are kept.
  "cells" is {"B2": 5, "Other!C3": {formula: "=SUM(B2:B9)", format?}}. Dates are written 2026-03-31, and text that
  starts with = stays text.
  "append_rows" takes lists of cells, or {heading: cell}. They go above any totals, and formulas are copied down.
  "add_columns" is [{header, formula: "=[Units]*[Price]" or values: [cells], format?: such as 0.0%, total?: true}].
  "add_charts" is [{type: column|bar|line|pie, title, categories: a heading, series: [headings]}]. "add_sheets" takes
  sheets as write_xlsx does.
  "fill" gives {{placeholders}} their values, as {"name": "value"}. "replace" is [{find, with}], for every place where
  the exact text stands.
  Name the "sheet" if there are several. Give "header_row" only if the wrong headings are found. "save_as" leaves the
  original as it is.
keywords: spreadsheet update modify insert formula column row xls xlsm 表格 修改 excel 列 行 添加 公式 单元格 工作簿
command: node main.ts
input_schema:
  type: object
  required: [path]
  properties:
    path: { type: string }
    save_as: { type: string }
    sheet: { type: string }
    header_row: { type: integer }
    cells: { type: object }
    append_rows: { type: array }
    add_columns: { type: array, items: { type: object } }
    add_sheets: { type: array, items: { type: object } }
    add_charts: { type: array, items: { type: object } }
    fill: { type: object }
    replace: { type: array, items: { type: object } }
paths: { edit: [path], write: [save_as] }
