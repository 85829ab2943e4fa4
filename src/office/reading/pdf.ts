import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { getDocumentProxy } from 'unpdf';
import { YabbyError } from '../../contract/errors.ts';
import { LIMITS, locked, tooLarge } from './limits.ts';

type Page = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>['getPage']>>;

const NO_TEXT = '(This page has no text. It is scanned, a picture or blank.)';

/** A gap wider than a letter is high lies between columns, and becomes a tab. */
async function printedText(page: Page): Promise<string> {
  let text = '';
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item)) continue;
    const wideGap = item.str === ' ' && item.width > Math.abs(item.transform[0]);
    text += (wideGap ? '\t' : item.str) + (item.hasEOL ? '\n' : '');
  }
  return text.trim();
}

async function annotations(page: Page): Promise<string[]> {
  return (await page.getAnnotations()).flatMap(({ subtype, fieldName, fieldValue, contentsObj }) => {
    if (fieldName && fieldValue?.length) return `[Field ${fieldName}] ${fieldValue}`;
    return contentsObj?.str && subtype !== 'Popup' && subtype !== 'Link' ? `[Comment] ${contentsObj.str}` : [];
  });
}

export async function pdfText(file: string): Promise<string> {
  // An East Asian PDF that does not carry its font has no text without these.
  const cMapUrl = `${path.dirname(fileURLToPath(import.meta.resolve('#cmaps/LICENSE')))}/`;
  const pdf = await getDocumentProxy(new Uint8Array(await readFile(file)), {
    cMapUrl,
    cMapPacked: true,
    verbosity: 0,
  }).catch((error: Error) => {
    throw error.name === 'PasswordException' ? locked(file) : error;
  });
  if (pdf.numPages > LIMITS.pdfPages) throw tooLarge(file, `has over ${LIMITS.pdfPages.toLocaleString('en')} pages`);
  const pages: string[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    pages.push([await printedText(page), ...new Set(await annotations(page))].join('\n').trim());
    page.cleanup();
  }
  if (!pages.some(Boolean))
    throw new YabbyError(
      'unsupported',
      `${file} has no text. It is probably scanned, and Yabby does no text recognition.`,
    );
  return pages.map((text, at) => `[Page ${at + 1} of ${pages.length}]\n${text || NO_TEXT}`).join('\n\n');
}
