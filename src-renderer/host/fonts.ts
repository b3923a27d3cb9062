// The terminal's font list, and whether the fonts that the operator names are there.

const BUNDLED = 'JetBrains Mono';
/** Those named Mullion are in `terminal/fonts.css`. */
const FALLBACKS = [
  BUNDLED,
  'Mullion Lines',
  'Mullion Symbols',
  'Symbols Nerd Font Mono',
  'DejaVu Sans Mono',
  'Cascadia Mono',
  'Consolas',
];
const GENERIC = /^(ui-)?(monospace|serif|sans-serif)$/i;

let loadedFaces = 0;

/** The names go into a style sheet, so nothing in one may end the string. */
function namesIn(setting: string): string[] {
  return setting.split(',').flatMap((name) => name.replace(/['"\\\s\p{Cc}]+/gu, ' ').trim() || []);
}

export function fontList(setting: string): string {
  const names = namesIn(setting);
  // Its lines and blocks fit only the bundled font's cell.
  const lines = names[0] === BUNDLED ? ['Mullion Lines'] : [];
  // xterm measures and draws its characters again only when this list changes.
  const all = [...lines, ...names, ...FALLBACKS, `Mullion ${loadedFaces}`];
  return [...all.map((name) => (GENERIC.test(name) ? name : `'${name}'`)), 'monospace'].join(', ');
}

/** A fallback font is loaded when a terminal first measures one of its characters. */
export function onFallbackLoaded(listener: () => void): void {
  for (const face of document.fonts) {
    if (!face.family.includes('Mullion')) continue;
    void face.loaded.then(() => {
      loadedFaces++;
      listener();
    });
  }
}

/** Text in a font that is missing is as wide as in whichever font follows it. */
function missingFonts(setting: string): string[] {
  const named = namesIn(setting).filter(
    (name) => name.toLowerCase() !== BUNDLED.toLowerCase() && !GENERIC.test(name),
  );
  return named.filter((name) =>
    [`'${BUNDLED}'`, 'serif'].every((fallback) => widthIn(`'${name}', ${fallback}`) === widthIn(fallback)),
  );
}

function widthIn(families: string): number | undefined {
  const context = new OffscreenCanvas(1, 1).getContext('2d');
  if (context) context.font = `72px ${families}`;
  // Icon and emoji fonts have no letters.
  return context?.measureText('Wil0 \ue0b0\uf07b\u{1f600}').width;
}

export function missingFontsMessage(setting: string): string | undefined {
  const missing = missingFonts(setting).map((name) => `"${name}"`);
  if (missing.length === 0) return undefined;
  return missing.length === 1
    ? `The font ${missing[0]} is not installed.`
    : `The fonts ${missing.join(', ')} are not installed.`;
}
