import { CornerDownLeft } from 'lucide-react';
import { useId, useRef, type KeyboardEvent, type ReactNode, type SyntheticEvent } from 'react';
import type { LauncherProject } from '../../src-main/commands/projects/launcher-data';
import type { Preset } from '../../src-main/launch/presets';
import { attempt } from '../host/commands';
import { useFrame } from '../host/frame';
import { PRESET_ICONS } from '../palette/entries';
import { BranchChoice } from './BranchChoice';
import { useDraft } from './draft';
import { startTask } from './pending-tasks';

/** The form for a new task. It resets at once, so that several can be started in a row. */
export function NewTaskForm({
  project,
  presets,
}: {
  project: LauncherProject;
  presets: Preset[] | undefined;
}): ReactNode {
  const { id: window, view } = useFrame();
  const draft = useDraft();
  const group = useId();
  const nameField = useRef<HTMLInputElement>(null);
  const preset = presets?.find(({ id }) => id === (draft.preset ?? project.preset)) ?? presets?.[0];
  const hasAgents = presets?.some(({ kind }) => kind !== 'shell') ?? true;
  const hasWorktree = draft.worktree && project.isRepository;

  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    nameField.current?.focus();
    if (!preset || draft.name.trim() === '') return;
    startTask(view, {
      name: draft.name.trim(),
      project: project.root,
      preset: preset.id,
      prompt: (preset.prompt && draft.prompt.trim()) || undefined,
      worktree: hasWorktree,
      ...(hasWorktree && draft.branch),
      window,
    });
    // Several tasks may start from one base, but only one can be on a branch.
    useDraft.setState({ name: '', prompt: '', branch: 'reuse' in draft.branch ? {} : draft.branch });
  };
  const submitAtEnter = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing) submit(event);
  };

  return (
    <form className="launcher-new-task" aria-label="New task" onSubmit={submit}>
      <input
        ref={nameField}
        className="launcher-name"
        aria-label="Task name"
        placeholder="Name a new task, and press Enter"
        maxLength={200}
        spellCheck={false}
        autoFocus
        value={draft.name}
        onChange={({ target }) => useDraft.setState({ name: target.value })}
      />
      {preset?.prompt && (
        <textarea
          aria-label="First prompt"
          placeholder={`What should ${preset.name} do first? (optional)`}
          spellCheck={false}
          value={draft.prompt}
          onChange={({ target }) => useDraft.setState({ prompt: target.value })}
          onKeyDown={submitAtEnter}
        />
      )}
      <div className="launcher-choices">
        <div className="launcher-chips" role="radiogroup" aria-label="What to start">
          {presets?.map(({ id, name, kind }) => {
            const Icon = PRESET_ICONS[kind];
            return (
              <label key={id} className="launcher-chip">
                <input
                  type="radio"
                  name={group}
                  checked={id === preset?.id}
                  onChange={() => useDraft.setState({ preset: id })}
                  onClick={({ detail }) => detail > 0 && nameField.current?.focus()}
                />
                <Icon size={13} aria-hidden />
                <span className="launcher-clip">{name}</span>
              </label>
            );
          })}
        </div>
        {project.isRepository && (
          <label
            className="launcher-check"
            title="A branch and a folder of its own, so that tasks never edit each other's files"
          >
            <input
              type="checkbox"
              checked={draft.worktree}
              onChange={({ target }) => useDraft.setState({ worktree: target.checked })}
            />
            Own worktree
          </label>
        )}
        {hasWorktree && <BranchChoice project={project} />}
        {hasWorktree && preset?.asksForTrust && (
          <label
            className="launcher-check"
            title={`${preset.name} then loads this project's own settings and hooks without asking`}
          >
            <input
              type="checkbox"
              checked={project.trusted}
              onChange={({ target }) =>
                void attempt('project.trust', { project: project.root, revoke: !target.checked })
              }
            />
            Trust its worktrees
          </label>
        )}
        <button type="submit" className="button primary">
          Start <CornerDownLeft size={13} aria-hidden />
        </button>
      </div>
      {!hasAgents && (
        <p className="launcher-hint">
          No agent is on your PATH. Install Claude Code, Codex, Gemini CLI, OpenCode or Aider, or{' '}
          <button type="button" onClick={() => void attempt('view.open', { view: 'settings', focus: true })}>
            add a preset.
          </button>
        </p>
      )}
    </form>
  );
}
