import type { LucideIcon } from 'lucide-react';

/** The result of choosing an entry: another page, the same one, or nothing when it is finished. */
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

/** One prompt, and the entries to choose from. */
export interface PalettePage {
  /** The breadcrumb before the field. */
  title?: string;
  prompt: string;
  /** The field's initial text. */
  text?: string;
  entries?: PaletteEntry[];
  /** More entries, loaded after the first paint. */
  load?: () => Promise<PaletteEntry[]>;
  /** Entries built from the typed text. They come first, unless `typedLast`. */
  typed?: (text: string) => PaletteEntry[];
  typedLast?: boolean;
  /** Entries that main suggests for the typed text. */
  suggest?: (text: string) => Promise<PaletteEntry[]>;
  /** Finds all the entries for the typed text, in place of matching them here. The signal fires when the text changes. */
  query?: (text: string, signal: AbortSignal) => Promise<PaletteEntry[]>;
  /** The hint shown when there are no entries. */
  empty?: string;
  /** A command's output, shown instead of entries. */
  output?: string;
}
