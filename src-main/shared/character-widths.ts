import { Unicode11Addon } from '@xterm/addon-unicode11';
import type { IUnicodeVersionProvider } from '@xterm/headless';

const ZERO_WIDTH_JOINER = 0x200d;
const EMOJI_SELECTOR = 0xfe0f;
const PICTOGRAPH = /\p{Extended_Pictographic}/u;
const WIDE_EMOJI = /\p{Emoji_Presentation}/u;
const SKIN_TONE = /\p{Emoji_Modifier}/u;
const REGIONAL_INDICATOR = /\p{Regional_Indicator}/u;

/** What the cell being filled holds so far. */
const Cluster = { text: 0, pictograph: 1, pictographAndJoiner: 2, regionalIndicator: 3 } as const;

/** Far more than any script needs. Without a limit, output could grow one cell for ever. */
const MAX_JOINED = 30;

/** xterm's packed character properties, which it passes back as `preceding` with the next character. */
function pack(cluster: number, width: number, joined = 0): number {
  return (joined << 5) | (cluster << 3) | (width << 1) | Number(joined > 0);
}

const NARROW_TEXT = pack(Cluster.text, 1);

/** The addon exposes its table only by registering it. */
function unicode11(): IUnicodeVersionProvider {
  const providers: IUnicodeVersionProvider[] = [];
  new Unicode11Addon().activate({ unicode: { register: providers.push.bind(providers) } } as never);
  return providers[0] as IUnicodeVersionProvider;
}

const table = unicode11();

/**
 * Unicode 11's widths, with newer emoji and with emoji sequences as one wide cell. xterm's graphemes addon
 * is slow to load, lacks recent emoji, and under Node misreads its own table.
 */
export const characterWidths: IUnicodeVersionProvider = {
  version: 'mullion',
  wcwidth: (code) => table.wcwidth(code),
  charProperties(code, preceding) {
    if (code >= 0x20 && code < 0x7f) return NARROW_TEXT;
    const character = String.fromCodePoint(code);
    const cluster = (preceding >> 3) & 3;
    const joined = (preceding >> 5) + 1;
    if (joined > MAX_JOINED) return pack(Cluster.text, table.wcwidth(code) || 1);
    const precedingWidth = (preceding >> 1) & 3;
    const width = table.wcwidth(code);

    if (cluster === Cluster.pictograph) {
      if (code === ZERO_WIDTH_JOINER) return pack(Cluster.pictographAndJoiner, precedingWidth, joined);
      if (code === EMOJI_SELECTOR || SKIN_TONE.test(character)) return pack(Cluster.pictograph, 2, joined);
    }
    if (width === 0) return pack(cluster, precedingWidth, precedingWidth > 0 ? joined : 0);
    if (REGIONAL_INDICATOR.test(character)) {
      return cluster === Cluster.regionalIndicator
        ? pack(Cluster.text, 2, joined)
        : pack(Cluster.regionalIndicator, 1);
    }
    if (!PICTOGRAPH.test(character)) return pack(Cluster.text, width);
    if (cluster === Cluster.pictographAndJoiner) return pack(Cluster.pictograph, 2, joined);
    return pack(Cluster.pictograph, WIDE_EMOJI.test(character) ? 2 : width);
  },
};
