// A new window starts blank, so the host page's styles are copied into it.

/** A terminal that is measured before its font has loaded gets the wrong size of cell. */
const FONTS = ["13px 'JetBrains Mono'", "13px 'Inter Variable'"];
const COPY = 'data-from-host';

function loadFonts(into: Document): Promise<unknown> {
  return Promise.allSettled(FONTS.map((font) => into.fonts.load(font)));
}

const hostFonts = loadFonts(document);

/** Resolves once the window can be drawn without a flash of other styles or fonts. */
export async function copyStyles(into: Document): Promise<void> {
  const old = into.querySelectorAll(`[${COPY}]`);
  const loads = [...document.querySelectorAll('link[rel=stylesheet], style')].map((source) => {
    const copy = into.importNode(source, true);
    copy.setAttribute(COPY, '');
    if (source instanceof HTMLLinkElement) copy.setAttribute('href', source.href);
    into.head.append(copy);
    return new Promise((done) => ['load', 'error'].forEach((event) => copy.addEventListener(event, done)));
  });
  await Promise.all(loads);
  for (const stale of old) stale.remove();
  await Promise.all([hostFonts, loadFonts(into)]);
}

/** The development server changes the host's styles as they are edited. */
export function onStylesChanged(listener: () => void): void {
  new MutationObserver(listener).observe(document.head, {
    childList: true,
    subtree: true,
    characterData: true,
  });
}
