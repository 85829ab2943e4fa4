import { z } from 'zod';
import { isObject } from '../system/is-object.ts';

type Schema = Record<string, unknown>;

const TYPES: Record<string, () => z.ZodType> = {
  string: z.string,
  number: z.number,
  integer: z.number,
  boolean: z.boolean,
  array: () => z.array(z.unknown()),
  object: () => z.looseObject({}),
};

function fieldFor(written: unknown, root: Schema): z.ZodType {
  const resolved = (part: unknown): Schema => {
    const name = isObject(part) && /^#\/\$defs\/(.+)/.exec(String(part.$ref))?.[1];
    const found = name && isObject(root.$defs) ? root.$defs[name] : part;
    return isObject(found) ? found : {};
  };
  const schema = resolved(written);
  const ways = [schema.anyOf ?? schema.oneOf ?? schema].flat().map(resolved);
  const types = new Set(ways.flatMap(({ type }) => [type].flat()));
  const nullable = types.delete('null') || schema.nullable === true;
  const [type] = types;
  if (types.size !== 1 || typeof type !== 'string' || !Object.hasOwn(TYPES, type)) return z.unknown();
  const field = TYPES[type]?.() ?? z.unknown();
  return nullable ? field.nullable() : field;
}

/**
 * Checks only the names and types at the top, which is enough to mend a small model's "3" for 3. The server judges the
 * rest: no dialect of JSON Schema then refuses a good call here, and none of its patterns runs on Yabby's thread.
 */
export function inputFor(schema: Schema): z.ZodType<Schema> {
  const required = Array.isArray(schema.required) ? schema.required : [];
  const fields = Object.entries(isObject(schema.properties) ? schema.properties : {}).map(([name, property]) => {
    const field = fieldFor(property, schema);
    const isRequired = required.includes(name) && !(isObject(property) && 'default' in property);
    return [name, isRequired ? field : field.optional()];
  });
  const isClosed = schema.additionalProperties === false && !schema.patternProperties;
  return (isClosed ? z.strictObject : z.looseObject)(Object.fromEntries(fields));
}
