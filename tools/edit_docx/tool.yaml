name: edit_docx
verb: Edit
description: >-
  Fill a Word template or replace text in a Word document, in its tables, headers and footers too. All formatting is
  kept.
  "fill" gives {{placeholders}} their values, as {"name": "value"}. "replace" is [{find, with}], for every place where
  the exact text stands.
  A list in "fill", as {"items": [{"name": "Pen"}]}, repeats the table row that holds {{items.name}}.
  Give "save_as" to leave a template as it is.
keywords: docx dotx update modify change form contract invoice letter merge 模板 文档 替换 word 修改 填写 合同
command: node main.ts
input_schema:
  type: object
  required: [path]
  properties:
    path: { type: string }
    save_as: { type: string }
    fill: { type: object }
    replace: { type: array, items: { type: object } }
paths: { edit: [path], write: [save_as] }
