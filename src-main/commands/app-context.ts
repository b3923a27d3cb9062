import type { Journal } from '../journal/journal';
import type { Keeper } from '../keeper/port';
import type { Application } from '../launch/applications';
import type { Point } from '../model/geometry';
import type { WindowId } from '../model/state';
import type { Store } from '../model/store';
import type { Environment } from '../shared/environment';
import type { RenderingReport } from '../shared/rendering';
import type { Approvals } from '../permissions/approvals';
import type { GrantStore } from '../permissions/grant-store';
import type { SettingsFile } from '../settings/file';
import { definer, type Call, type Command, type Context } from './define';

export interface MenuItem {
  /** An item with neither a label nor children is a separator. */
  label?: string;
  id?: string;
  key?: string;
  enabled?: boolean;
  children?: MenuItem[];
}

/** What only Electron can do. */
export interface ElectronServices {
  pids(): { main: number; renderer: number | null };
  /** The native probe's back end and the window manager, or why there is no probe. */
  probe(): { backend: string; windowManager: string | null } | { error: string };
  /** How terminals are being drawn. */
  rendering(): RenderingReport;
  pointer(): Point;
  applications(): Promise<Application[]>;
  screenshot(window: WindowId): Promise<Uint8Array>;
  /** Resolves to the id of the chosen item. `at` is relative to the window. */
  showMenu(window: WindowId, items: MenuItem[], at?: Point): Promise<string | null>;
  choosePath(window: WindowId, kind: 'folder' | 'file' | 'save', defaultPath: string): Promise<string | null>;
  /** The page gets a paste event, which alone has files and images in every version of Electron. */
  paste(window: WindowId): void;
  writeClipboard(text: string): Promise<void>;
  openLink(url: string): Promise<void>;
}

/** The parts of the running app that commands act on. */
export interface App {
  store: Store;
  journal: Journal;
  settings: SettingsFile;
  grants: GrantStore;
  approvals: Approvals;
  electron: ElectronServices;
  /** What every pane's environment starts from. */
  environment: Environment;
  /** The same with what the login shell adds, for programs that are started with no shell. It is read once. */
  loginEnvironment(this: void): Promise<Environment>;
  /** Null while there is no keeper to talk to. */
  keeper(): Keeper | null;
}

export interface AppContext extends App, Context {
  /** Runs another command as a step of this one, which has been authorised already. */
  call: Call<[signal?: AbortSignal]>;
  commandNamed(name: string): Promise<Command>;
}

export const appCommand = definer<AppContext>('app');
