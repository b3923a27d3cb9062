import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '../../test/projects/repository';
import type { App } from './app';

/** A dev server that needs `.env` and a set-up, and answers with its folder's name. */
export const DEV_SERVER = {
  '.gitignore': '.env\nbuilt\n',
  '.worktreeinclude': '.env\n',
  'server.cjs': `const { readFileSync } = require('fs');
const text = [readFileSync('.env'), readFileSync('built'), require('path').basename(process.cwd())].join(' ');
require('http').createServer((_, reply) => reply.end(text)).listen(process.env.PORT, '127.0.0.1');
console.log('Listening on', process.env.PORT);
`,
};
export const SERVE = `"${process.execPath}" server.cjs`;

export const pageAt = async (url: string) => (await fetch(url.replace('localhost', '127.0.0.1'))).text();

/** Puts a stand-in for the browser on the PATH, before the app starts. Returns a reader of the last address opened. */
export function installBrowser(app: App) {
  const [bin, opened] = [join(app.userHome, 'browser'), join(app.userHome, 'opened')];
  write(app.userHome, { opened: '' });
  write(bin, { 'xdg-open': `#!/bin/sh\nprintf %s "$1" > "${opened}"\n` }, 0o755);
  app.env.PATH = `${bin}:${app.env.PATH}`;
  return () => readFileSync(opened, 'utf8');
}
