// Writes GGUF version 3, the file format that Ollama loads: typed metadata, then 32-bit float tensors.

const ALIGNMENT = 32;
const TYPE = { uint: 4, int: 5, float: 6, text: 8, list: 9 };

const bytesOf = (array) => Buffer.from(array.buffer);
const uint64 = (value) => bytesOf(BigUint64Array.of(BigInt(value)));
const encode = {
  uint: (value) => bytesOf(Uint32Array.of(value)),
  int: (value) => bytesOf(Int32Array.of(value)),
  float: (value) => bytesOf(Float32Array.of(value)),
  text: (value) => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]),
};

const aligned = (bytes) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

function entry(name, [type, value]) {
  const content = Array.isArray(value)
    ? [encode.uint(TYPE.list), encode.uint(TYPE[type]), uint64(value.length), ...value.map(encode[type])]
    : [encode.uint(TYPE[type]), encode[type](value)];
  return [encode.text(name), ...content];
}

/** `metadata` maps names to `[type, value or list]`, and `tensors` is a list of `{ name, shape, values }`. */
export function writeGguf(metadata, tensors) {
  const entries = Object.entries(metadata);
  const header = [Buffer.from('GGUF'), encode.uint(3), uint64(tensors.length), uint64(entries.length)];
  header.push(...entries.flatMap(([name, typed]) => entry(name, typed)));
  const data = [];
  let offset = 0;
  for (const { name, shape, values } of tensors) {
    header.push(encode.text(name), encode.uint(shape.length), ...shape.map(uint64), encode.uint(0), uint64(offset));
    data.push(aligned(bytesOf(values)));
    offset += data.at(-1).length;
  }
  return Buffer.concat([aligned(Buffer.concat(header)), ...data]);
}
