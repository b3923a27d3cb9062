import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { MullionError } from '../../shared/errors';
import { LIMITS, checkLength } from '../limits';
import { pathInProject, type Location } from '../../git/project-identity';
import { escapeGlob, isPlain, parseGlob, unescapeGlob } from './syntax';

export interface Pattern {
  /** What people see: as it was given, but relative to the project and with `/` between names. */
  pattern: string;
  /** What it means, with every character that is only part of a name escaped. */
  glob: string;
}

/** Most patterns are such a path, in which there is nothing to resolve, escape or normalize. */
const TIDY_PATH = /^(?:\.?\w[\w.-]*\/)*\.?\w[\w.-]*$/;

/** Reads a pattern, or with `literal` the exact path of a file, as anyone might have typed it. */
export function normalizePattern(given: string, project: Location, literal = false): Pattern {
  if (given.length <= LIMITS.pathDepth && TIDY_PATH.test(given)) return { pattern: given, glob: given };
  checkLength('pattern', given, LIMITS.pathLength);
  if (given.trim() === '') throw new MullionError('bad-pattern', 'The pattern is empty.');
  if (given.includes('\0')) throw new MullionError('bad-pattern', 'The pattern contains a NUL character.');

  // A line from a list may still have its CR, and would then silently reserve a file that nobody has.
  const text = (literal ? given : given.trim()).toWellFormed();
  const path = relativePath(withSlashes(text, literal), project);
  const names = path.split('/');
  if (names.length > LIMITS.pathDepth) {
    throw new MullionError('pattern-too-complex', `A path may be at most ${LIMITS.pathDepth} folders deep.`);
  }
  const escaped = literal ? escapeGlob(path) : escapeRealNames(names, project).join('/');
  const glob = (path === './' ? '**' : escaped.replace(/\/$/, '/**')).normalize();
  if (!isPlain(glob)) parseGlob(glob);
  return { pattern: path.normalize(), glob: isPlain(glob) ? escapeGlob(unescapeGlob(glob)) : glob };
}

/** For a path from git or the disk, where a backslash or a space is part of a name and nothing else. */
export function patternOfFile(path: string): Pattern {
  const pattern = checkLength('path', path, LIMITS.pathLength).toWellFormed().normalize();
  return { pattern, glob: escapeGlob(pattern) };
}

/** `src\*.ts` is a Windows path, while `app/\[id\]` has escapes: a backslash escapes only among signs like those. */
function withSlashes(text: string, literal: boolean): string {
  const hasEscapes = !literal && /\/|\\[\]}]/.test(text);
  return text.replace(hasEscapes ? /\\(?![*?[\]{},!^-])/g : /\\/g, '/');
}

function relativePath(text: string, project: Location): string {
  const absolute = /^(\/|[a-z]:\/)/i.test(text);
  const inside = absolute ? pathInProject(text, project) : text;
  const path = inside === null ? '..' : posix.normalize(`./${inside}${text.endsWith('/') ? '/' : ''}`);
  if (path === '..' || path.startsWith('../')) {
    throw new MullionError(
      'outside-project',
      `${text} is outside the project ${project.root ?? project.name}.`,
    );
  }
  return path === '.' ? './' : path;
}

/** In `app/[id]/*.tsx`, when a folder `app/[id]` exists, the brackets are its name and nothing else. */
function escapeRealNames(names: string[], project: Location): string[] {
  const folder = project.checkout ?? project.root;
  let real = folder !== null;
  return names.map((name, depth) => {
    if (isPlain(name)) return name;
    real &&=
      !/[*?\\]/.test(name) && existsSync(join(folder ?? '', ...names.slice(0, depth + 1).map(unescapeGlob)));
    return real ? escapeGlob(name) : name;
  });
}
