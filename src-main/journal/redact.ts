// An export goes into bug reports, so it must not hold what terminals showed or where the operator works.
// What replaces each value keeps all that the reducer asks of it: whether it is there, and what it equals.
import { isShell } from '../model/queries';
import { isRemote } from '../shared/is-remote';

const BLANK = '(blanked)';

export function redacted<T>(value: T): T {
  const standIns = new Map<string, string>();
  const standIn = (path: string): string => {
    if (!standIns.has(path))
      standIns.set(path, `${isRemote(path) ? 'ssh://host' : ''}/folder-${standIns.size + 1}`);
    return standIns.get(path) as string;
  };

  const replace = (key: string, field: unknown): unknown => {
    if (!field) return field;
    switch (key) {
      case 'title':
      case 'program':
      case 'message':
      case 'error':
      case 'obstacle':
      case 'session':
      case 'branch':
        return BLANK;
      case 'cwd':
      case 'project':
      case 'path':
        return typeof field === 'string' ? standIn(field) : field;
      case 'command':
      case 'resume':
        return [isShell({ command: field as string[] }) ? 'sh' : BLANK];
      case 'problems':
        return Object.fromEntries(Object.keys(field).map((subject) => [subject, BLANK]));
      default:
        return field;
    }
  };
  return JSON.parse(JSON.stringify(value, replace)) as T;
}
