import type { Chart } from '../../../contract/chart.ts';
import type { Picture } from '../pictures.ts';
import { type Bullets, fitBullets, fitTable, type Grid, heightOf } from './fit.ts';
import { BOXES, type Box, below, GAP, split } from './geometry.ts';
import type { Figure, Slide } from './slides.ts';

const FIGURES_HEIGHT = 100;
const LEAST_CHART_HEIGHT = 230;
export const LEAD_POINTS = 16;

export type Block = { box: Box } & (
  | Bullets
  | Grid
  | { kind: 'chart'; chart: Chart }
  | { kind: 'picture'; picture: Picture }
  | { kind: 'figures'; figures: Figure[] }
  | { kind: 'lead'; text: string }
);

/** What one slide's description holds, each with the blocks that it needs in a box: one for each slide. */
function contentsOf({ bullets, table, chart, picture }: Slide) {
  const within = <Part>(parts: Part[], box: Box) => parts.map((part) => ({ ...part, box }));
  return {
    bullets: bullets?.some((line) => line.trim()) ? (box: Box) => within(fitBullets(bullets, box), box) : undefined,
    table: table && ((box: Box) => within(fitTable(table, box), box)),
    chart: chart && ((box: Box) => [{ kind: 'chart' as const, chart, box }]),
    picture: picture && ((box: Box) => [{ kind: 'picture' as const, picture, box }]),
  };
}

type Content = (box: Box) => Block[];

/** Two contents on one slide, if they both fit there. */
function together(one: Content, other: Content, box: Box): Block[] | undefined {
  const fits = (blocks: Block[]) =>
    blocks.length === 2 && blocks.every((block) => !('breaksWords' in block && block.breaksWords));
  const sideBySide = [0.62, 0.5].map((share) => {
    const [left, right] = split(box, share);
    return [...one(left), ...other(right)];
  });
  const [upper, ...rest] = other({ ...box, height: box.height * 0.4 });
  const stacked = upper && 'height' in upper ? [upper, ...rest, ...one(below(box, upper.height + GAP))] : [];
  const isTall = (block: Block) => block.kind !== 'chart' || block.box.height >= LEAST_CHART_HEIGHT;
  return [...sideBySide, stacked].find((blocks) => fits(blocks) && blocks.every(isTall));
}

/** Lays a slide out. What does not fit goes on to further slides, and nothing is left out. */
export function arrange(slide: Slide): Block[][] {
  const top: Block[] = [];
  let box = BOXES.content;
  if (slide.subtitle) {
    const height = Math.min(80, heightOf(slide.subtitle, box.width, LEAD_POINTS));
    top.push({ kind: 'lead', text: slide.subtitle, box: { ...box, y: box.y - 4, height } });
    box = below(box, height + GAP / 2);
  }
  const { bullets, table, chart, picture } = contentsOf(slide);
  const contents = [chart, picture, table, bullets].filter((content) => content !== undefined);
  if (slide.figures?.length) {
    const alone = { ...box, y: box.y + 70, height: 170 };
    top.push({
      kind: 'figures',
      figures: slide.figures,
      box: contents.length > 0 ? { ...box, height: FIGURES_HEIGHT } : alone,
    });
    box = below(box, FIGURES_HEIGHT + GAP);
  }

  const [main, beside] = [contents[0], contents.length > 1 ? contents.at(-1) : undefined];
  if (!main) return [top];
  const pair = beside && together(main, beside, box);
  const [first, ...more] = main(box);
  const ownSlides = (rest: Content[]) => rest.flatMap((content) => content(BOXES.content).map((block) => [block]));
  if (pair) return [[...top, ...pair], ...ownSlides(contents.slice(1, -1))];
  const isCramped = more.length > 0 || (chart && box.height < LEAST_CHART_HEIGHT);
  if (first && !isCramped) return [[...top, first], ...ownSlides(contents.slice(1))];
  if (slide.figures?.length) return [top, ...ownSlides(contents)];
  return [...main(box).map((block) => [...top, block]), ...ownSlides(contents.slice(1))];
}

/** A slide with nothing but a title and a subtitle opens the deck, or a part of it. */
export const isCover = (slide: Slide) => !slide.figures?.length && !Object.values(contentsOf(slide)).some(Boolean);
