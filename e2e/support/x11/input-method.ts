import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from '../app';
import { until } from '../wait';
import { spawnTied } from './tools';

/** Starts ibus with its Korean engine, and returns what the app needs in its environment. It ends with the app. */
export async function startHangul({ env: appEnv, userHome }: App): Promise<Record<string, string>> {
  const address = `unix:path=${join(userHome, 'ibus')}`;
  const bus = `unix:path=${join(userHome, 'bus')}`;
  // GTK uses ibus only while it has a name on the session bus.
  const daemon = spawnTied(['dbus-daemon', '--session', '--print-address', `--address=${bus}`], {
    env: appEnv,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await once(daemon.stdout!, 'data');
  const added = { GTK_IM_MODULE: 'ibus', IBUS_ADDRESS: address, DBUS_SESSION_BUS_ADDRESS: bus };
  const env = { ...appEnv, ...added, GSETTINGS_BACKEND: 'keyfile', XDG_CACHE_HOME: join(userHome, '.cache') };
  const settings = join(userHome, '.config/glib-2.0/settings');
  mkdirSync(settings, { recursive: true });
  writeFileSync(
    join(settings, 'keyfile'),
    "[org/freedesktop/ibus/engine/hangul]\ninitial-input-mode='hangul'\n",
  );
  spawnTied(['ibus-daemon', '--panel=disable', '--emoji-extension=disable', '--address', address], { env });
  // The engine gives up if it starts before this part of ibus.
  const ask = [`--bus=${address}`, '--print-reply', '--dest=org.freedesktop.DBus', '/org/freedesktop/DBus'];
  await until('the settings of ibus', () =>
    execFileSync('dbus-send', [...ask, 'org.freedesktop.DBus.ListNames'], { stdio: 'pipe' }).includes(
      'IBus.Config',
    ),
  );
  await until('the Korean engine', () => {
    // It also sets the keyboard layout, and fails if it cannot.
    execFileSync('sh', ['-c', 'ibus engine hangul; ibus engine | grep -q hangul'], { env, stdio: 'ignore' });
    return true;
  });
  return added;
}
