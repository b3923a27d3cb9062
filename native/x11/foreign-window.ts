// Reads what the ICCCM and EWMH say about another program's window, beyond its state.
import { MAX_TEXT_LENGTH, type PixelRect, type PixelSize } from '../probe';
import type { Atoms } from './atoms';
import type { Connection } from './connection';
import { requestWindow, type RawWindow } from './snapshot';

const NAMES = {
  legacyName: 'WM_NAME',
  class: 'WM_CLASS',
  sizeHints: 'WM_NORMAL_HINTS',
  transientFor: 'WM_TRANSIENT_FOR',
  pid: '_NET_WM_PID',
  decorations: '_NET_FRAME_EXTENTS',
  type: '_NET_WM_WINDOW_TYPE',
  normal: '_NET_WM_WINDOW_TYPE_NORMAL',
  dialog: '_NET_WM_WINDOW_TYPE_DIALOG',
  skipTaskbar: '_NET_WM_STATE_SKIP_TASKBAR',
  moveResize: '_NET_MOVERESIZE_WINDOW',
  mark: '_MULLION_MARK',
} as const;

export type ForeignAtoms = Atoms & Record<keyof typeof NAMES, number>;

export function internForeignAtoms(x: Connection, atoms: Atoms): ForeignAtoms {
  const pending = Object.entries(NAMES).map(([key, name]) => [key, x.atom(name)] as const);
  return {
    ...atoms,
    ...Object.fromEntries(pending.map(([key, atom]) => [key, atom() ?? 0])),
  } as ForeignAtoms;
}

type Edges = Record<'left' | 'right' | 'top' | 'bottom', number>;

/** For the client's own window, without decorations. */
interface SizeHints {
  minimum: PixelSize;
  maximum: PixelSize | null;
  step: PixelSize;
  base: PixelSize;
}

export interface Client {
  raw: RawWindow;
  pid: number | null;
  app: string;
  title: string;
  mark: number;
  /** The window that it is a dialog of. */
  owner: number | null;
  isOnTaskbar: boolean;
  decorations: Edges;
  shadow: Edges;
  hints: SizeHints;
}

export function requestClient(x: Connection, atoms: ForeignAtoms, id: number): () => Client | null {
  const window = requestWindow(x, atoms, id);
  const { pid, mark, transientFor, type, decorations, shadow, sizeHints } = atoms;
  const numbers = [pid, mark, transientFor, type, decorations, shadow, sizeHints].map((atom) =>
    x.numbers(id, atom),
  );
  const texts = [x.text(id, atoms.name), x.text(id, atoms.legacyName, 'latin1'), x.text(id, atoms.class)];
  return () => {
    const raw = window();
    const [pids, marks, owners, types, frame, shade, hints] = numbers.map((read) => read() ?? []);
    const [name, legacyName, classes] = texts.map((read) => read());
    if (!raw) return null;
    const owner = owners?.[0] && owners[0] !== x.root ? owners[0] : null;
    const isOrdinary = !types?.[0] || types[0] === atoms.normal || types[0] === atoms.dialog;
    return {
      raw,
      pid: pids?.[0] || null,
      app: (classes?.split('\0')[1] ?? '').slice(0, MAX_TEXT_LENGTH),
      title: (name || legacyName || '').slice(0, MAX_TEXT_LENGTH),
      mark: marks?.[0] ?? 0,
      owner,
      isOnTaskbar: isOrdinary && owner === null && !raw.states.includes(atoms.skipTaskbar),
      decorations: edgesOf(frame),
      shadow: edgesOf(shade),
      hints: sizeHintsOf(hints),
    };
  };
}

function edgesOf([left = 0, right = 0, top = 0, bottom = 0]: number[] = []): Edges {
  return { left, right, top, bottom };
}

/** WM_SIZE_HINTS: a word of flags, and then pairs that count only if their flag is set. */
function sizeHintsOf(words: number[] = []): SizeHints {
  const pair = (flag: number, index: number): PixelSize | null =>
    (words[0] ?? 0) & flag ? { width: (words[index] ?? 0) | 0, height: (words[index + 1] ?? 0) | 0 } : null;
  const [minimum, maximum, step, base] = [pair(16, 5), pair(32, 7), pair(64, 9), pair(256, 15)];
  const none = { width: 0, height: 0 };
  return {
    minimum: minimum ?? base ?? none,
    maximum: maximum && maximum.width > 0 && maximum.height > 0 ? maximum : null,
    step: { width: Math.max(1, step?.width ?? 1), height: Math.max(1, step?.height ?? 1) },
    base: base ?? minimum ?? none,
  };
}

/** What the operator sees of a window whose own size is this: decorations count, and a shadow does not. */
export function visibleSize({ decorations, shadow }: Client, { width, height }: PixelSize): PixelSize {
  return {
    width: width + decorations.left + decorations.right - shadow.left - shadow.right,
    height: height + decorations.top + decorations.bottom - shadow.top - shadow.bottom,
  };
}

export function visibleBounds({
  raw: { bounds },
  decorations: { left, right, top, bottom },
}: Client): PixelRect {
  return {
    x: bounds.x - left,
    y: bounds.y - top,
    width: bounds.width + left + right,
    height: bounds.height + top + bottom,
  };
}

/** The largest size that the window accepts within a visible size, or else its minimum. */
export function clientSizeWithin(client: Client, visible: PixelSize): PixelSize {
  const { minimum, maximum, step, base } = client.hints;
  const extra = visibleSize(client, { width: 0, height: 0 });
  const length = (side: keyof PixelSize): number => {
    const room = Math.min(visible[side] - extra[side], maximum?.[side] ?? Infinity);
    return Math.max(1, minimum[side], room - ((room - base[side]) % step[side]));
  };
  return { width: length('width'), height: length('height') };
}
