import { Readability } from '@mozilla/readability';
import { webUrl } from '../../network/hosts.ts';
import { type HtmlDocument, type HtmlNode, parseHtml, textOf } from './html.ts';
import { toMarkdown } from './markdown.ts';

const UNSEEN = 'script, style, template, svg, iframe, object, select, link, meta, base, title, [hidden]';
const FURNITURE = 'nav, header, footer, aside, [role=navigation]';
const SHORTEST_ARTICLE = 500;

/** A page that stays longer than this is meant to be read. */
const LONGEST_REFRESH_SECONDS = 10;

export interface ReadPage {
  text: string;
  links: string[];
  /** Where a `<meta>` refresh sends the reader. */
  location?: string;
}

/** A page as Markdown with absolute links, and every URL that it links to. */
export function readHtml(html: string, url: string): ReadPage {
  const document = parseHtml(html);
  const title = textOf(document.querySelector('title:not(svg title)'));
  const base = webUrl(document.querySelector('base[href]')?.getAttribute('href') ?? '', url)?.href ?? url;
  const location = refreshIn(document, base);
  if (location && location.split('#')[0] !== url.split('#')[0]) return { text: '', links: [], location };
  for (const element of document.body.querySelectorAll(UNSEEN)) element.remove();
  const links = document.querySelectorAll('a[href]').flatMap((link) => makeAbsolute(link, base));

  const whole = document.body.cloneNode(true);
  const text = toMarkdown(articleIn(document) ?? whole);
  return { text: title && !text.startsWith(`# ${title}\n`) ? `# ${title}\n\n${text}`.trim() : text, links };
}

/** One inside `<noscript>` mostly leads from a readable page to a plea for JavaScript. */
function refreshIn(document: HtmlDocument, base: string): string | undefined {
  const attribute = (meta: HtmlNode, name: string) =>
    meta.getAttribute(meta.getAttributeNames().find((each) => each.toLowerCase() === name) ?? name) ?? '';
  const refresh = document
    .querySelectorAll('meta')
    .find((meta) => /^refresh$/i.test(attribute(meta, 'http-equiv')) && !meta.closest('noscript, template'));
  const content = refresh ? attribute(refresh, 'content').trim() : '';
  const [, seconds, target] = /^([\d.]+)[;,\s]+(?:url\s*=\s*)?(.+)/is.exec(content) ?? [];
  if (!target || Number(seconds) > LONGEST_REFRESH_SECONDS) return undefined;
  return webUrl(target.replace(/^(['"])(.*?)(?:\1.*)?$/s, '$2'), base)?.href;
}

/** A link within the page, or to anything but the web, becomes plain text. */
function makeAbsolute(link: HtmlNode, base: string): string[] {
  const written = link.getAttribute('href')?.trim() ?? '';
  const url = written.startsWith('#') ? null : webUrl(written, base);
  if (url) link.setAttribute('href', url.href);
  else link.removeAttribute('href');
  return url ? [url.href] : [];
}

/** Readability always finds something. On a list of links or a front page, that is a scrap of what the page says. */
function articleIn(document: HtmlDocument): HtmlNode | null {
  const outermost = (element: HtmlNode) => !element.parentNode?.closest(FURNITURE);
  const furniture = document.querySelectorAll(FURNITURE).filter(outermost);
  const content = furniture.reduce((length, element) => length - textOf(element).length, textOf(document.body).length);
  const article = new Readability(document as never, {
    keepClasses: true,
    serializer: (node) => node as unknown as HtmlNode,
  }).parse()?.content;
  return article && textOf(article).length >= Math.max(SHORTEST_ARTICLE, content / 2) ? article : null;
}
