import { useLayoutEffect, useState, type RefObject } from 'react';
import { useFrame } from '../host/frame';

/** An element's width, which is less than its window's beside the sidebar. */
export function useWidth(element: RefObject<HTMLElement | null>): number {
  const { view } = useFrame();
  const [width, setWidth] = useState(view.innerWidth);
  useLayoutEffect(() => {
    const { current } = element;
    if (!current) return;
    setWidth(current.clientWidth);
    const observer = new view.ResizeObserver(() => setWidth(current.clientWidth));
    observer.observe(current);
    return () => observer.disconnect();
  }, [element, view]);
  return width;
}
