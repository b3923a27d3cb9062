import { execFileSync, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import which from 'which';
import { orElse } from '../../e2e/support/processes';
import { until } from '../../e2e/support/wait';

const TOOLS = 'sh awk cat chmod dirname id ln mkdir printenv rm sleep stty'.split(' ');

/**
 * A real sshd on loopback, with keys and a home of its own, which `ssh` on `environment.PATH` knows as `box`.
 * The test owns the listening socket and passes each connection to `sshd -i`, so it can count and drop them.
 */
export async function startHost({ bare = false, sshConfig = '' } = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'sshd-')));
  const at = (name: string) => join(root, name);
  const home = at('home');
  for (const folder of ['home', 'bin', 'tools']) fs.mkdirSync(at(folder));
  for (const key of ['host', 'user']) execFileSync('ssh-keygen', ['-qt', 'ed25519', '-N', '', '-f', at(key)]);
  for (const tool of TOOLS) fs.symlinkSync(which.sync(tool), at(`tools/${tool}`));
  fs.writeFileSync(join(home, '.profile'), `PS1='box$ '\nPATH=$HOME/agents:$PATH\n`);
  // Run by root, sshd requires the empty folder that its service would make.
  if (process.getuid!() === 0) fs.mkdirSync('/run/sshd', { recursive: true });

  fs.writeFileSync(
    at('sshd_config'),
    `HostKey ${at('host')}
    AuthorizedKeysFile ${at('user.pub')}
    StrictModes no
    PasswordAuthentication no
    KbdInteractiveAuthentication no
    PermitUserRC no
    SetEnv HOME=${home} TMUX_TMPDIR=${root} ${bare ? `PATH=${at('tools')}` : ''}\n`,
  );
  const sshd = which.sync('sshd', { path: [process.env.PATH, '/usr/sbin'].join(delimiter) });
  const links = new Map<Socket, ChildProcess>();
  const state = { isUp: true, logins: 0, refusals: 0 };
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on('error', () => undefined);
    if (!state.isUp) return void (state.refusals++, socket.destroy());
    state.logins++;
    const child = spawn(sshd, ['-i', '-f', at('sshd_config'), '-E', at('sshd.log')]);
    links.set(socket, child);
    socket.pipe(child.stdin.on('error', () => undefined));
    child.stdout.pipe(socket);
    child.once('exit', () => links.delete(socket));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  const trust = (key: 'host' | 'user' | null) =>
    fs.writeFileSync(
      at('known_hosts'),
      key ? `[127.0.0.1]:${port} ${fs.readFileSync(at(`${key}.pub`))}` : '',
    );
  trust('host');
  fs.writeFileSync(
    at('ssh_config'),
    `${sshConfig}
    HostName 127.0.0.1
    Port ${port}
    IdentityFile ${at('user')}
    IdentitiesOnly yes
    IdentityAgent none
    KexAlgorithms curve25519-sha256
    GlobalKnownHostsFile /dev/null
    UserKnownHostsFile ${at('known_hosts')}\n`,
  );
  // ssh finds its config through the password file, whatever HOME says.
  const wrapper = `#!/bin/sh\nexec ${which.sync('ssh')} -F ${at('ssh_config')} "$@"\n`;
  fs.writeFileSync(at('bin/ssh'), wrapper, { mode: 0o755 });

  const base = at(`mullion-${process.getuid!()}`);
  const sessions = () => (fs.existsSync(base) ? fs.readdirSync(base) : []);

  /** Runs a command in the tmux server of the only session. */
  const tmux = (...words: string[]) =>
    execFileSync('tmux', ['-S', join(base, sessions()[0]!, 'tmux'), ...words], { encoding: 'utf8' }).trim();

  /** Drops every connection and refuses new ones. With `silently`, the host's side does not notice. */
  function disconnect({ silently = false } = {}) {
    state.isUp = false;
    for (const [socket, child] of links) {
      socket.unpipe().destroy();
      if (!silently) child.stdin!.end();
    }
  }

  /** Every process that a login started has this variable, also one that has outlived its tmux. */
  const hasProcesses = () =>
    fs
      .readdirSync('/proc')
      .some((pid) =>
        orElse(() => fs.readFileSync(`/proc/${pid}/environ`, 'utf8'), '').includes(`TMUX_TMPDIR=${root}\0`),
      );

  /** As a reboot does. It waits for the programs, since an agent still writes to its home after a hangup. */
  async function endSessions() {
    await until("the host's processes to exit", () => {
      for (const key of sessions()) spawnSync('tmux', ['-S', join(base, key, 'tmux'), 'kill-server']);
      return !hasProcesses();
    });
    fs.rmSync(base, { recursive: true, force: true });
  }

  return {
    home,
    port,
    base,
    state,
    environment: { PATH: [at('bin'), process.env.PATH].join(delimiter) },
    sessions,
    tmux,
    trust,
    disconnect,
    allowConnections: () => void (state.isUp = true),
    revokeKey: () => fs.writeFileSync(at('user.pub'), ''),
    endSessions,
    async stop() {
      const exits = [...links.values()].map((child) => once(child, 'exit'));
      disconnect();
      server.close();
      await Promise.all(exits);
      await endSessions();
      fs.rmSync(root, { recursive: true, force: true });
    },
  };
}

export type Host = Awaited<ReturnType<typeof startHost>>;
