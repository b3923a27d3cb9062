/** Handles the reports and queries that programs send to the terminal. All of it is untrusted input. */
import { isAbsolute } from 'node:path';
import type { Terminal } from '@xterm/headless';
import { isNetworkPath, localPathOf } from '../../shared/local-paths';
import { PROGRESS_STATES, type Progress } from '../../shared/pane-status';
import { MAX_COPY_BYTES } from '../../shared/paste';
import { SUPPORT_REPLY, parseReport, type RecordChange } from '../status/osc-7501';

export interface OscHandlers {
  /** A reply to write to the program's input. */
  reply(text: string): void;
  title(title: string): void;
  cwd(cwd: string): void;
  /** The message is empty for a bell. */
  attention(message: string): void;
  status(change: RecordChange): void;
  /** A shell shows its prompt, so whatever ran before has ended. */
  programEnded(): void;
  focusReportsEnabled(): void;
  /** The kitty keyboard flags are about to change. */
  keyboardChanged(): void;
  progress(progress: Progress | undefined): void;
  /** Text for the clipboard, or null if there was too much of it. */
  copy(text: string | null): void;
}

const MAX_TEXT_LENGTH = 500;
const MAX_PATH_LENGTH = 4096;
const FOCUS_MODE = 1004;
const CONTROLS = /[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu;

export const sanitise = (text: string): string =>
  text.slice(0, MAX_TEXT_LENGTH).replace(CONTROLS, ' ').toWellFormed().trim();
const joinMessage = (title: string, body: string): string =>
  [title, body].map(sanitise).filter(Boolean).join(': ');

export function registerOscHandlers(terminal: Terminal, handlers: OscHandlers): void {
  const onOsc = (code: number, handle: (data: string) => void): void => {
    terminal.parser.registerOscHandler(code, (data) => {
      handle(data);
      return true;
    });
  };
  const reportCwd = (path: string | undefined): void => {
    const isLocal = path && isAbsolute(path) && !isNetworkPath(path);
    if (isLocal && path.length <= MAX_PATH_LENGTH && !/\p{Cc}/u.test(path)) handlers.cwd(path);
  };

  terminal.onTitleChange((title) => handlers.title(sanitise(title)));
  terminal.onBell(() => handlers.attention(''));
  onOsc(7, (url) => reportCwd(localPathOf(url)));
  onOsc(9, (data) => {
    // ConEmu's commands share this code and start with a number: 4 is progress, 9 the directory.
    if (data.startsWith('9;')) reportCwd(data.slice(2).replace(/^"(.*)"$/, '$1'));
    else if (data.startsWith('4;')) handlers.progress(parseProgress(data.slice(2)));
    else if (!/^([1-9]|1[0-2])(;|$)/.test(data)) handlers.attention(sanitise(data));
  });
  onOsc(52, (data) => copyToClipboard(data, handlers));
  onOsc(777, (data) => {
    const [kind, title = '', ...body] = data.split(';');
    if (kind === 'notify') handlers.attention(joinMessage(title, body.join(';')));
  });
  onOsc(99, kittyNotifications(handlers));
  onOsc(7501, (data) => {
    if (data === '?') return handlers.reply(SUPPORT_REPLY);
    const change = parseReport(data);
    if (change) handlers.status(change);
  });
  terminal.parser.registerOscHandler(133, (data) => {
    if (/^A(;|$)/.test(data)) handlers.programEnded();
    // The row still has to be marked.
    return false;
  });
  terminal.parser.registerCsiHandler({ prefix: '?', final: 'h' }, (modes) => {
    if (modes.includes(FOCUS_MODE) && !terminal.modes.sendFocusMode) handlers.focusReportsEnabled();
    // xterm still has to set the modes.
    return false;
  });
  for (const prefix of '>=<') {
    terminal.parser.registerCsiHandler({ prefix, final: 'u' }, () => {
      handlers.keyboardChanged();
      return false;
    });
  }
}

/** `state;percent`, where state 0 removes it. */
function parseProgress(data: string): Progress | undefined {
  const [state = 0, percent] = data
    .split(';')
    .map((field) => (/^\d+$/.test(field) ? Number(field) : undefined));
  const name = PROGRESS_STATES[state - 1];
  if (!name) return undefined;
  if (name === 'indeterminate' || (percent === undefined && name !== 'normal'))
    return { state: name, percent: null };
  return { state: name, percent: Math.min(100, percent ?? 0) };
}

/** OSC 52 carries `selectors;base64`. A query, and a write to the primary selection alone, are ignored. */
function copyToClipboard(data: string, handlers: OscHandlers): void {
  const [selectors = '', encoded = ''] = data.split(';', 2);
  if (/^[pq]+$/.test(selectors) || /[^A-Za-z\d+/=]/.test(encoded)) return;
  const bytes = Buffer.from(encoded, 'base64');
  if (bytes.length > 0) handlers.copy(bytes.length > MAX_COPY_BYTES ? null : bytes.toString());
}

/** OSC 99 carries `key=value:…;payload`. A title and a body may come in chunks, of which the last lacks `d=0`. */
function kittyNotifications(handlers: OscHandlers): (data: string) => void {
  let pending = { id: '', title: '', body: '' };
  return (data) => {
    const [metadata = '', ...rest] = data.split(';');
    const keys = new Map(metadata.split(':').map((pair) => pair.split('=') as [string, string | undefined]));
    // The id is typed back into the program, so it must not be able to carry a command.
    const id = (keys.get('i') ?? '').replace(/[^\w+.-]/g, '').slice(0, 64);
    const kind = keys.get('p') ?? 'title';
    if (kind === '?') return handlers.reply(`\x1b]99;i=${id || '0'}:p=?;o=always:p=title,body,?\x1b\\`);
    if (kind === 'close' || kind === 'alive') return;

    if (pending.id !== id) pending = { id, title: '', body: '' };
    if (kind === 'title' || kind === 'body') {
      const payload = rest.join(';');
      const text = keys.get('e') === '1' ? Buffer.from(payload, 'base64').toString() : payload;
      pending[kind] = (pending[kind] + text).slice(0, MAX_TEXT_LENGTH);
    }
    if (keys.get('d') === '0') return;
    handlers.attention(joinMessage(pending.title, pending.body));
    pending = { id: '', title: '', body: '' };
  };
}
