// The selected lines, and what can be done with them.
import type { ChangeData } from 'react-diff-view';
import type { WindowId } from '../../src-main/model/state';
import type { ChangedFile } from '../../src-main/review/diff';
import { attempt } from '../host/commands';
import { commentOn, isWritten } from './comments';
import { lineOf } from './patch';
import type { ReviewSession, ReviewState } from './session';

const changesOf = ({ patches }: ReviewState, path: string): ChangeData[] =>
  patches.get(path)?.patch?.changes ?? [];

export function selectedLines(state: ReviewState): ChangeData[] {
  if (!state.selection) return [];
  const { path, from, to } = state.selection;
  return changesOf(state, path).slice(Math.min(from, to), Math.max(from, to) + 1);
}

/** The end of the selection that moves. */
export function cursorOf(state: ReviewState): ChangeData | undefined {
  return state.selection ? changesOf(state, state.selection.path)[state.selection.to] : undefined;
}

export function selectLine(
  { state, store }: ReviewSession,
  path: string,
  line: ChangeData,
  extend: boolean,
): void {
  const to = changesOf(state, path).indexOf(line);
  const from = extend && state.selection?.path === path ? state.selection.from : to;
  store.setState({ selection: { path, from, to } });
}

export function commentOnSelection(session: ReviewSession): void {
  const { selection } = session.state;
  const lines = selectedLines(session.state);
  if (!selection || lines.length === 0) return;
  const comment = commentOn(selection.path, lines as [ChangeData], crypto.randomUUID());
  session.store.setState({ editing: comment.id });
  session.changeNotes(({ comments }) => ({ comments: [...comments.filter(isWritten), comment] }));
}

/** At the selected line if that is in the file, or else at its first change. */
export function openInEditor({ state, task }: ReviewSession, { path }: ChangedFile, window: WindowId): void {
  const changes = changesOf(state, path);
  const start =
    state.selection?.path === path ? state.selection.to : changes.findIndex(({ type }) => type !== 'normal');
  // A removed line has no number in the file as it is now.
  const change = changes.find(({ type }, index) => index >= start && type !== 'delete');
  const line = change && lineOf(change);
  void attempt('editor.open', { path: `${state.data?.top}${path}`, line, window, task, focus: true });
}
