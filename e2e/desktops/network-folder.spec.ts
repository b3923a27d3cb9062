import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, until } from '../support';
import { endChild, killAll } from '../support/processes';

test.skip(!existsSync('/dev/fuse'), 'It mounts sshfs.');
// Sockets cannot be made on sshfs. A name this long has them in /tmp.
test.use({ appOptions: { homeName: 'home'.repeat(18) } });

test('a data folder on sshfs is a problem in the app, and a warning in doctor', async ({
  stoppedApp: app,
}) => {
  const warnings = async () => {
    const { json } = await app.cli('doctor', '--json');
    return json.checks.filter(({ name }) => name === 'network');
  };
  expect(await warnings()).toEqual([]);

  // It talks to the SFTP server over a pipe, with no ssh.
  const [served, transport] = [join(app.userHome, 'served'), join(app.userHome, 'sftp')];
  mkdirSync(served);
  writeFileSync(transport, '#!/bin/sh\nexec /usr/lib/openssh/sftp-server\n', { mode: 0o755 });
  writeFileSync(join(served, 'marker'), '');
  const sshfs = spawn('sshfs', ['-f', '-o', `ssh_command=${transport}`, `localhost:${served}`, app.home]);
  try {
    await until('the mount', () => existsSync(join(app.home, 'marker')));
    const warning = {
      status: 'limited',
      detail: expect.stringContaining('network file system (fuse.sshfs)'),
    };
    expect(await warnings()).toMatchObject([warning]);
    await app.start();
    await app.until('the problem', (state) => JSON.stringify(state['problems']).includes('fuse.sshfs'));
    expect(await warnings()).toMatchObject([warning]);
  } finally {
    await killAll(app.processes());
    await endChild(sshfs);
  }
});
