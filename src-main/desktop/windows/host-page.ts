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
const QUICK_DEATH_MS = 1000;
const RESTART_PAUSE_MS = 250;

export interface HostPageEvents {
  /** A new page has loaded, and knows nothing yet. */
  loaded(): void;
  message(message: ToMain): void;
  /** Its renderer is gone, and every window's content with it. */
  lost(): void;
  /** Null refuses the window: the page may open only those that the model asked for. */
  optionsFor(frame: FrameId): BrowserWindowConstructorOptions | null;
  opened(frame: FrameId, window: BrowserWindow): void;
}

/** The hidden page that opens every window as a child in its own process, and draws into each. */
export class HostPage {
  private view: WebContentsView | undefined;
  private control: MessagePortMain | undefined;
  private held: ToRenderer[] | undefined;

  constructor(private readonly events: HostPageEvents) {}

  get pid(): number | null {
    return this.view?.webContents.getOSProcessId() || null;
  }

  get isLoaded(): boolean {
    return this.control !== undefined;
  }

  load(): void {
    // In no window, so the desktop has nothing of it to show, hide or destroy.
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
    const replace = (): void => this.replace(contents, performance.now() - startedAt < QUICK_DEATH_MS);
    contents.setWindowOpenHandler(({ url, frameName }) => {
      const options = url === 'about:blank' && this.events.optionsFor(frameName);
      // Main takes each window down itself, when the model says so.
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
    if (this.held) this.held.push(message);
    else this.control?.postMessage(message);
  }

  /** Keeps messages back, in their order, until the code that is running now has finished. */
  hold(): void {
    if (this.held) return;
    const held: ToRenderer[] = (this.held = []);
    queueMicrotask(() => {
      this.held = undefined;
      for (const message of held) this.send(message);
    });
  }

  /** Gives the page one end of a new channel, and returns the other, not yet started. */
  openPort(name: PortName): MessagePortMain {
    const { port1: ours, port2: theirs } = new MessageChannelMain();
    this.view?.webContents.postMessage('port', name, [theirs]);
    return ours;
  }

  /** Ends a renderer that has stopped answering. It is then replaced like one that crashed. */
  kill(): void {
    // Electron's own way only asks the renderer to crash, which a frozen one never hears.
    if (this.pid) process.kill(this.pid, 'SIGKILL');
  }

  private connect(): void {
    this.control = this.openPort('control');
    this.control.on('message', ({ data }) => this.events.message(data as ToMain)).start();
    this.events.loaded();
  }

  private replace(contents: WebContents, diedYoung: boolean): void {
    if (contents !== this.view?.webContents) return;
    this.control?.close();
    this.control = this.view = undefined;
    // Chromium is still telling the other pages of the death, and must not have them closed under it.
    setTimeout(
      () => {
        this.events.lost();
        contents.close();
        this.load();
      },
      diedYoung ? RESTART_PAUSE_MS : 0,
    );
  }
}
