// An export goes into bug reports, so it must not hold what terminals showed or where the operator works.
// Each placeholder preserves what the reducer depends on: whether the value is present, and what it equals.
import { isShell } from '../model/queries';
import { isRemote } from '../shared/is-remote';

const BLANK = '(blanked)';

export function redacted<T>(value: T): T {
  const placeholders = new Map<string, string>();
  const placeholder = (path: string): string => {
    if (!placeholders.has(path))
      placeholders.set(path, `${isRemote(path) ? 'ssh://host' : ''}/folder-${placeholders.size + 1}`);
    return placeholders.get(path) as string;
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
      case 'startCwd':
      case 'project':
      case 'path':
        return typeof field === 'string' ? placeholder(field) : field;
      case 'app':
        return placeholder(field as string).replace('/folder', 'app');
      case 'command':
      case 'resume':
        return [isShell({ command: field as string[] }) ? 'sh' : BLANK];
      case 'variables':
      case 'problems':
        return Object.fromEntries(Object.keys(field).map((subject) => [subject, BLANK]));
      default:
        return field;
    }
  };
  return JSON.parse(JSON.stringify(value, replace)) as T;
}
