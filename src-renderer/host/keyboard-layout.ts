// A key event says only what the key types with its modifiers. The layout says what is printed on it.

interface Keyboard {
  getLayoutMap(): Promise<ReadonlyMap<string, string>>;
}

let labels: ReadonlyMap<string, string> | undefined;

/** What a key types without modifiers. `code` is as in `KeyboardEvent.code`. */
export function labelOf(code: string): string | undefined {
  return labels?.get(code);
}

/** `view` must be a real window: the host page is told of no layout. */
export async function readLayout(view: Window): Promise<void> {
  labels = await (view.navigator as Navigator & { keyboard: Keyboard }).keyboard.getLayoutMap();
}

/** No event reports a change of layout, so it is read again as each chord begins. */
export function followLayout({ key, repeat, view }: KeyboardEvent): void {
  if (view && !repeat && ['Control', 'Alt', 'Meta'].includes(key)) void readLayout(view);
}
