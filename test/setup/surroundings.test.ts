import { readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { linkSshAgent } from '../../src-main/launch/ssh-agent';
import { resolvePaths } from '../../src-main/shared/paths';
import { networkType } from '../../src-main/shared/network-folder';
import { scratch } from '../support/scratch';

test('the link to the ssh agent never forms a loop, and never trades a live agent for a dead one', () => {
  const [one, two] = [1, 2].map(() => resolvePaths({ MULLION_HOME: scratch('mullion-agent-') }));
  const agent = join(one!.data, 'agent');
  // An agent may start after the app.
  const link = linkSshAgent(one!, agent);
  writeFileSync(agent, '');
  for (const inherited of [link, linkSshAgent(two!, link), join(one!.data, 'gone')]) {
    expect(linkSshAgent(one!, inherited)).toBe(link);
    expect(readlinkSync(link)).toBe(agent);
  }
  for (const home of [join(one!.data, 'long'.repeat(25)), join(agent, 'unwritable')])
    expect(linkSshAgent(resolvePaths({ MULLION_HOME: home }), agent)).toBe(agent);
});

test('a folder is on the network if the nearest mount above it is', () => {
  const mounts = String.raw`/dev/sda1 / ext4 rw 0 0
systemd-1 /home autofs rw 0 0
server:/home /home nfs4 rw 0 0
/dev/sdb1 /home/me/local xfs rw 0 0
//server/share /mnt/my\040share cifs rw 0 0
`;
  const paths = ['/home', '/home/me/.local', '/home/me/local/data', '/homely', '/mnt/my share/data'];
  expect(paths.map((path) => networkType(path, mounts))).toEqual([
    'nfs4',
    'nfs4',
    undefined,
    undefined,
    'cifs',
  ]);
});
