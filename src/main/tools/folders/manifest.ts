import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';

const list = z.array(z.string()).default([]);
const schema = z.record(z.string(), z.unknown());

const fields = z.strictObject({
  name: z.string(),
  description: z.string(),
  keywords: z.string().optional(),
  verb: z.string().optional(),
  hidden: z.boolean().default(false),
  command: z.string().transform((line) => line.split(' ')),
  input_schema: schema,
  output_schema: schema.optional(),
  paths: z.strictObject({ read: list, write: list, edit: list, beside: list }).prefault({}),
  hosts: list,
  secrets: list,
  timeout: z.number().default(120),
  memory: z.number().default(2048),
});

export type Manifest = z.infer<typeof fields> & { input: z.ZodType; output: z.ZodType | undefined };

export async function readManifest(folder: string): Promise<Manifest> {
  const read = fields.parse(parse(await readFile(path.join(folder, 'tool.yaml'), 'utf8')));
  return {
    ...read,
    input: z.fromJSONSchema({ additionalProperties: false, ...read.input_schema }),
    output: read.output_schema && z.fromJSONSchema(read.output_schema),
  };
}
