name: word_count
# The model finds the tool by these words, and decides from them when to use it.
description: Count the lines and words of a text file.
command: node main.mjs

input_schema:
  type: object
  properties:
    path:
      type: string
      description: The file to count
  required: [path]

output_schema:
  type: object
  properties:
    lines: { type: integer }
    words: { type: integer }
  required: [lines, words]

# The arguments that hold paths. The program can reach no other file of yours.
paths:
  read: [path]
  # write: [output]
  # edit: [document]

# hosts: [api.example.com]
# secrets: [API_KEY]
