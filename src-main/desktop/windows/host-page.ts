import {
  MessageChannelMain,
  WebContentsView,
  type BrowserWindow,
  type BrowserWindowConstructorOptions,
  type MessagePortMain,
  type WebContents,
} from 'electron';
import type { FrameId } from '../../model/state';
import { entryFile } from '../../shared/install';
import type { PortName, ToMain, ToRenderer } from '../bridge';
import { HOST_URL } from './pages';

/** A renderer that dies as it starts must not be restarted in a tight loop. */
const EARLY_CRASH_MS = 1000;
const RESTART_DELAY_MS = 250;

export interface HostPageEvents {
  /** A new page has loaded, and has no state yet. */
  loaded(): void;
  message(message: ToMain): void;
  /** The renderer process has ended, and every window's content is lost. */
  lost(): void;
  /** Null refuses the window: the page may open only those that the model asked for. */
  optionsFor(frame: FrameId): BrowserWindowConstructorOptions | null;
  opened(frame: FrameId, window: BrowserWindow): void;
}

/** The hidden page that opens every window as a child in its own process, and draws into each. */
export class HostPage {
  private view: WebContentsView | undefined;
  private control: MessagePortMain | undefined;

  constructor(private readonly events: HostPageEvents) {}

  get pid(): number | null {
    return this.view?.webContents.getOSProcessId() || null;
  }

  get isLoaded(): boolean {
    return this.control !== undefined;
  }

  load(): void {
    // Not in any window, so the window system cannot show, hide or destroy it.
    this.view = new WebContentsView({
      webPreferences: {
        preload: entryFile('preload'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        backgroundThrottling: false,
        spellcheck: false,
      },
    });
    const contents = this.view.webContents;
    const startedAt = performance.now();
    const replace = (): void => this.replace(contents, performance.now() - startedAt < EARLY_CRASH_MS);
    contents.setWindowOpenHandler(({ url, frameName }) => {
      const options = url === 'about:blank' && this.events.optionsFor(frameName);
      // Main destroys each window itself, on the model's effect.
      return options
        ? { action: 'allow', overrideBrowserWindowOptions: options, outlivesOpener: true }
        : { action: 'deny' };
    });
    contents.on('did-create-window', (window, { frameName }) => this.events.opened(frameName, window));
    contents.once('dom-ready', () => this.connect());
    contents.once('render-process-gone', replace);
    // The development server reloads the page when a change cannot be patched in.
    contents.on('will-navigate', ({ url }) => url === HOST_URL && replace());
    contents.loadURL(HOST_URL).catch((error: unknown) => console.error(error));
  }

  send(message: ToRenderer): void {
    this.control?.postMessage(message);
  }

  /** Gives the page one end of a new channel, and returns the other, not yet started. */
  openPort(name: PortName): MessagePortMain {
    const { port1: ours, port2: theirs } = new MessageChannelMain();
    this.view?.webContents.postMessage('port', name, [theirs]);
    return ours;
  }

  /** Kills an unresponsive renderer. It is then replaced like one that crashed. */
  kill(): void {
    // `forcefullyCrashRenderer` only sends the renderer a request, which a frozen one never handles.
    if (this.pid) process.kill(this.pid, 'SIGKILL');
  }

  private connect(): void {
    this.control = this.openPort('control');
    this.control.on('message', ({ data }) => this.events.message(data as ToMain)).start();
    this.events.loaded();
  }

  private replace(contents: WebContents, crashedEarly: boolean): void {
    if (contents !== this.view?.webContents) return;
    this.control?.close();
    this.control = this.view = undefined;
    // Deferred: Chromium is still notifying the other pages of the crash, and they must not be closed meanwhile.
    setTimeout(
      () => {
        this.events.lost();
        // Garbage collection of its view may have destroyed it meanwhile.
        if (!contents.isDestroyed()) contents.close();
        this.load();
      },
      crashedEarly ? RESTART_DELAY_MS : 0,
    );
  }
}
