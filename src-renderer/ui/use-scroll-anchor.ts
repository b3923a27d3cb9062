import { useLayoutEffect, useMemo, useRef, type RefObject } from 'react';

/** A place in a list, kept in terms that hold when its rows change. */
interface Anchor {
  remember(top: number): void;
  /** Where that place is among the current rows. */
  top(): number | undefined;
}

/** Keeps what is in view still when the rows change. `restore` also goes to an anchor that the caller has moved. */
export function useScrollAnchor(
  scroller: RefObject<HTMLElement | null>,
  rows: unknown[],
  anchor: Anchor,
): { onScroll: () => void; restore: () => void } {
  const rememberedTop = useRef(0);
  const restore = (scrolledSince = 0): void => {
    const [list, top] = [scroller.current, anchor.top()];
    if (!list || top === undefined) return;
    if (Math.abs(list.scrollTop - top - scrolledSince) >= 1) list.scrollTop = top + scrolledSince;
    rememberedTop.current = list.scrollTop - scrolledSince;
  };

  // A scroll's event comes a frame late, so the anchor can be behind. New rows may clamp the offset, so it is read before them.
  /* eslint-disable react-hooks/exhaustive-deps -- Only new rows may move what is in view. */
  const topBeforeRows = useMemo(() => scroller.current?.scrollTop ?? 0, [rows]);
  useLayoutEffect(() => restore(topBeforeRows - rememberedTop.current), [rows]);
  /* eslint-enable react-hooks/exhaustive-deps */

  const onScroll = (): void => {
    rememberedTop.current = scroller.current?.scrollTop ?? 0;
    anchor.remember(rememberedTop.current);
  };
  return { onScroll, restore };
}
