name: edit_pptx
verb: Edit
description: >-
  Fill a PowerPoint template or replace text in a deck, in its tables and notes too. All formatting is kept.
  "fill" gives {{placeholders}} their values, as {"name": "value"}. "replace" is [{find, with}], for every place where
  the exact text stands.
  A list in "fill", as {"items": [{"name": "Pen"}]}, repeats the table row that holds {{items.name}}.
  Give "save_as" to leave a template as it is.
keywords: pptx potx presentation slides update modify change 模板 幻灯片 替换 ppt deck 修改 演示文稿 文字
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
