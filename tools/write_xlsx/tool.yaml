name: write_xlsx
verb: Write
description: >-
  Create an Excel workbook (.xlsx) with tables, formulas and charts. To change one that exists, use edit_xlsx.
  A sheet is {name, columns, rows, charts?}. A column is a heading, or {header, format?: such as #,##0.00 or 0.0%,
  formula?: such as "=[Units]*[Price]" for every row, total?: true for a sum beneath}. Headings go in row 1.
  A row is a list of cells: a number, text, a date as 2026-03-31, or {formula: "=SUM(B2:B9)", format?}. Text that
  starts with = stays text.
  A chart is {type: column|bar|line|pie, title, categories: a heading, series: [headings], stacked?}, with a point for
  each row, so chart a sheet of totals.
keywords: spreadsheet export save make new table report 表格 电子表格 excel create file 生成 创建 新建 导出 工作簿
command: node main.ts
input_schema:
  type: object
  required: [path, sheets]
  properties:
    path: { type: string }
    sheets: { type: array, items: { type: object } }
paths: { write: [path] }
