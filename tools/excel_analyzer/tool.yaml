name: excel_analyzer
description: >-
  Analyses a table in a workbook or CSV file: exact totals, growth on the previous period, top groups, and anomalies
  with row and reason. Only path is needed. Pass on what the result's notes say. For other questions use sql_query.
keywords: excel xlsx xls csv tsv spreadsheet sales revenue report analyse analyze analysis summary sum trend outliers 分析 表格 销售 数据 汇总 统计 增长 异常 趋势
verb: Analyse
# Short-lived rows would otherwise fill 100 MiB more before they are collected.
command: node --max-semi-space-size=8 main.ts
input_schema:
  type: object
  properties:
    path: { type: string, minLength: 1 }
    sheet: { type: string }
    value: { type: string, description: The column to add up }
    date: { type: string, description: The column of dates }
    group: { type: string, description: The column to rank by }
    period: { enum: [day, week, month, quarter, year] }
    top: { type: integer, minimum: 1, maximum: 100, description: How many groups and anomalies }
    header_row: { type: integer, minimum: 0, description: 0 for none. Found if left out }
    last_row: { type: integer, minimum: 1 }
    decimal: { enum: [".", ","], description: "Only if asked for, as are the next three" }
    date_order: { enum: [dmy, mdy, ymd] }
    currency: { type: string }
    encoding: { type: string }
  required: [path]
paths: { read: [path] }
timeout: 300
memory: 4096
