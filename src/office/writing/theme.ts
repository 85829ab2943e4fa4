import { CHART_COLOURS } from '../../contract/chart-look.ts';
import type { Archive } from './archive.ts';
import { DRAWING } from './xml.ts';

export const COLOURS = {
  ink: '1F2733',
  navy: '16325C',
  soft: '5B6675',
  rule: 'D9DEE6',
  wash: 'F2F5F9',
  link: '2A5FCC',
};
export const FONT = 'Arial';

const thrice = (xml: string) => xml.repeat(3);
const colour = (name: string, value = '') => `<a:${name}><a:srgbClr val="${value}"/></a:${name}>`;
const SCRIPTS = { Hans: 'Microsoft YaHei', Hant: 'Microsoft JhengHei', Jpan: 'Yu Gothic', Hang: 'Malgun Gothic' };
const FONTS = `<a:latin typeface="${FONT}"/><a:ea typeface=""/><a:cs typeface=""/>${Object.entries(SCRIPTS)
  .map(([script, face]) => `<a:font script="${script}" typeface="${face}"/>`)
  .join('')}`;

export const fill = (themeColour: string) => `<a:solidFill><a:schemeClr val="${themeColour}"/></a:solidFill>`;

/** Slides and charts name the theme's colours, so picking another theme in Office restyles them. */
export function addTheme(archive: Archive, owner: string): void {
  const accents = CHART_COLOURS.slice(0, 6).map((value, place) => colour(`accent${place + 1}`, value));
  const theme = `<a:theme xmlns:a="${DRAWING}/main" name="Yabby"><a:themeElements>
<a:clrScheme name="Yabby">${colour('dk1', COLOURS.ink)}${colour('lt1', 'FFFFFF')}${colour('dk2', COLOURS.navy)}${colour('lt2', COLOURS.wash)}${accents.join('')}${colour('hlink', COLOURS.link)}${colour('folHlink', COLOURS.soft)}</a:clrScheme>
<a:fontScheme name="Yabby"><a:majorFont>${FONTS}</a:majorFont><a:minorFont>${FONTS}</a:minorFont></a:fontScheme>
<a:fmtScheme name="Yabby"><a:fillStyleLst>${thrice(fill('phClr'))}</a:fillStyleLst>
<a:lnStyleLst>${thrice(`<a:ln w="9525">${fill('phClr')}</a:ln>`)}</a:lnStyleLst>
<a:effectStyleLst>${thrice('<a:effectStyle><a:effectLst/></a:effectStyle>')}</a:effectStyleLst>
<a:bgFillStyleLst>${thrice(fill('phClr'))}</a:bgFillStyleLst></a:fmtScheme></a:themeElements></a:theme>`;
  archive.relate(owner, 'theme', archive.add(`${owner.split('/')[0]}/theme/theme#.xml`, 'theme+xml', theme));
}

export const exactFill = (value: string) => `<a:solidFill><a:srgbClr val="${value}"/></a:solidFill>`;

/** Drawings are measured in EMUs, and this code in points. */
export const emu = (points: number) => Math.round(points * 12_700);

/** Office picks the font for Han characters by language, and would otherwise give Chinese text Japanese shapes. */
export function eastAsianLanguageOf(text: string): string {
  if (/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text)) return 'ja-JP';
  return /\p{sc=Hangul}/u.test(text) ? 'ko-KR' : 'zh-CN';
}
