// Where the host page comes from, and what any page may do.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app, protocol, session } from 'electron';

const SCHEME = 'mullion';
const DEV_URL = app.isPackaged ? undefined : process.env.MULLION_DEV_URL;

export const HOST_URL = DEV_URL ?? `${SCHEME}://app/index.html`;

/** xterm.js writes its own style elements. Every window inherits this policy from the host. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** Must run before Electron is ready. */
export function restrictPages(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

export function servePages(): void {
  protocol.handle(SCHEME, ({ url }) => fileResponse(new URL(url).pathname));
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // Or Chromium would download a dictionary.
  session.defaultSession.setSpellCheckerLanguages([]);
}

/** Cached, because an upgrade replaces the files under a running app, whose new windows still need the old ones. */
const cache = new Map<string, Buffer<ArrayBuffer>>();

async function builtFile(path: string): Promise<Buffer<ArrayBuffer> | undefined> {
  const bytes = cache.get(path) ?? (await readFile(join(__dirname, 'renderer', path)).catch(() => undefined));
  if (bytes) cache.set(path, bytes);
  return bytes;
}

async function fileResponse(path: string): Promise<Response> {
  const type = CONTENT_TYPES[extname(path)];
  const isBuiltFile = /^(\/assets)?\/[\w-][\w.-]*$/.test(path);
  const body = type && isBuiltFile && (await builtFile(path));
  if (!body) return new Response(null, { status: 404 });
  return new Response(body, { headers: { 'content-type': type, 'content-security-policy': POLICY } });
}
