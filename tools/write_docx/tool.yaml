name: write_docx
verb: Write
description: >-
  Create a Word document (.docx) from Markdown, with headings, lists, tables, links, footnotes, charts and pictures.
  To change one that exists, use edit_docx.
  In the Markdown, a paragraph that is only [chart 1] places the first chart, and [page break] starts a page.
  A picture is ![description](logo.png), and its file must be listed in "pictures" too.
  A chart is {type: column|bar|line|pie, title, categories: [labels], series: [{name, values: [numbers]}], format?:
  such as $#,##0 or 0%, stacked?}.
keywords: report letter memo minutes export save make new 文档 报告 word create 写 生成 创建 新建 纪要
command: node main.ts
input_schema:
  type: object
  required: [path, markdown]
  properties:
    path: { type: string }
    markdown: { type: string }
    charts: { type: array, items: { type: object } }
    pictures: { type: array, items: { type: string } }
    paper: { type: string, enum: [a4, letter] }
    landscape: { type: boolean }
paths: { read: [pictures], write: [path] }
