name: sql_query
description: >-
  Runs one read-only SQLite SELECT over workbooks, CSV and SQLite files, joins included. Leave out query first, to see
  the tables and columns. Dates are ISO text, and rowid is the sheet's row number.
keywords: sql database sqlite excel xlsx xls csv tsv spreadsheet table filter join count average pivot lookup 查询 表格 数据库 筛选 关联 平均
verb: Query
# Short-lived rows would otherwise fill 100 MiB more before they are collected.
command: node --max-semi-space-size=8 main.ts
input_schema:
  type: object
  properties:
    paths: { type: array, items: { type: string, minLength: 1 }, minItems: 1, maxItems: 50 }
    query: { type: string }
    limit: { type: integer, minimum: 1, maximum: 10000, description: Rows to return. 200 if left out }
    header_row: { type: integer, minimum: 0, description: 0 for none. Found if left out }
    last_row: { type: integer, minimum: 1 }
    decimal: { enum: [".", ","], description: "Only if asked for, as are the next three" }
    date_order: { enum: [dmy, mdy, ymd] }
    currency: { type: string }
    encoding: { type: string }
  required: [paths]
paths: { read: [paths], beside: [-wal, -journal] }
timeout: 120
memory: 4096
