import { THEMES, type Theme } from './theme';

const ANSI_NAMES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'] as const;

/** The sixteen ANSI colours in order, as xterm and the `palette` setting name them. */
export const PALETTE_NAMES = [
  ...ANSI_NAMES.map((name) => name.toLowerCase() as Lowercase<typeof name>),
  ...ANSI_NAMES.map((name) => `bright${name}` as const),
];
export const COLOUR_NAMES = ['background', 'foreground', 'cursor', 'selection', ...PALETTE_NAMES] as const;

interface ColourScheme {
  title: string;
  dark: Theme;
  /** Without it, the scheme is dark in the light theme too. */
  light?: Theme;
}

/** From a list in the order of `COLOUR_NAMES`. */
function theme(colours: string): Theme {
  const [background = '', foreground = '', cursor = '', selection = '', ...palette] = colours.split(/\s+/);
  return { background, foreground, cursor, selection, palette };
}

const SOLARIZED = `#073642 #dc322f #859900 #b58900 #268bd2 #d33682 #2aa198 #eee8d5
  #002b36 #cb4b16 #586e75 #657b83 #839496 #6c71c4 #93a1a1 #fdf6e3`;

export const COLOUR_SCHEMES = {
  mullion: { title: 'Mullion', ...THEMES },
  catppuccin: {
    title: 'Catppuccin',
    dark: theme(`#1e1e2e #cdd6f4 #f5e0dc #45475a
      #45475a #f38ba8 #a6e3a1 #f9e2af #89b4fa #f5c2e7 #94e2d5 #bac2de
      #585b70 #f38ba8 #a6e3a1 #f9e2af #89b4fa #f5c2e7 #94e2d5 #a6adc8`),
    light: theme(`#eff1f5 #4c4f69 #dc8a78 #ccd0da
      #5c5f77 #d20f39 #40a02b #df8e1d #1e66f5 #ea76cb #179299 #acb0be
      #6c6f85 #d20f39 #40a02b #df8e1d #1e66f5 #ea76cb #179299 #bcc0cc`),
  },
  dracula: {
    title: 'Dracula',
    dark: theme(`#282a36 #f8f8f2 #f8f8f2 #44475a
      #21222c #ff5555 #50fa7b #f1fa8c #bd93f9 #ff79c6 #8be9fd #f8f8f2
      #6272a4 #ff6e6e #69ff94 #ffffa5 #d6acff #ff92df #a4ffff #ffffff`),
  },
  gruvbox: {
    title: 'Gruvbox',
    dark: theme(`#282828 #ebdbb2 #ebdbb2 #504945
      #282828 #cc241d #98971a #d79921 #458588 #b16286 #689d6a #a89984
      #928374 #fb4934 #b8bb26 #fabd2f #83a598 #d3869b #8ec07c #ebdbb2`),
    light: theme(`#fbf1c7 #3c3836 #3c3836 #d5c4a1
      #fbf1c7 #cc241d #98971a #d79921 #458588 #b16286 #689d6a #7c6f64
      #928374 #9d0006 #79740e #b57614 #076678 #8f3f71 #427b58 #3c3836`),
  },
  nord: {
    title: 'Nord',
    dark: theme(`#2e3440 #d8dee9 #d8dee9 #434c5e
      #3b4252 #bf616a #a3be8c #ebcb8b #81a1c1 #b48ead #88c0d0 #e5e9f0
      #4c566a #bf616a #a3be8c #ebcb8b #81a1c1 #b48ead #8fbcbb #eceff4`),
  },
  solarized: {
    title: 'Solarized',
    dark: theme(`#002b36 #839496 #93a1a1 #274642 ${SOLARIZED}`),
    light: theme(`#fdf6e3 #657b83 #586e75 #eee8d5 ${SOLARIZED}`),
  },
} satisfies Record<string, ColourScheme>;

export type ColourSchemeName = keyof typeof COLOUR_SCHEMES;

interface ColourSettings {
  colourScheme: ColourSchemeName;
  palette: Partial<Record<(typeof COLOUR_NAMES)[number], string>>;
}

/** The scheme's colours for this theme, with the operator's own over them. */
export function terminalColours(
  { colourScheme, palette: own }: ColourSettings,
  name: 'dark' | 'light',
): Theme {
  const scheme: ColourScheme = COLOUR_SCHEMES[colourScheme];
  const base = scheme[name] ?? scheme.dark;
  const { background = base.background, foreground = base.foreground } = own;
  const { cursor = base.cursor, selection = base.selection } = own;
  const palette = PALETTE_NAMES.map((colour, index) => own[colour] ?? base.palette[index] ?? foreground);
  return { background, foreground, cursor, selection, palette };
}
