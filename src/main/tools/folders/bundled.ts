import { existsSync, lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { installFolder } from '../../system/paths.ts';
import { realPath } from '../../system/real-path.ts';
import { checkedArguments } from '../arguments.ts';
import type { ToolSource } from '../on-demand/catalogue.ts';
import type { CallContext, Tool } from '../tool.ts';
import type { ChildPlan, Workplace } from './plan.ts';
import { type ProgramTool, toolOf } from './program-tool.ts';

const FOLDER = path.join(installFolder, 'tools');

/** A link can be followed only where the folder that holds it is visible. */
function wayTo(location: string): string[] {
  if (!lstatSync(location, { throwIfNoEntry: false })?.isSymbolicLink()) return [realPath(location)];
  const holder = realPath(path.dirname(location));
  return [holder, ...wayTo(path.resolve(holder, readlinkSync(location)))];
}

/** Yabby's code and its packages. Where Yabby is itself one of many packages, those lie beside it. */
const ownCode = () => [
  /^.*?[\\/]node_modules(?=[\\/])/.exec(installFolder)?.[0] ?? installFolder,
  ...wayTo(path.join(installFolder, 'node_modules')),
];

/** The tools in Yabby's own tools/ folder. Each manifest is read when it is first needed. */
export class BundledTools implements ToolSource {
  readonly #workplace: Workplace;
  readonly #loaded = new Map<string, Promise<{ tool: ProgramTool; hidden: boolean }>>();
  #names: string[] | undefined;

  constructor(workplace: Workplace) {
    this.#workplace = workplace;
  }

  get names(): string[] {
    this.#names ??= readdirSync(FOLDER).filter((name) => existsSync(path.join(FOLDER, name, 'tool.yaml')));
    return this.#names;
  }

  async usable(): Promise<Tool[]> {
    return (await Promise.all(this.names.map((name) => this.named(name)))).filter((tool) => tool !== undefined);
  }

  async named(name: string): Promise<Tool | undefined> {
    if (!this.names.includes(name)) return undefined;
    const { tool, hidden } = await this.#load(name);
    return hidden ? undefined : tool;
  }

  /** For a tool that leaves part of its work to a child. Its own plan must list the child's effects. */
  async plan(name: string, input: unknown, context: CallContext): Promise<ChildPlan> {
    const { tool } = await this.#load(name);
    return tool.plan(checkedArguments(tool, input), context);
  }

  #load(name: string) {
    const loading = this.#loaded.get(name) ?? this.#read(name);
    this.#loaded.set(name, loading);
    return loading;
  }

  async #read(name: string) {
    const { parseManifest } = await import('./manifest.ts');
    const folder = path.join(FOLDER, name);
    const manifest = parseManifest(await readFile(path.join(folder, 'tool.yaml'), 'utf8'), { bundled: true });
    // The source in tests, and the build otherwise.
    const main = createRequire(import.meta.url).resolve(`#tools/${name}`);
    const command = manifest.command.map((word) => (word === 'main.ts' ? main : word));
    const program = { manifest: { ...manifest, command }, folder, code: ownCode(), bundled: true };
    return { tool: toolOf(program, this.#workplace), hidden: manifest.hidden === true };
  }
}
