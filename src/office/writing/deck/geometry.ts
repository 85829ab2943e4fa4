import { emu } from '../theme.ts';

/** In points. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export const PAGE: Box = { x: 0, y: 0, width: 960, height: 540 };
const across = (y: number, height: number): Box => ({ x: 54, y, width: 852, height });

export const BOXES = {
  title: across(26, 62),
  accent: { x: 54, y: 94, width: 48, height: 3 },
  content: across(114, 378),
  number: { x: 846, y: 502, width: 60, height: 20 },
  coverTitle: { x: 84, y: 110, width: 792, height: 170 },
  coverAccent: { x: 84, y: 296, width: 72, height: 4 },
  coverSubtitle: { x: 84, y: 318, width: 792, height: 130 },
};

export const GAP = 20;
export const BULLET = { indent: 22, spaceBefore: 0.55 };
export const CELL = { sideMargin: 8, endMargin: 5 };

export const placed = ({ x, y, width, height }: Box) =>
  `<a:off x="${emu(x)}" y="${emu(y)}"/><a:ext cx="${emu(width)}" cy="${emu(height)}"/>`;

export const below = (box: Box, used: number): Box => ({ ...box, y: box.y + used, height: box.height - used });

/** Two boxes side by side. The first has that share of the width. */
export function split(box: Box, share: number): [Box, Box] {
  const width = (box.width - GAP * 1.5) * share;
  return [
    { ...box, width },
    { ...box, x: box.x + width + GAP * 1.5, width: box.width - width - GAP * 1.5 },
  ];
}
