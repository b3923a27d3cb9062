import { Component, type ComponentType, type ReactNode } from 'react';
import type { ViewName } from '../../src-main/model/state';
import { messageOf } from '../../src-main/shared/errors';
import { DriftView } from '../drift/DriftView';
import { LauncherView } from '../launcher/LauncherView';
import { QuickLauncher } from '../palette/QuickLauncher';
import { ReservationsView } from '../reservations/ReservationsView';
import { SettingsView } from '../settings/SettingsView';
import { WindowsView } from '../windows/WindowsView';

const VIEWS: Record<ViewName, ComponentType> = {
  drift: DriftView,
  launcher: LauncherView,
  'quick-launcher': QuickLauncher,
  reservations: ReservationsView,
  settings: SettingsView,
  windows: WindowsView,
};

interface Failure {
  message: string | null;
}

/** Draws a built-in view. One that throws says so, and leaves the rest of its window working. */
export class ViewHost extends Component<{ view: ViewName }, Failure> {
  override state: Failure = { message: null };

  static getDerivedStateFromError(error: unknown): Failure {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    const Content = VIEWS[this.props.view];
    if (this.state.message === null) return <Content />;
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
