import { escaped } from '../xml.ts';

const OPEN = '<w:t xml:space="preserve">';

/** The content of a run. Word shows a line break or a tab only as an element of its own. */
export const wordText = (text: string) =>
  `${OPEN}${escaped(text).replace(/\r\n?|[\n\t]/g, (sign) => `</w:t><w:${sign === '\t' ? 'tab' : 'br'}/>${OPEN}`)}</w:t>`;
