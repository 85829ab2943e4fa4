import { YabbyError } from '../../../contract/errors.ts';
import { withAttribute, withChild } from '../xml.ts';
import { spelled, stringIn } from './cell.ts';

const LONGEST = 32_767;

/** The workbook's table of texts. New ones go at the end, so the cells that point into it need no change. */
export class Strings {
  readonly all: string[];
  readonly #xml: string;
  readonly #added = new Map<string, number>();

  constructor(xml: string) {
    this.#xml = xml;
    this.all = Array.from(xml.matchAll(/<si\s*\/>|<si[ >].*?<\/si>/gs), ([item]) => stringIn(item));
  }

  numberOf(text: string): number {
    if (text.length > LONGEST) {
      throw new YabbyError('too_large', `A cell holds 32,767 characters, and "${text.slice(0, 30)}…" is longer.`);
    }
    const number = this.#added.get(text) ?? this.all.push(text) - 1;
    this.#added.set(text, number);
    return number;
  }

  get changedXml(): string | undefined {
    if (this.#added.size === 0) return undefined;
    const items = Array.from(this.#added.keys(), (text) => `<si><t xml:space="preserve">${spelled(text)}</t></si>`);
    const start = this.#xml.indexOf('<sst');
    const uncounted = withAttribute(withAttribute(this.#xml.slice(start).trim(), 'count', null), 'uniqueCount', null);
    return this.#xml.slice(0, start) + withChild(uncounted, items.join(''));
  }
}
