import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePrivateFolder, type Paths } from '../shared/paths';
import { replaceFile } from '../shared/replace-file';

const SECRET_BYTES = 32;

/** A token is a pane's id and its signature, so tokens outlive the app with no table of them to keep. */
export class PaneTokens {
  private readonly secret: Buffer;

  constructor(paths: Paths) {
    const file = join(ensurePrivateFolder(paths.data), 'token-secret');
    const saved = existsSync(file) ? readFileSync(file) : null;
    this.secret = saved?.length === SECRET_BYTES ? saved : randomBytes(SECRET_BYTES);
    if (this.secret !== saved) replaceFile(file, this.secret);
  }

  tokenFor(pane: string): string {
    return `${pane}.${createHmac('sha256', this.secret).update(pane).digest('base64url')}`;
  }

  /** Null for a token that this instance did not sign. */
  paneOf(token: string): string | null {
    const [pane = ''] = token.split('.');
    const [given, expected] = [Buffer.from(token), Buffer.from(this.tokenFor(pane))];
    return given.length === expected.length && timingSafeEqual(given, expected) ? pane : null;
  }
}
