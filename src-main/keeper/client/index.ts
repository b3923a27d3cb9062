import { MullionError, messageOf, systemCode } from '../../shared/errors';
import type { Paths } from '../../shared/paths';
import { searchLines } from '../../shared/text-search';
import type { Keeper, KeeperEvents } from '../port';
import { PROTOCOL_VERSION } from '../protocol';
import { Connection } from './connection';
import { connectOrStart } from './launch';
import { requestOnce } from './request';

const HUNG_AT_START =
  'The process that runs the terminals (keeper.cjs) is not answering. Nothing is lost while it is only stalled, ' +
  'so try again. If you end it, shells restart below their saved text.';

/** Attaches to the running keeper, or starts a detached one. */
export async function connectKeeper(paths: Paths, events: KeeperEvents): Promise<Keeper> {
  try {
    return await attach(paths, events);
  } catch (error) {
    // An idle keeper may have been exiting as we connected.
    if (error instanceof MullionError && error.code === 'keeper-lost') return attach(paths, events);
    throw error;
  }
}

/** Marks a pane as needing attention, also while the app is closed. Never starts a keeper. */
export async function notifyPane(paths: Paths, pane: string, message: string): Promise<void> {
  if ((await requestOnce(paths, 'notify', { pane, message })) !== null) return;
  throw new MullionError('unknown-pane', `There is no pane "${pane}": no panes are running.`);
}

async function attach(paths: Paths, events: KeeperEvents): Promise<Keeper> {
  const viewers = new Map<number, (message: unknown) => void>();
  let nextViewer = 0;
  let isAttached = false;

  const connection = new Connection(await connectOrStart(paths), {
    message(message) {
      if (message.type === 'view') viewers.get(message.viewer)?.(message.message);
      else if (message.type === 'changed') events.changed(message.report);
      else if (message.type === 'copied') events.copied?.(message.copy);
      else if (message.type === 'problem') events.problem(message.message);
    },
    hung: (isHung) => isAttached && events.hung(isHung),
    lost: () => isAttached && events.lost(),
  });
  const { pid, version } = await connection
    .call('hello', { version: PROTOCOL_VERSION })
    .catch((error: unknown) => {
      connection.close();
      throw systemCode(error) === 'keeper-hung' ? new MullionError('keeper-hung', HUNG_AT_START) : error;
    });
  isAttached = true;

  return {
    pid,
    version,
    list: () => connection.call('list', {}),
    spawn: (spec) => connection.call('spawn', spec),
    revive: (spec) => connection.call('revive', spec),
    close: (pane) => connection.call('close', { pane }),
    send: (pane, text, options) => connection.call('send', { pane, text, enter: options?.enter }),
    waitUntilReady: (pane, sign) => connection.call('settle', { pane, sign }),
    submit: (pane, text) => connection.call('submit', { pane, text }),
    press: (pane, key) => connection.call('press', { pane, key }),
    read: (pane, lines) => connection.call('read', { pane, lines }),
    search: async (pane, query) =>
      version >= 3
        ? connection.call('search', { pane, ...query })
        : searchLines([`${await connection.call('read', { pane })}\n`], query),
    inspect: (pane) => connection.call('inspect', { pane }),
    clearAttention: (pane) => connection.post('clearAttention', { pane }),
    setMemo(pane, memo) {
      if (version >= 3) connection.post('setMemo', { pane, memo });
    },
    markSeen: (pane, since) => connection.post('markSeen', { pane, since }),
    focus(pane) {
      if (version >= 2) connection.post('focus', { pane });
    },
    configure: (options) => connection.post('configure', options),
    disconnect() {
      if (version >= 2) connection.post('goodbye', {});
      connection.close();
    },
    openViewer(onMessage) {
      const viewer = nextViewer++;
      viewers.set(viewer, onMessage);
      return {
        post(message) {
          if (!viewers.has(viewer)) return;
          try {
            connection.post('view', { viewer, message });
            connection.checkAlive();
          } catch (error) {
            events.problem(`A terminal's message was not sent: ${messageOf(error)}`);
          }
        },
        close() {
          if (viewers.delete(viewer)) connection.post('closeViewer', { viewer });
        },
      };
    },
  };
}
