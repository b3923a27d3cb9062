/** `with` is another task's name, or the base branch. */
export interface Conflict {
  with: string;
  files: string[];
}

/** How a task's work, committed or not, stands against its base. Work that is merged counts as none. */
export interface TaskProgress {
  base: string;
  ahead: number;
  behind: number;
  added: number;
  removed: number;
  files: number;
  merged: boolean;
  conflicts: Conflict[];
}

const FILES_NAMED = 3;

export function listFiles(files: string[], limit = FILES_NAMED): string {
  const more = files.length - limit;
  return files.slice(0, limit).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function describeConflict(conflict: Conflict): string {
  return `conflicts with ${conflict.with}: ${listFiles(conflict.files)}`;
}
