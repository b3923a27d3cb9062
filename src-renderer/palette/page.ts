import type { LucideIcon } from 'lucide-react';

/** What choosing an entry leads to: another page, the same one, or nothing when the work is done. */
export type ChoiceResult = PalettePage | 'stay' | void;

export interface PaletteEntry {
  key: string;
  title: string;
  detail?: string;
  /** Shown at the right, unless there is a shortcut. */
  kind?: string;
  shortcut?: string | null;
  icon?: LucideIcon;
  colour?: string;
  needsYou?: boolean;
  /** Tab puts this in the field. */
  completion?: string;
  /** The signal fires when the operator cancels. */
  choose(signal: AbortSignal): ChoiceResult | Promise<ChoiceResult>;
}

/** One question, and the answers that it offers. */
export interface PalettePage {
  /** Says how the operator got here. */
  title?: string;
  prompt: string;
  /** In the field at first. */
  text?: string;
  entries?: PaletteEntry[];
  /** More entries, which never hold up the first paint. */
  load?: () => Promise<PaletteEntry[]>;
  /** Answers made of the text itself. They come first, unless `typedLast`. */
  typed?: (text: string) => PaletteEntry[];
  typedLast?: boolean;
  /** Answers that main finds for the text. */
  suggest?: (text: string) => Promise<PaletteEntry[]>;
  /** What to do when there is nothing to choose. */
  empty?: string;
  /** What a command printed, shown in place of answers. */
  output?: string;
}
