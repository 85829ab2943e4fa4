export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** How far down its display the quick prompt sits. */
const QUICK_TOP = 0.2;
const QUICK_MARGIN = 24;

const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

/** The nearest rectangle that lies wholly inside `area`. */
export function fitInto(area: Rectangle, bounds: Rectangle): Rectangle {
  const width = Math.min(bounds.width, area.width);
  const height = Math.min(bounds.height, area.height);
  return {
    x: clamp(bounds.x, area.x, area.x + area.width - width),
    y: clamp(bounds.y, area.y, area.y + area.height - height),
    width,
    height,
  };
}

/** The top edge stays put as the height changes, so that the text being typed never moves. */
export function placeQuick(area: Rectangle, width: number, height: number): Rectangle {
  const top = Math.round(area.height * QUICK_TOP);
  return fitInto(area, {
    x: area.x + Math.round((area.width - width) / 2),
    y: area.y + top,
    width,
    height: Math.min(height, area.height - top - QUICK_MARGIN),
  });
}
