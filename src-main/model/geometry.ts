export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Rect = Point & Size;

export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(max, value));
}

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

export function centreOf(rect: Rect): Point {
  return { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 };
}

export function translate(rect: Rect, by: Point): Rect {
  return { x: rect.x + by.x, y: rect.y + by.y, width: rect.width, height: rect.height };
}

export function inflate(rect: Rect, by: number): Rect {
  return { x: rect.x - by, y: rect.y - by, width: rect.width + 2 * by, height: rect.height + 2 * by };
}

export function overlap(a: Rect, b: Rect): Size {
  return {
    width: Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)),
    height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y)),
  };
}

export function sameRect(a: Rect, b: Rect, tolerance = 0): boolean {
  return (['x', 'y', 'width', 'height'] as const).every((side) => Math.abs(a[side] - b[side]) <= tolerance);
}

/** The smallest change that puts `rect` wholly inside `area`. */
export function fitInside(rect: Rect, area: Rect): Rect {
  const width = Math.min(rect.width, area.width);
  const height = Math.min(rect.height, area.height);
  return {
    x: clamp(rect.x, area.x, area.x + area.width - width),
    y: clamp(rect.y, area.y, area.y + area.height - height),
    width,
    height,
  };
}

export function centredIn({ width, height }: Size, area: Rect): Rect {
  const centre = centreOf(area);
  return fitInside(
    { x: Math.round(centre.x - width / 2), y: Math.round(centre.y - height / 2), width, height },
    area,
  );
}

export type Direction = 'left' | 'right' | 'up' | 'down';

/** The item that a step in `direction` from `from` reaches first. */
export function nearestToward<T>(
  from: Rect,
  direction: Direction,
  items: T[],
  rectOf: (item: T) => Rect,
): T | undefined {
  const horizontal = direction === 'left' || direction === 'right';
  const sign = direction === 'left' || direction === 'up' ? -1 : 1;
  const origin = centreOf(from);
  const ranked = items.flatMap((item) => {
    const rect = rectOf(item);
    const centre = centreOf(rect);
    const ahead = sign * (horizontal ? centre.x - origin.x : centre.y - origin.y);
    const sideways = Math.abs(horizontal ? centre.y - origin.y : centre.x - origin.x);
    const inLine = overlap(from, rect)[horizontal ? 'height' : 'width'] > 0;
    const shared = overlap(from, rect)[horizontal ? 'width' : 'height'];
    const stacked = !inLine && shared > 0 && ahead < sideways;
    return ahead > 0 && !stacked ? [{ item, inLine, distance: ahead + sideways }] : [];
  });
  return ranked.sort((a, b) => Number(b.inLine) - Number(a.inLine) || a.distance - b.distance)[0]?.item;
}
