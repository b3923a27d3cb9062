import { useEffect, useMemo, useState } from 'react';
import type { TreeEntry, UnreservedChange } from '../../src-main/coordination/files';
import { messageOf } from '../../src-main/shared/errors';
import { run } from '../host/commands';
import { useChoices } from './choices';
import type { ProjectOverview } from './overview';
import { openFolders, rowsOf, type Row } from './tree';

interface Files {
  entries: TreeEntry[];
  changes: UnreservedChange[];
  error?: string;
}

/** Nothing announces a write through the shell, so git is asked again, and less often where it is slow. */
const ASK_AGAIN = { ms: 2500, timesItsCost: 10 };
/** Lets a burst of reserves share one look. */
const GATHER_MS = 30;

export function useRows({ name: scope, holds }: ProjectOverview): Files & { rows: Row[] } {
  const { folds, search, onlyHeld } = useChoices();
  const [files, setFiles] = useState<Files>({ entries: [], changes: [] });
  const rows = useMemo(() => {
    const entries = files.entries.filter((entry) => !onlyHeld || entry.holds.length > 0);
    return rowsOf({ holds, changes: files.changes, entries, folds, search });
  }, [holds, files, folds, search, onlyHeld]);

  const folders = openFolders(rows).join('\0');
  const holdIds = holds.map((hold) => hold.id).join();
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    let timer = setTimeout(() => void look(), GATHER_MS);
    async function look(): Promise<void> {
      const started = performance.now();
      const found = await Promise.all([
        run('coordination.files', { scope, folders: folders.split('\0') }, { signal }),
        run('coordination.unheld', { scope }, { signal }),
      ]).then(
        ([entries, changes]) => ({ entries, changes }),
        (error: unknown) => ({ entries: [], changes: [], error: messageOf(error) }),
      );
      if (signal.aborted) return;
      setFiles(found);
      const pause = Math.max(ASK_AGAIN.ms, (performance.now() - started) * ASK_AGAIN.timesItsCost);
      timer = setTimeout(() => void look(), pause);
    }
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [scope, folders, holdIds]);

  return { ...files, rows };
}
