/**
 * Every shortcut, with its default key. A terminal cannot tell Ctrl+Shift+letter from Ctrl+letter,
 * so those are the keys that no shell or editor needs.
 */
export const SHORTCUTS = {
  palette: { title: 'Show all commands', key: 'Ctrl+Shift+P' },
  quickLauncher: { title: 'Quick launcher (from any program)', key: 'Ctrl+Alt+Space' },
  searchTabs: { title: 'Search tabs', key: 'Ctrl+Shift+O' },
  nextAttention: { title: 'Go to the pane that has waited longest', key: 'Ctrl+Shift+A' },
  approval: { title: 'Focus the request for approval', key: 'Ctrl+Shift+G' },
  launcher: { title: 'Show the Launcher', key: 'Ctrl+Shift+Space' },
  sidebar: { title: 'Show, focus or hide the task sidebar', key: 'Ctrl+Shift+E' },
  settings: { title: 'Show settings', key: 'Ctrl+,' },
  shortcutSheet: { title: 'Show keyboard shortcuts', key: 'Ctrl+Shift+/' },
  newTab: { title: 'New tab', key: 'Ctrl+Shift+T' },
  newWindow: { title: 'New window', key: 'Ctrl+Shift+N' },
  reopenTab: { title: 'Reopen the last closed tab', key: 'Ctrl+Shift+Y' },
  close: { title: 'Close the pane or tab', key: 'Ctrl+Shift+W' },
  renameTab: { title: 'Rename the tab', key: 'Ctrl+Shift+R' },
  tabMenu: { title: "Show the tab's menu", key: 'Ctrl+Shift+.' },
  nextTab: { title: 'Next tab', key: 'Ctrl+Tab' },
  previousTab: { title: 'Previous tab', key: 'Ctrl+Shift+Tab' },
  lastUsedTab: { title: 'Go to the tab that was used last', key: 'Ctrl+Alt+0' },
  tab1: { title: 'Go to tab 1', key: 'Ctrl+Alt+1' },
  tab2: { title: 'Go to tab 2', key: 'Ctrl+Alt+2' },
  tab3: { title: 'Go to tab 3', key: 'Ctrl+Alt+3' },
  tab4: { title: 'Go to tab 4', key: 'Ctrl+Alt+4' },
  tab5: { title: 'Go to tab 5', key: 'Ctrl+Alt+5' },
  tab6: { title: 'Go to tab 6', key: 'Ctrl+Alt+6' },
  tab7: { title: 'Go to tab 7', key: 'Ctrl+Alt+7' },
  tab8: { title: 'Go to tab 8', key: 'Ctrl+Alt+8' },
  tab9: { title: 'Go to tab 9', key: 'Ctrl+Alt+9' },
  moveTabLeft: { title: 'Move the tab left', key: 'Ctrl+Shift+PageUp' },
  moveTabRight: { title: 'Move the tab right', key: 'Ctrl+Shift+PageDown' },
  tearOff: { title: 'Tear the tab off', key: 'Ctrl+Shift+X' },
  merge: { title: 'Merge the tab into the previous window', key: 'Ctrl+Shift+M' },
  splitRight: { title: 'Split right', key: 'Ctrl+Shift+D' },
  splitDown: { title: 'Split down', key: 'Ctrl+Shift+S' },
  zoomPane: { title: 'Zoom the pane', key: 'Ctrl+Shift+Z' },
  breakOutPane: { title: 'Move the pane to its own tab', key: 'Ctrl+Shift+B' },
  tearOffPane: { title: 'Tear the pane off', key: 'Ctrl+Alt+Shift+X' },
  joinTab: { title: 'Join the tab to the one used last', key: 'Ctrl+Alt+Shift+M' },
  swapLeft: { title: 'Swap the pane with the one to the left', key: 'Ctrl+Alt+Shift+H' },
  swapDown: { title: 'Swap the pane with the one below', key: 'Ctrl+Alt+Shift+J' },
  swapUp: { title: 'Swap the pane with the one above', key: 'Ctrl+Alt+Shift+K' },
  swapRight: { title: 'Swap the pane with the one to the right', key: 'Ctrl+Alt+Shift+L' },
  // Window managers take the arrows with these modifiers, so these are the keys above H, J, K and L.
  resizeLeft: { title: "Move the pane's divider left", key: 'Ctrl+Alt+Shift+Y' },
  resizeDown: { title: "Move the pane's divider down", key: 'Ctrl+Alt+Shift+U' },
  resizeUp: { title: "Move the pane's divider up", key: 'Ctrl+Alt+Shift+I' },
  resizeRight: { title: "Move the pane's divider right", key: 'Ctrl+Alt+Shift+O' },
  nextMonitor: { title: 'Send the window to the next monitor', key: 'Ctrl+Alt+Shift+N' },
  previousMonitor: { title: 'Send the window to the previous monitor', key: 'Ctrl+Alt+Shift+P' },
  focusLeft: { title: 'Focus left', key: 'Ctrl+Shift+H' },
  focusDown: { title: 'Focus down', key: 'Ctrl+Shift+J' },
  focusUp: { title: 'Focus up', key: 'Ctrl+Shift+K' },
  focusRight: { title: 'Focus right', key: 'Ctrl+Shift+L' },
  focusChrome: { title: 'Move focus between the pane and the tabs', key: 'Ctrl+Shift+F6' },
  copy: { title: 'Copy', key: 'Ctrl+Shift+C' },
  paste: { title: 'Paste', key: 'Ctrl+Shift+V' },
  find: { title: 'Find in the pane', key: 'Ctrl+Shift+F' },
  findEverywhere: { title: 'Find in all panes', key: 'Ctrl+Alt+Shift+F' },
  previousPrompt: { title: 'Scroll to the previous prompt', key: 'Ctrl+Shift+Up' },
  nextPrompt: { title: 'Scroll to the next prompt', key: 'Ctrl+Shift+Down' },
  copyOutput: { title: "Copy the last command's output", key: 'Ctrl+Shift+I' },
  fontLarger: { title: 'Larger text', key: 'Ctrl+=' },
  fontSmaller: { title: 'Smaller text', key: 'Ctrl+-' },
  fontReset: { title: 'Usual text size', key: 'Ctrl+0' },
  quit: { title: 'Quit, leaving panes running', key: 'Ctrl+Shift+Q' },
} as const;

export type ShortcutName = keyof typeof SHORTCUTS;
export const SHORTCUT_NAMES = Object.keys(SHORTCUTS) as ShortcutName[];

const MODIFIERS = ['Ctrl', 'Alt', 'Shift', 'Super'];
const NAMED_KEYS =
  'Space Tab Enter Escape Backspace Delete Insert Home End PageUp PageDown Left Right Up Down'.split(' ');
const ALIASES: Record<string, string> = {
  control: 'Ctrl',
  meta: 'Super',
  win: 'Super',
  cmd: 'Super',
  plus: '+',
  esc: 'Escape',
  return: 'Enter',
  pgup: 'PageUp',
  pgdn: 'PageDown',
};

function spell(word: string): string | undefined {
  const lower = word.trim().toLowerCase();
  // The capital of ß is two letters.
  if (lower === 'ß') return lower;
  if (/^([\p{L}\p{N}\p{P}\p{S}]|f([1-9]|1\d|2[0-4]))$/u.test(lower)) return lower.toUpperCase();
  const known = Object.hasOwn(ALIASES, lower) ? ALIASES[lower] : undefined;
  return known ?? [...MODIFIERS, ...NAMED_KEYS].find((name) => name.toLowerCase() === lower);
}

/** The one spelling of a key, so that `shift + ctrl + t` is `Ctrl+Shift+T`. Null when it is no key. */
export function normaliseKey(text: string): string | null {
  const words = text
    .trim()
    .split(/\+(?!$)/)
    .map(spell);
  const [key, ...surplus] = words.filter((word) => !MODIFIERS.includes(word ?? ''));
  if (!key || surplus.length > 0) return null;
  return [...MODIFIERS.filter((modifier) => words.includes(modifier)), key].join('+');
}

/** The key in force: the operator's, none if they set null, or else the default. */
export function keyFor(
  name: ShortcutName,
  custom: Partial<Record<ShortcutName, string | null>>,
): string | null {
  const key = custom[name];
  return key === null ? null : normaliseKey(key ?? SHORTCUTS[name].key);
}
