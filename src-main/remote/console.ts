import type { LinkConsole } from './link';

const CTRL_C = 0x03;
const ENTER = 0x0d;
const CLEAR_LINE = '\r\x1b[K';
/** Ends any half-sent sequence, turns off mouse, focus, paste and key modes, and goes below the text. */
const RESET = '\x18\x1b[?1000;1002;1003;1004;1006;2004l\x1b[>4m\x1b[?1047l\x1b[!p\x1b[999B\r\n';

const { stdin, stdout } = process;
const notice = (message: string): string => `${CLEAR_LINE}\x1b[33m${message}\x1b[m`;

/** The pane's own terminal. */
export const paneConsole: LinkConsole = {
  print: (message) => void stdout.write(`${notice(message)}\r\n`),

  reset: () => void stdout.write(RESET),

  wait(message, ms) {
    const keys = `Trying again in ${Math.ceil(ms / 1000)} s (Enter: now, Ctrl+C: stop).`;
    // Cut to one row, so that each retry can overwrite the previous message.
    const room = Math.max(0, stdout.columns - keys.length - 2);
    const truncated = message.length > room ? `${message.slice(0, Math.max(0, room - 1))}…` : message;
    stdout.write(notice(`${truncated} ${keys}`));
    return new Promise((resolve) => {
      const finish = (shouldRetry: boolean): void => {
        clearTimeout(timer);
        stdin.off('data', onKeys).setRawMode(false).pause();
        stdout.write(notice('Connecting… '));
        resolve(shouldRetry);
      };
      // Other keys are dropped: they were typed at a stale screen.
      const onKeys = (bytes: Buffer): void => {
        if (bytes.includes(CTRL_C)) finish(false);
        else if (bytes.includes(ENTER)) finish(true);
      };
      const timer = setTimeout(finish, ms, true);
      stdin.setRawMode(true).on('data', onKeys).resume();
    });
  },
};
