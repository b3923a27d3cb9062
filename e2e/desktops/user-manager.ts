import { execFileSync, spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  rmdirSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { killAll } from '../support/processes';
import { until } from '../support/wait';

const CGROUPS = ['/sys/fs/cgroup', '/sys/fs/cgroup/unified'].find((root) =>
  existsSync(join(root, 'cgroup.controllers')),
);

/** The manager needs a control group of its own, and must see a machine that systemd has booted. */
export const canStartUserManager = process.getuid?.() === 0 && CGROUPS !== undefined;

const UNITS = {
  'default.target': '[Unit]\nWants=dbus.service\n',
  'basic.target': '[Unit]\n',
  'graphical-session.target': '[Unit]\n',
  'dbus.socket': '[Socket]\nListenStream=%t/bus\n',
  'dbus.service': `[Unit]\nRequires=dbus.socket\n[Service]
ExecStart=/usr/bin/dbus-daemon --session --address=systemd: --nofork --nopidfile --systemd-activation\n`,
};

const START = `echo $$ >"$1/cgroup.procs" && exec unshare --mount --cgroup sh -ec '
  mount -t tmpfs none /run; mkdir -p /run/systemd/system
  mount -t tmpfs none /sys/fs/cgroup; mount -t cgroup2 none /sys/fs/cgroup
  exec /usr/lib/systemd/systemd --user'`;

/** A real `systemd --user` with a bus, units and a runtime folder of its own. It cannot reach the machine's. */
export async function startUserManager() {
  const folder = mkdtempSync(join(tmpdir(), 'mln-systemd-'));
  const [units, cgroup] = [join(folder, 'units'), join(CGROUPS!, basename(folder))];
  for (const made of [units, cgroup]) mkdirSync(made);
  for (const [name, text] of Object.entries(UNITS)) writeFileSync(join(units, name), text);
  const env = { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder, SYSTEMD_UNIT_PATH: units };
  const { pid } = spawn('sh', ['-c', START, 'sh', cgroup], { env, stdio: 'ignore' });
  const run = (file: string, ...args: string[]) =>
    execFileSync(file, ['--user', ...args], { env, encoding: 'utf8', stdio: 'pipe' }).trim();

  async function stop(group = cgroup): Promise<void> {
    await killAll(readFileSync(join(group, 'cgroup.procs'), 'utf8').split('\n').filter(Boolean).map(Number));
    for (const entry of readdirSync(group, { withFileTypes: true }))
      if (entry.isDirectory()) await stop(join(group, entry.name));
    await until(`${group} to empty`, () => (rmdirSync(group), true));
  }
  const manager = {
    pid: pid!,
    cgroup,
    units,
    env: { XDG_RUNTIME_DIR: folder },
    run,
    async stop() {
      await killAll([pid!]);
      await stop();
      rmSync(folder, { recursive: true });
    },
  };
  await until('the manager to answer', () => run('busctl', 'status', 'org.freedesktop.systemd1')).catch(
    async (error) => {
      await manager.stop();
      throw error;
    },
  );
  return manager;
}
