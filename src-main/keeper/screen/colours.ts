import { isDeepStrictEqual } from 'node:util';
import type { Terminal } from '@xterm/headless';
import type { KeeperOptions } from '../port';
import { coreOf, type ColourRequest } from './internals';
import { reportsTheme } from './modes';

const FOREGROUND = 256;
const BACKGROUND = 257;
const THEME_QUERY = 996;
const REPORT = 0;
const SET = 1;
const RESTORE_ALL = '\x1b]104\x07\x1b]110\x07\x1b]111\x07\x1b]112\x07';

/** Answers OSC 4, 10, 11 and 12 from the theme, and remembers the colours that a program sets with them. */
export class Colours {
  private readonly overrides = new Map<number, number[]>();
  private wasEverSet = false;

  constructor(
    private readonly terminal: Terminal,
    private theme: KeeperOptions['colours'],
    private readonly reply: (text: string) => void,
  ) {
    coreOf(terminal)._inputHandler.onColor((requests) => {
      const replies = requests.map((request) => this.handle(request)).join('');
      if (replies) reply(replies);
    });
    terminal.parser.registerCsiHandler({ prefix: '?', final: 'n' }, ([query]) => {
      if (query === THEME_QUERY) this.reportTheme();
      return query === THEME_QUERY;
    });
  }

  setTheme(theme: KeeperOptions['colours']): void {
    if (isDeepStrictEqual(theme, this.theme)) return;
    this.theme = theme;
    // A window's xterm drops them with its old theme.
    this.overrides.clear();
    if (reportsTheme(this.terminal)) this.reportTheme();
  }

  reset(): void {
    this.overrides.clear();
  }

  /** Empty for most panes, because any change of colour makes a viewer restyle everything. */
  snapshot(): string {
    if (!this.wasEverSet) return '';
    return RESTORE_ALL + [...this.overrides].map(([index, colour]) => sequence(index, colour)).join('');
  }

  /** Returns the reply, if one is due. */
  private handle(request: ColourRequest): string {
    if (request.type === REPORT) {
      return sequence(request.index, this.overrides.get(request.index) ?? this.themeColour(request.index));
    }
    if (request.type === SET) {
      this.overrides.set(request.index, request.color);
      this.wasEverSet = true;
    } else if (request.index !== undefined) {
      this.overrides.delete(request.index);
    } else {
      for (const index of this.overrides.keys()) if (index < FOREGROUND) this.overrides.delete(index);
    }
    return '';
  }

  private reportTheme(): void {
    const isDark = brightness(this.themeColour(BACKGROUND)) < brightness(this.themeColour(FOREGROUND));
    this.reply(`\x1b[?997;${isDark ? 1 : 2}n`);
  }

  private themeColour(index: number): number[] {
    const { foreground, background, palette } = this.theme;
    const hex = index < FOREGROUND ? palette[index] : index === BACKGROUND ? background : foreground;
    const channels = /^#([\da-f]{2})([\da-f]{2})([\da-f]{2})/i.exec(hex ?? '');
    return channels ? channels.slice(1).map((channel) => parseInt(channel, 16)) : standardColour(index);
  }
}

const brightness = ([red = 0, green = 0, blue = 0]: number[]): number => 3 * red + 6 * green + blue;

function sequence(index: number, colour: number[]): string {
  const name = index < FOREGROUND ? `4;${index}` : 10 + index - FOREGROUND;
  const channels = colour.map((channel) => channel.toString(16).padStart(2, '0').repeat(2));
  return `\x1b]${name};rgb:${channels.join('/')}\x1b\\`;
}

/** The usual 256 colours: 16 named ones, a 6×6×6 cube and 24 greys. */
function standardColour(index: number): number[] {
  if (index < 16) return [1, 2, 4].map((bit) => (index & bit ? (index < 8 ? 205 : 255) : 0));
  if (index >= 232) return Array<number>(3).fill(Math.min(255, 8 + (index - 232) * 10));
  return [36, 6, 1]
    .map((step) => Math.floor((index - 16) / step) % 6)
    .map((level) => level && 55 + level * 40);
}
