import type { IUnicodeVersionProvider } from '@xterm/headless';
import { eastAsianWidth } from 'get-east-asian-width';
import { GraphemeCategory, countGraphemes, graphemeSegments } from 'unicode-segmenter/grapheme';

type Width = 0 | 1 | 2;

/** Marks, format characters, and the Hangul letters that only ever complete a syllable. */
const ZERO_WIDTH = /[\p{Cc}\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff\ud7b0-\ud7ff]/u;
/** Format characters that are drawn, such as the Arabic number sign. */
const VISIBLE_FORMAT = /[\xad\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u{110bd}\u{110cd}]/u;
const EMOJI_PRESENTATION = /^\p{Emoji}\ufe0f/u;
/** Far more than any script needs. Without a limit, output could grow one cell for ever. */
const MAX_JOINED = 30;

/** Each width plus one, for the first two planes. Zero until the character is first seen. */
const knownWidths = new Uint8Array(0x20000);

function hasNoWidth(character: string): boolean {
  // The library may know of marks that are newer than this runtime.
  if (/\p{Cn}/u.test(character))
    return [...graphemeSegments(character)][0]?._catBegin === GraphemeCategory.Extend;
  return ZERO_WIDTH.test(character) && !VISIBLE_FORMAT.test(character);
}

/** A joiner, half of a flag, or a skin tone. */
const makesEmojiSequence = (code: number): boolean =>
  code === 0x200d || (code >= 0x1f1e6 && code <= 0x1f1ff) || (code >= 0x1f3fb && code <= 0x1f3ff);

/** The cells that one code point takes, as the C library's `wcwidth` counts them. */
export function widthOf(code: number): Width {
  const known = knownWidths[code];
  if (known) return (known - 1) as Width;
  const width = hasNoWidth(String.fromCodePoint(code)) ? 0 : eastAsianWidth(code);
  knownWidths[code] = width + 1;
  return width;
}

/** The output that prints `text` as one cell of this width, on a terminal that has mode 2027 off. */
export function printAsOneCell(text: string, width: number): string {
  const [first, ...joined] = Array.from(text, (character) => widthOf(character.codePointAt(0) ?? 0));
  const needsMode = joined.some(Boolean) || (joined.length > 0 && first !== width);
  return needsMode ? `\x1b[?2027h${text}\x1b[?2027l` : text;
}

/** xterm's packed character properties, which it passes back as `preceding` with the next character. */
function pack(width: number, joined = 0): number {
  return (joined << 3) | (width << 1) | Number(joined > 0);
}

/** One terminal's widths. xterm's graphemes addon lacks recent emoji, and under Node misreads its own table. */
export class CharacterWidths implements IUnicodeVersionProvider {
  readonly version = 'mullion';
  readonly wcwidth = widthOf;
  /** Mode 2027: a grapheme cluster, such as a flag or a family, takes one cell. */
  joinsClusters = true;
  hasSeenEmojiSequence = false;
  /** The code point that began the cell being filled, and the text that has joined it. */
  private base = 0;
  private joinedText = '';

  /** `isClipping` says that xterm may have dropped the last character, and would join the next to the wrong cell. */
  constructor(private readonly isClipping: () => boolean) {}

  charProperties(code: number, preceding: number): number {
    if (code < 0x7f) return this.startCell(code, 1);
    this.hasSeenEmojiSequence ||= makesEmojiSequence(code);
    const width = widthOf(code);
    const precedingWidth = (preceding >> 1) & 3;
    const joined = (preceding >> 3) + 1;
    if (precedingWidth === 0) return this.startCell(code, width);
    if (joined > MAX_JOINED) return this.startCell(code, width || 1);
    const cluster = this.joinsClusters ? this.extendCluster(code, joined) : '';
    if (width > 0 && countGraphemes(cluster) !== 1) return this.startCell(code, width);
    // A wide character does not fit there, so this one is dropped too.
    if (precedingWidth === 2 && this.isClipping()) return pack(2);
    return pack(width > 0 || EMOJI_PRESENTATION.test(cluster) ? 2 : precedingWidth, joined);
  }

  private extendCluster(code: number, joined: number): string {
    this.joinedText = (joined > 1 ? this.joinedText : '') + String.fromCodePoint(code);
    return String.fromCodePoint(this.base) + this.joinedText;
  }

  private startCell(code: number, width: number): number {
    this.base = code;
    return pack(width);
  }
}
