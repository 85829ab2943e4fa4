import { YabbyError } from '../../contract/errors.ts';

const namesIn = (locale: string) => new Intl.DisplayNames(locale, { type: 'language', fallback: 'none' });

export const languageName = (tag: string) => namesIn('en').of(tag) ?? tag;

const CHINESE = { 'zh-TW': /^(?=.*(?:chinese|中文)).*(?:traditional|繁)/, 'zh-CN': /chinese|mandarin|中文|汉语/ };
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

/** The tag of a language that is written as a tag, or by its name in English, in Chinese or in itself. */
export function languageTag(written: string): string {
  const wanted = written.trim().toLowerCase().replaceAll('_', '-');
  const [english, chinese] = [namesIn('en'), namesIn('zh')];
  if (/^[a-z]{2,3}(?:-[a-z]{4})?(?:-[a-z]{2}|-\d{3})?$/.test(wanted) && english.of(wanted)) {
    return new Intl.Locale(wanted).baseName;
  }
  const isNamed = (tag: string) =>
    english.of(tag) && [english, chinese, namesIn(tag)].some((names) => names.of(tag)?.toLowerCase() === wanted);
  const tag =
    Object.entries(CHINESE).find(([, pattern]) => pattern.test(wanted))?.[0] ??
    LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).find(isNamed);
  if (tag) return new Intl.Locale(tag).baseName;
  throw new YabbyError('bad_request', `The language "${written}" is not known. Give its code, such as en or zh-CN.`);
}
