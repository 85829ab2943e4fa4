import { serialToIso, showsDate } from './serial-dates.ts';
import { child, descendants, type XmlNode } from './xml.ts';

function points(series: XmlNode, ...names: string[]) {
  const [data] = descendants(series, ...names);
  const format = descendants(data, 'formatCode')[0]?.text ?? '';
  const shown = (text = '') => (showsDate(format) ? (serialToIso(Number(text), format, false) ?? text) : text);
  const innermost = descendants(data, 'lvl')[0] ?? data;
  return new Map(descendants(innermost, 'pt').map((point) => [point.attributes.idx, shown(child(point, 'v')?.text)]));
}

/** A chart's title, and the values that it plots. */
export function chartText(space: XmlNode): string {
  const words = (node: XmlNode | undefined) =>
    descendants(node, 't', 'v')
      .map(({ text }) => text)
      .join('');
  const title = words(child(space, 'chart', 'title'));
  const lines = descendants(space, 'ser').map((series) => {
    const labels = points(series, 'cat', 'xVal');
    const values = [...points(series, 'val', 'yVal')].map(
      ([at, value]) => `${labels.get(at) ?? Number(at) + 1} = ${value}`,
    );
    return `${words(child(series, 'tx')) || 'Series'}: ${values.join('; ')}`;
  });
  return [`[Chart${title && `: ${title}`}]`, ...lines].join('\n');
}
