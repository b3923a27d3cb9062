import type { ChildProcess } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { WindowManager } from '../desktop-types';
import { until } from '../wait';
import { type RunTool, spawnTied } from './tools';

const XORG_CONFIG = `
Section "ServerFlags"
  Option "AutoAddDevices" "false"
  Option "AutoAddGPU" "false"
  Option "BlankTime" "0"
EndSection
Section "Device"
  Identifier "card"
  Driver "dummy"
  VideoRam 256000
EndSection
Section "Screen"
  Identifier "screen"
  Device "card"
  DefaultDepth 24
  SubSection "Display"
    Depth 24
    Virtual 5760 2160
  EndSubSection
EndSection
`;

const I3_CONFIG = `# i3 config file (v4)
font pango:monospace 8
focus_follows_mouse no
mouse_warping none
`;

// Debian's wrapper on PATH admits only users at a console. The server itself needs no rights for this driver.
const XORG = ['/usr/lib/xorg/Xorg', '/usr/libexec/Xorg'].find(existsSync) ?? 'Xorg';

/** Xorg with the dummy driver, whose outputs can really be unplugged. It picks a free display itself. */
export function startXorg(folder: string): Promise<{ display: string; server: ChildProcess }> {
  const config = join(folder, 'xorg.conf');
  writeFileSync(config, XORG_CONFIG);
  const flags = ['-displayfd', '1', '-noreset', '-nolisten', 'tcp', '-novtswitch', '-sharevts'];
  // On a busy machine a key's release can come so late that it would be typed twice.
  flags.push('-ardelay', '30000');
  const server = spawnTied([XORG, '-config', config, '-logfile', join(folder, 'xorg.log'), ...flags], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let stderr = '';
  server.stderr?.on('data', (text) => (stderr += text));
  return new Promise((resolve, reject) => {
    server.stdout?.once('data', (number) => resolve({ display: `:${String(number).trim()}`, server }));
    server.once('error', reject).once('close', () => {
      reject(new Error(`Xorg did not start. Is xserver-xorg-video-dummy installed?\n${stderr}`));
    });
  });
}

export async function startWindowManager(
  name: Exclude<WindowManager, 'none'>,
  { folder, display, run }: { folder: string; display: string; run: RunTool },
): Promise<ChildProcess> {
  const i3Config = join(folder, 'i3.conf');
  writeFileSync(i3Config, I3_CONFIG);
  const command = {
    openbox: ['openbox', '--sm-disable'],
    i3: ['i3', '-c', i3Config],
    // GTK would start an accessibility bus, which outlives the session.
    xfwm4: ['env', 'NO_AT_BRIDGE=1', 'dbus-run-session', 'xfwm4', '--sm-client-disable', '--compositor=off'],
  }[name];
  const env = { PATH: process.env.PATH, DISPLAY: display, HOME: folder, XDG_RUNTIME_DIR: folder };
  const manager = spawnTied(command, { env });
  await until(`${name} to manage the screen`, () =>
    /= \d/.test(run('xprop', '-root', '_NET_CURRENT_DESKTOP')),
  );
  return manager;
}
