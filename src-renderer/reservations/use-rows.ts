import { useEffect, useMemo, useState } from 'react';
import type { TreeEntry, UnreservedChange } from '../../src-main/coordination/files';
import { messageOf } from '../../src-main/shared/errors';
import { run } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { useFileConflicts } from '../review/file-conflicts';
import { useViewState } from './view-state';
import type { AgentRef, ProjectOverview } from './overview';
import { agentLabel } from './Owner';
import { expandedFolders, fileRowsOf, type FileRow } from './tree';

interface Files {
  entries: TreeEntry[];
  changes: UnreservedChange[];
  error?: string;
}

/** No event reports a file written from a shell, so poll git, and less often where it is slow. */
const POLL = { ms: 2500, timesDuration: 10 };
/** A burst of reservations causes one refresh. */
const DEBOUNCE_MS = 30;

export function useRows(project: ProjectOverview): Files & { rows: FileRow[] } {
  const { scope } = project;
  const reservations = project.reservations;
  const { expanded, search, onlyReserved } = useViewState();
  const [files, setFiles] = useState<Files>({ entries: [], changes: [] });
  const conflicts = useFileConflicts(project.root);
  const rows = useMemo(() => {
    const entries = files.entries.filter((entry) => !onlyReserved || entry.reservationIds.length > 0);
    const labelOf = (owner: AgentRef): string => agentLabel(sharedState(), owner);
    return fileRowsOf({
      reservations,
      changes: files.changes,
      conflicts,
      entries,
      expanded,
      search,
      labelOf,
    });
  }, [reservations, files, conflicts, expanded, search, onlyReserved]);

  const folders = expandedFolders(rows).join('\0');
  const reservationIds = reservations.map((reservation) => reservation.id).join();
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    let timer = setTimeout(() => void refresh(), DEBOUNCE_MS);
    async function refresh(): Promise<void> {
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
      const delay = Math.max(POLL.ms, (performance.now() - started) * POLL.timesDuration);
      timer = setTimeout(() => void refresh(), delay);
    }
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [scope, folders, reservationIds]);

  return { ...files, rows };
}
