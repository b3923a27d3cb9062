// Claude Code's format for hooks, which the other agents follow more or less.
import type { Hook, HookAnswer, HookGroup } from './adapter';

export const HOOK_TIMEOUT_SECONDS = 15;

/** The value at a path in untrusted JSON. */
export function valueAt(value: unknown, ...path: (string | number)[]): unknown {
  return path.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);
}

/** The text at a path in untrusted JSON, or '' if there is none. */
export function textAt(value: unknown, ...path: (string | number)[]): string {
  const found = valueAt(value, ...path);
  return typeof found === 'string' ? found : '';
}

/** The files that a patch in the `apply_patch` format adds, changes, deletes or moves to. */
export function filesInPatch(patch: string): string[] {
  const headers = patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return [...headers].map(([, file = '']) => file.trim());
}

export function hookGroups(
  hooks: Record<string, Hook>,
  entryFor: (event: string) => object,
): Record<string, HookGroup[]> {
  const groups = Object.entries(hooks).map(([event, { matcher }]): [string, HookGroup[]] => [
    event,
    [{ ...(matcher && { matcher }), hooks: [{ type: 'command', ...entryFor(event) }] }],
  ]);
  return Object.fromEntries(groups);
}

export const onSessionStart: Hook = {
  read: ({ source }) => ({ kind: 'start', resumed: source === 'resume' }),
};
export const onPrompt: Hook = { read: (input) => ({ kind: 'prompt', text: textAt(input, 'prompt') }) };
export const onStop: Hook = {
  read: (input) => ({
    kind: 'stop',
    status: { state: 'done', message: textAt(input, 'last_assistant_message') },
  }),
};

export function standardReply(hookEventName: string, { context, refusal, warning }: HookAnswer): object {
  const output = refusal
    ? { permissionDecision: 'deny', permissionDecisionReason: refusal }
    : context && { additionalContext: context };
  return { systemMessage: warning, hookSpecificOutput: output ? { hookEventName, ...output } : undefined };
}
