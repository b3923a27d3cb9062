// All that Mullion knows about one agent. The keeper and the hook program load adapters too, so an adapter only
// describes: it imports no library, and reads and writes no file itself.
import type { ReadySignal, StatusReport } from '../shared/program-status';

export interface AgentAdapter {
  /** The name of its program, and of its preset. */
  id: string;
  name: string;
  /** Arguments that pass a first prompt. `{prompt}` is replaced by it, and it may start with a dash. */
  promptArguments?: string[];
  /** Arguments that resume when no session id is known. They must not pick the latest conversation of another task. */
  resumeArguments: string[];
  /** Variables that it sets for its child processes. A pane that inherited one would be mistaken for a child. */
  childVariables?: string[];
  /** Set in the commands that it runs in a sandbox, which cannot reach Mullion. */
  sandboxVariable?: string;
  integration?: Integration;
}

export interface Integration {
  /** The version that `npm run test:agents` installs. */
  tested: { package: string; version: string };
  /** Where its state is read from, for `doctor`. */
  statusSource: string;
  /** Its `app` in OSC 7501, and the questions of the records that it sends without one, by id. */
  protocol?: { app: string; questions: Record<string, string> };
  titles?: [RegExp, TitleState][];
  /** Its plugin sends its state to the keeper, so its hooks need not. */
  reportsOwnStatus?: boolean;
  /** For an agent that reports idle too early: the sign that it really accepts a prompt. */
  readyWhen?: ReadySignal;

  resumeSession(id: string): string[];
  /** Every flag or subcommand that resumes, by whether a conversation's name may follow it. */
  resumeFlags: { withValue: string[]; bare: string[] };
  /** What to type to choose a conversation, where `resumeArguments` open no list of them. */
  chooseCommand?: string;

  /** Its only wiring on another host, where no hooks run: one flag, and its value if it has one. */
  remoteArguments?: string[];

  /** By the agent's name for each event. */
  hooks: Record<string, Hook>;
  /** What a hook prints. It never allows an edit, as that would skip the user's own permission prompt. */
  reply(event: string, answer: HookAnswer): object;
  /** What `hooks install` writes, in a folder or (with null) at user level. The hooks are in the first file. */
  files(folder: string | null, wiring: Wiring): [ConfigFile, ...ConfigFile[]];
  /** Advice for starting it by hand, about what those files cannot set. */
  manualStartAdvice?: string;
  launch(launch: LaunchContext): LaunchWiring;
  /** `launch` can mark a folder as trusted, so that the agent does not ask. */
  acceptsTrustSetting?: boolean;
  /** For an agent that asks whether to trust a folder, and does not report that it is asking. */
  trust?: {
    question: string;
    /** Skips the question, but does not load the folder's settings. */
    skipFlag: string;
    file(env: Environment): string;
    of(folder: string, from: TrustSources): Trust;
  };
}

export type WiredAgent = AgentAdapter & { integration: Integration };
export type Environment = Record<string, string | undefined>;
/** `stopped` is a title that is the same when idle and when blocked. */
export type TitleState = 'working' | 'blocked' | 'idle' | 'stopped';
export type Trust = 'trusted' | 'untrusted' | 'undecided';

export interface Hook {
  /** The tools that it runs for. */
  matcher?: string;
  /** The input is untrusted. Returns null if there is nothing to do. */
  read(input: Record<string, unknown>): HookEvent | null;
}

export type HookEvent =
  | { kind: 'start'; resumed: boolean }
  | { kind: 'prompt'; text: string }
  | { kind: 'edit'; files: string[] }
  | { kind: 'status' | 'stop'; status: StatusReport };

export interface HookAnswer {
  /** For the model. */
  context?: string;
  /** Refuses an edit, and tells the model why. */
  refusal?: string;
  /** For the user. */
  warning?: string;
}

export interface McpServer {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface TrustSources {
  env: Environment;
  /** A JSON file of the agent's, or undefined if it is missing or damaged. */
  readJson(file: string): unknown;
}

/** How an agent reaches this Mullion. */
export interface Wiring {
  env: Environment;
  /** The system's own shell differs from a POSIX one only on Windows. */
  hookCommand(event: string, shell: 'posix' | 'system' | 'powershell'): string;
  /** False on Windows without Git Bash. */
  hasPosixShell: boolean;
  server(tools: 'core' | 'all'): McpServer;
  /** What the MCP server needs of a pane's environment. */
  serverVariables: string[];
  keeperSocket: string;
}

export interface LaunchContext extends Wiring {
  /** Whether the preset passes this flag itself. */
  hasFlag(flag: string): boolean;
  folder: string;
  /** The root of the project, if the operator has said that its worktrees are trusted. */
  trustedProject: string | null;
  /** Where `hooks install` has put hooks that apply here. Adding them again would run them twice. */
  installed: 'folder' | 'user' | null;
  /** Another pane runs this agent in the folder. */
  isFolderShared: boolean;
  /** For files of Mullion's own. */
  dataFolder: string;
  parseJson(text: string): unknown;
}

export interface LaunchWiring {
  args?: string[];
  env?: Record<string, string>;
  files?: ConfigFile[];
  /** Why it cannot be wired. */
  obstacle?: string;
  /** Starts a session with this id, for when it is unwired and no hook will report the id. */
  nameSession?(id: string): string[];
}

export type HookGroup = { matcher?: string; hooks: object[] };

/** Mullion's part of a config file, which may also contain the user's settings. */
export type ConfigFile = { path: string } & (
  | {
      format: 'json';
      hooks?: Record<string, HookGroup[]>;
      /** Its entry in `mcpServers`. One that the user wrote is left alone, unless `replacesServer` is set. */
      server?: object;
      replacesServer?: boolean;
      /** Replaces `server` in a file that git tracks. Any other tracked file is left alone. */
      portableServer?: object;
      /** The key of the list of servers that may start. */
      approvedServers?: string;
      /** A setting that is present only while it applies, and never replaces the user's. Its value marks it as ours. */
      override?: { path: string[]; value: string; applies: boolean };
    }
  | { format: 'toml'; server: object }
  | { format: 'text'; text: string }
);
