// From 43 on, Electron on X11 may make a frameless window larger than its bounds, for a resize border. Unless the
// window manager takes _GTK_FRAME_EXTENTS, no property says by how much, so each window is measured.
import type { Rect } from '../../model/geometry';

/** In DIPs. The left and right are equal. */
interface Insets {
  sides: number;
  top: number;
  bottom: number;
}

const NONE: Insets = { sides: 0, top: 0, bottom: 0 };
/** A larger difference is a move or a resize that Electron and the X server do not both know of yet. */
const MAX_INSET = 32;
/** At a fractional scale the two round differently. */
const ROUNDING = 1;

/** One window's insets. They are nearly always measured while it is still hidden. */
export class FrameInsets {
  private measured: Insets | null = null;

  /** The bounds that a native rectangle stands for. Not for a maximised window, which has no border. */
  removeFrom(native: Rect, electrons: Rect): Rect {
    const now = difference(native, electrons);
    // Later differences are moves. But agreement means no insets, as once the probe can read the property.
    if (now === NONE || !this.measured) this.measured = now;
    const { sides, top, bottom } = this.measured ?? NONE;
    return {
      x: native.x + sides,
      y: native.y + top,
      width: native.width - 2 * sides,
      height: native.height - top - bottom,
    };
  }
}

/** Null unless `outer` is `inner` with a border around it. */
function difference(outer: Rect, inner: Rect): Insets | null {
  const [left, top] = [inner.x - outer.x, inner.y - outer.y];
  const [right, bottom] = [outer.width - inner.width - left, outer.height - inner.height - top];
  const edges = [left, top, right, bottom];
  if (edges.every((edge) => Math.abs(edge) <= ROUNDING)) return NONE;
  if (edges.some((edge) => edge < -ROUNDING || edge > MAX_INSET) || Math.abs(left - right) > ROUNDING)
    return null;
  return { sides: left, top, bottom };
}
