export type DecimalMark = '.' | ',';

export interface SpelledNumber {
  kind: 'number';
  /** What the text is worth under each decimal mark that it allows: "1,234" allows both. */
  readings: Partial<Record<DecimalMark, number>>;
  unit?: string;
}

const CODES = Intl.supportedValuesOf('currency').join('|');
const MONEY = String.raw`(?:US|AU|CA|HK|NZ|NT|MX|[ACRS])?\$|\p{Sc}|${CODES}|RMB|[Ee]ur(?:os?)?|usd|kr\.?|zł|Kč|Ft|Rs\.?|Fr\.|руб\.?|[美欧日港]?元|円|원`;
const MEASURES = '%|[mk]?g|t|lbs?|oz|[mck]?m[23]?|m?[lL]|kWh|h|hrs?|min|s|°[CF]|pcs|units?|ea|件|个|台|箱|人|次';
const MAGNITUDES: Record<string, number> = {
  k: 3,
  K: 3,
  万: 4,
  lakh: 5,
  M: 6,
  Mio: 6,
  million: 6,
  crore: 7,
  亿: 8,
  bn: 9,
  Mrd: 9,
};
const MAGNITUDE = `(?: ?(?<magnitude>${Object.keys(MAGNITUDES).join('|')})(?:[.s]|(?![a-zA-Zč])))?`;
const DIGITS = String.raw`(?<digits>\d(?:[\d.,' ]*\d)?|[.,]\d+)(?:[eE](?<exponent>[+-]?\d{1,2}))?`;
const NUMBER = new RegExp(
  `^(?<lead>[-+( ]*)(?<before>${MONEY})?(?<sign>[-+( ]*)${DIGITS}${MAGNITUDE}(?<close>[-) ]*)(?<after>${MONEY}|${MEASURES})?(?<tail>[-) ]*)$`,
  'u',
);
const LONGEST_NUMBER = 500;
const SHAPES = {
  '.': /^(\d*|[1-9]\d{0,2}(?:([,' ])\d{3})(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(?<fraction>\d+))?$/,
  ',': /^(\d*|[1-9]\d{0,2}(?:([.' ])\d{3})(?:\2\d{3})*)(?:,(?<fraction>\d+))?$/,
};
const IS_MONEY = new RegExp(`^(?:${MONEY})$`, 'u');
const IS_UNIT = new RegExp(`^(?:${MONEY}|${MEASURES})$`, 'u');
const SAME_AS: Record<string, string[]> = {
  '€': ['EUR', 'EURO', 'EUROS', '欧元'],
  '£': ['GBP'],
  $: ['USD', 'CAD', 'AUD', 'NZD', 'HKD', 'SGD', 'MXN', 'US$', '美元'],
  '¥': ['CNY', 'RMB', '元', 'JPY', '円'],
  '₹': ['INR'],
  CNY: ['RMB', '元'],
  USD: ['US$', '美元'],
};

export const isMoney = (unit: string | undefined) => IS_MONEY.test(unit ?? '');
export const isUnit = (text: string) => IS_UNIT.test(text);

export function sameUnit(one: string, other: string): boolean {
  const [left, right] = [one.toUpperCase(), other.toUpperCase()];
  return left === right || Boolean(SAME_AS[left]?.includes(right) || SAME_AS[right]?.includes(left));
}

/** A number as people write it: "(1,200.50)", "1.200,50 €", "12%", "1.2万", "$850K", "20.00 Dr". */
export function readNumber(text: string): SpelledNumber | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  const plain = text
    .normalize('NFKC')
    .replace(/[−–]/g, '-')
    .replaceAll('’', "'")
    .replace(/^'|[.,/]--?(?= ?\D*$)/, '')
    .replace(/(?<=\d) ?(?:Dr|DR)\.?$/, '-')
    // After a currency sign it may stand for crore.
    .replace(/^([\d,]+\.\d\d) ?(?:Cr|CR)\.?$/, '$1');
  const parts = NUMBER.exec(plain)?.groups;
  if (!parts?.digits || (parts.before && parts.after && !isMoney(parts.after))) return undefined;
  const signs = `${parts.lead}${parts.sign}#${parts.close}${parts.tail}`.replaceAll(' ', '');
  if (!/^(\+?#|-#|#-|\(-?#\))$/.test(signs)) return undefined;

  const unit = parts.after ?? parts.before;
  // "3M" and "4K" are names, and "5 K" may be a temperature.
  if (/^[kKM]$/.test(parts.magnitude ?? '') && !isMoney(unit)) return undefined;
  const exponent = Number(parts.exponent ?? 0) + (MAGNITUDES[parts.magnitude ?? ''] ?? 0) - (unit === '%' ? 2 : 0);
  const readings: SpelledNumber['readings'] = {};
  for (const mark of ['.', ','] as const) {
    const shape = SHAPES[mark].exec(parts.digits);
    const digits = shape && `${shape[1]?.replace(/\D/g, '')}.${shape.groups?.fraction ?? 0}`;
    if (digits) readings[mark] = Number(`${/[-(]/.test(signs) ? '-' : ''}${digits}e${exponent}`) + 0;
  }
  // Nobody writes three decimals after a comma behind one of these signs.
  if (/^(?:[$£¥₹]|Rs\.?)$/.test(parts.before ?? '') && parts.digits.includes(',') && '.' in readings)
    delete readings[','];
  return Object.keys(readings).length > 0 ? { kind: 'number', readings, unit } : undefined;
}
