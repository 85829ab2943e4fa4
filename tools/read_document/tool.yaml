name: read_document
description: Turns a workbook, a Word document, a deck or a PDF into text, for read_file.
hidden: true
command: node main.ts
input_schema:
  type: object
  properties:
    path: { type: string }
  required: [path]
output_schema: { type: string }
paths: { read: [path] }
timeout: 120
memory: 4096
