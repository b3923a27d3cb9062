import { createHash } from 'node:crypto';
import { checkName } from '../limits';

const SAFE = /^\w[\w.-]*$/;

/**
 * interlock's hooks paste ids and names into shell commands unquoted, so both keep to letters, digits, `.`, `_`
 * and `-`. A name with nothing left of it becomes a digest.
 */
export function safeName(text: string): string {
  const name = checkName('name', text);
  const plain = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w.-]+/g, '-')
    .replace(/^[.-]+|-+$/g, '');
  return plain || `agent-${digest(name).slice(0, 8)}`;
}

/** What to look a name up by. Other scripts and signs are lost in a safe name, which could then be another's. */
export function storedName(text: string): string {
  return /^[\p{Script=Latin}\w .-]+$/u.test(text) ? safeName(text) : text;
}

/** Unlike names, ids that differ must stay different. */
export function safeId(text: string): string {
  const id = checkName('agent id', text);
  return SAFE.test(id) ? id : `${safeName(id).slice(0, 200)}-${digest(id).slice(0, 8)}`;
}

export function digest(text: string): string {
  return createHash('sha1').update(text).digest('hex');
}
