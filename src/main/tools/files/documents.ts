import { stat } from 'node:fs/promises';
import { redactPrivateKeys } from '../../secrets/redactor.ts';
import type { BundledTools } from '../folders/bundled.ts';
import type { CallContext, Execution } from '../tool.ts';
import { confirmUnmoved, naming } from './paths.ts';

const KEPT = 4;
const KEPT_MS = 10 * 60_000;

/** Has a child turn a document into text. The latest few are kept for a while, so that paging parses nothing again. */
export function documentReader(bundled: BundledTools) {
  const kept = new Map<string, string>();
  const forgetting = setTimeout(() => kept.clear(), KEPT_MS).unref();

  return async (file: string, context: CallContext, execution: Execution): Promise<string> => {
    confirmUnmoved(file);
    const { ino, size, mtimeNs, ctimeNs } = await naming(file, stat(file, { bigint: true }));
    const version = `${file} ${ino} ${size} ${mtimeNs} ${ctimeNs}`;
    let text = kept.get(version);
    if (text === undefined) {
      const child = await bundled.plan('read_document', { path: file }, context);
      text = redactPrivateKeys(String((await child.run(execution)).value));
    }
    kept.delete(version);
    kept.set(version, text);
    for (const old of [...kept.keys()].slice(0, -KEPT)) kept.delete(old);
    forgetting.refresh();
    return text;
  };
}
