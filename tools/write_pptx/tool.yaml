name: write_pptx
verb: Write
description: >-
  Create a PowerPoint deck (.pptx) from a list of slides, with key figures, bullets, tables, charts and pictures.
  A slide is {title, subtitle?, figures?: [{label, value, note?}], bullets?: [text], table?: {columns: [headings],
  rows: [[cells]]}, chart?, picture?: a file's path, notes?}. One with only a title and a subtitle is a cover, so start
  with one.
  Let each title state the finding. Bullets take **bold**, and two leading spaces make a sub-point. Layout is
  automatic, and what does not fit goes on to more slides.
  A chart is {type: column|bar|line|pie, title, categories: [labels], series: [{name, values: [numbers]}], format?:
  such as $#,##0 or 0%, stacked?}.
keywords: presentation slides weekly report make new 幻灯片 演示文稿 周报 ppt create 做 生成 创建 新建
command: node main.ts
input_schema:
  type: object
  required: [path, slides]
  properties:
    path: { type: string }
    slides: { type: array, items: { type: object } }
paths: { read: ["slides[].picture"], write: [path] }
