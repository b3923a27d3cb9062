// The wire format of the Program Status Protocol: `key=value` pairs joined by colons.
import { isUtf8 } from 'node:buffer';
import { BLOCKED_KINDS, PROGRAM_STATES, type StatusReport } from '../../shared/program-status';

export const SUPPORT_REPLY = `\x1b]7501;?:states=${PROGRAM_STATES.join()}:kinds=${BLOCKED_KINDS.join()}\x1b\\`;

/** Sets the record `id`, or with no report clears it and those below it. The program's own record has the id ''. */
export interface RecordChange {
  id: string;
  app: string;
  report: StatusReport | null;
}

const MAX_REPORT_LENGTH = 4096;
const MAX_BYTES = { msg: 2048, title: 192 };
const MAX_ID_LENGTH = 128;
const PAIR = /^\s*([a-z]+)\s*=\s*([\w.,+/=-]*)\s*$/;
const ID = /^[\w.+-]{1,32}(\/[\w.+-]{1,32}){0,7}$/;
const BASE64 = /^([a-z\d+/]{4})*([a-z\d+/]{2}(==)?|[a-z\d+/]{3}=?)?$/i;

/** Null for a report to drop. As the protocol asks, a malformed pair or an unknown key is only skipped. */
export function parseReport(body: string): RecordChange | null {
  if (body.length > MAX_REPORT_LENGTH) return null;
  const fields = new Map(
    body.split(':').map((pair) => (PAIR.exec(pair)?.slice(1) as [string, string]) ?? ['', '']),
  );
  const id = fields.get('id');
  if (id !== undefined && (id.length > MAX_ID_LENGTH || !ID.test(id))) return null;
  const [title, msg] = (['title', 'msg'] as const).map((key) => decode(fields.get(key), MAX_BYTES[key]));
  if (title === null || msg === null) return null;

  const record = { id: id ?? '', app: fields.get('app') ?? '' };
  if (fields.get('state') === 'clear') return { ...record, report: null };
  const state = PROGRAM_STATES.find((known) => known === fields.get('state'));
  if (!state) return null;
  const kind = BLOCKED_KINDS.find((known) => state === 'blocked' && known === fields.get('kind'));
  return { ...record, report: { state, kind, message: [title, msg].filter(Boolean).join(': ') } };
}

function decode(base64 = '', maxBytes: number): string | null {
  const bytes = Buffer.from(base64, 'base64');
  const isText = BASE64.test(base64) && bytes.length <= maxBytes && isUtf8(bytes);
  return isText && !/\p{Cc}/u.test(bytes.toString()) ? bytes.toString() : null;
}
