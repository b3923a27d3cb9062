import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { resolvePaths } from '../src-main/shared/paths';
import { PaneTokens } from '../src-main/permissions/pane-tokens';
import { expect, test, until } from './support';

/** More than the ring, the socket and the pipe hold together. */
const FLOOD = 12_000;

test('a reader of events that stalls blocks nothing, and is told how many it missed', async ({ app }) => {
  const { id } = await app.pane();
  const stall = 'read -r first; echo "$first"; echo "stalled:$?" >&2; read -r go < /dev/tty; cat';
  await app.send(id, `mullion events --follow | { ${stall}; } > events`);
  await app.waitForText(id, 'stalled:0');

  // A refusal is the cheapest event to cause.
  const paths = resolvePaths(app.env);
  const refused = { v: 1, command: 'grant.watch', token: new PaneTokens(paths).tokenFor(id) };
  const socket = connect(paths.socket('app')).end(`${JSON.stringify(refused)}\n`.repeat(FLOOD));
  await once(socket.resume(), 'close');
  const newest = (await app.cli('events', '--last', 1)).json.cursor;

  await app.send(id, 'go');
  const events = await until('the reader to catch up', () => {
    const lines = readFileSync(join(app.userHome, 'events'), 'utf8').trimEnd().split('\n');
    const read = lines.map((line) => JSON.parse(line));
    return read.at(-1).cursor >= newest && read;
  });
  expect(events.some(({ type }) => type === 'gap')).toBe(true);
  let cursor = 0;
  const unaccounted = events.filter(
    (event) => event.cursor !== (cursor += event.type === 'gap' ? event.count : 1),
  );
  expect(unaccounted).toEqual([]);
});
