import {
  Activity,
  FileDiff,
  FolderLock,
  Monitor,
  Rocket,
  Search,
  Settings,
  type LucideIcon,
} from 'lucide-react';
import { Component, type ComponentType, type ReactNode } from 'react';
import { VIEW_TITLES } from '../../src-main/model/queries';
import { VIEWS, type ViewName, type ViewTab } from '../../src-main/model/state';
import { messageOf } from '../../src-main/shared/errors';
import type { ShortcutName } from '../../src-main/shared/shortcuts';
import { DriftView } from '../drift/DriftView';
import { LauncherView } from '../launcher/LauncherView';
import { QuickLauncher } from '../palette/QuickLauncher';
import { ReservationsView } from '../reservations/ReservationsView';
import { ReviewTab } from '../review/ReviewTab';
import { SettingsView } from '../settings/SettingsView';
import { WindowsView } from '../windows/WindowsView';

interface ViewDefinition {
  icon: LucideIcon;
  component: ComponentType<Pick<ViewTab, 'task'>>;
  /** The shortcut that opens it, if it has one. */
  shortcut?: ShortcutName;
}

const DEFINITIONS: Record<ViewName, ViewDefinition> = {
  launcher: { icon: Rocket, component: LauncherView, shortcut: 'launcher' },
  windows: { icon: Monitor, component: WindowsView },
  drift: { icon: Activity, component: DriftView },
  reservations: { icon: FolderLock, component: ReservationsView },
  settings: { icon: Settings, component: SettingsView, shortcut: 'settings' },
  review: { icon: FileDiff, component: ReviewTab },
  'quick-launcher': { icon: Search, component: QuickLauncher },
};

/** The views that open in a tab, as the window menu and the palette list them. */
export const TAB_VIEWS = VIEWS.map((name) => ({ name, title: VIEW_TITLES[name], ...DEFINITIONS[name] }));

export function viewIcon(view: ViewName): LucideIcon {
  return DEFINITIONS[view].icon;
}

interface Failure {
  message: string | null;
}

/** Renders a view in an error boundary, so that one that throws leaves the rest of its window working. */
export class ViewHost extends Component<Pick<ViewTab, 'view' | 'task'>, Failure> {
  override state: Failure = { message: null };

  static getDerivedStateFromError(error: unknown): Failure {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    const { view, task } = this.props;
    const Content = DEFINITIONS[view].component;
    if (this.state.message === null) return <Content task={task} />;
    return (
      <div className="empty" role="alert">
        This view failed: {this.state.message}
        <button className="button" onClick={() => this.setState({ message: null })}>
          Try again
        </button>
      </div>
    );
  }
}
