import type { BrowserWindow } from 'electron';
import type { Keeper } from '../../keeper/port';
import type { FrameId } from '../../model/state';
import type { Store, Transition } from '../../model/store';
import { MullionError } from '../../shared/errors';
import { NOT_REPORTED, type RenderingReport } from '../../shared/rendering';
import type { Responder } from '../../surfaces/socket/server';
import { GESTURES, type Appearance, type Gesture, type ToMain } from '../bridge';
import { Observer } from '../observing/observer';
import { nativeIdOf } from '../observing/readings';
import { DragPointer } from './drag-pointer';
import { FirstFrames } from './first-frames';
import { Frames } from './frames';
import { HostPage } from './host-page';
import { RendererCalls } from './renderer-calls';
import { Visibility } from './visibility';

/** How much longer a renderer that Chromium calls unresponsive gets, before it is ended and rebuilt. */
const UNRESPONSIVE_MS = 5000;

interface Parts {
  store: Store;
  knowsPositions: boolean;
  respond: Responder;
  appearance(): Appearance;
  keeper(): Keeper | null;
}

/** Connects the model to the renderer and its native windows: state goes out, and reports come back. */
export class Windowing {
  readonly frames = new Frames();
  readonly firstFrames = new FirstFrames(this.frames);
  readonly observer: Observer;
  readonly visibility: Visibility;
  readonly page = new HostPage({
    loaded: () => this.sendInitialState(),
    message: (message) => this.receive(message),
    lost: () => this.rebuild(),
    optionsFor: (frame) => this.frames.optionsFor(frame, this.parts.appearance().theme),
    opened: (frame, window) => this.adopt(frame, window),
  });
  rendering: RenderingReport = NOT_REPORTED;
  private readonly pointer: DragPointer;
  private readonly calls: RendererCalls;
  private stopRelay: (() => void) | undefined;

  constructor(private readonly parts: Parts) {
    const { store, knowsPositions, respond } = parts;
    this.calls = new RendererCalls(respond, (call, reply) => this.page.send({ type: 'reply', call, reply }));
    this.pointer = new DragPointer(store, () => this.observer.pointer());
    this.visibility = new Visibility({
      store,
      isObscured: (frame) => this.observer.inspector.isObscured(frame),
      send: (frames) => this.page.send({ type: 'unseen', frames }),
    });
    this.page.load();
    this.observer = new Observer({
      store,
      frames: this.frames,
      knowsPositions,
      observed: () => this.visibility.update(),
    });
  }

  mirror(transition: Transition): void {
    const patches = transition.patches.filter(({ path }) => path[0] !== 'reconciler');
    for (const effect of transition.effects)
      if (effect.kind === 'showFrame' && effect.promoting)
        this.page.send({ type: 'promoting', frame: effect.frame });
    if (!transition.state.drag) this.firstFrames.dragEnded();
    if (patches.length > 0) this.page.send({ type: 'patches', patches });
    if (transition.state.focus !== transition.before.focus) this.visibility.update();
  }

  /** Gives the renderer a port to the keeper, replacing any earlier one. Main relays the messages unchanged, in batches. */
  relayTerminals(): void {
    this.stopRelay?.();
    this.stopRelay = undefined;
    const keeper = this.parts.keeper();
    if (!keeper || !this.page.isLoaded) return;
    const port = this.page.openPort('terminals');
    const batch: unknown[] = [];
    const viewer = keeper.openViewer((message) => {
      if (batch.push(message) === 1) queueMicrotask(() => port.postMessage(batch.splice(0)));
    });
    port.on('message', ({ data }) => (data as unknown[]).forEach((message) => viewer.post(message))).start();
    this.stopRelay = () => {
      viewer.close();
      port.close();
    };
  }

  private sendInitialState(): void {
    const { reconciler, ...shared } = this.parts.store.state;
    this.page.send({ type: 'appearance', appearance: this.parts.appearance() });
    this.page.send({ type: 'state', state: shared });
    this.relayTerminals();
    this.page.send({ type: 'unseen', frames: this.visibility.unseen });
  }

  private rebuild(): void {
    this.calls.cancelAll();
    this.rendering = NOT_REPORTED;
    this.relayTerminals();
    this.parts.store.dispatch({ kind: 'rendererLost' });
  }

  private adopt(frame: FrameId, window: BrowserWindow): void {
    if (!this.frames.adopt(frame, window)) return;
    this.observer.watch(frame, window);
    if (this.parts.knowsPositions) this.pointer.watch(window.webContents);
    window.on('show', () => this.parts.store.dispatch({ kind: 'windowOpened', frame }));
    window.on('close', (event) => {
      // Closing may end programs, so the renderer asks the operator first.
      event.preventDefault();
      this.page.send({ type: 'closeRequested', frame });
    });
    window.on('unresponsive', () => {
      const { pid } = this.page;
      const timer = setTimeout(() => this.page.pid === pid && this.page.kill(), UNRESPONSIVE_MS);
      window.once('responsive', () => clearTimeout(timer));
    });
  }

  private receive(message: ToMain): void {
    const { store } = this.parts;
    switch (message.type) {
      case 'filled': {
        const window = this.frames.get(message.frame);
        this.frames.setFilled(message.frame, true);
        if (!window) return;
        this.observer.inspector.removeBackground(window);
        return store.dispatch({ kind: 'frameReady', frame: message.frame, nativeId: nativeIdOf(window) });
      }
      case 'emptied':
        this.frames.setFilled(message.frame, false);
        return this.observer.observeAfter(0);
      case 'drawn':
        return this.firstFrames.drawn(message.frame);
      case 'painted':
        return store.dispatch({ kind: 'windowPainted', frame: message.frame });
      case 'rendering':
        this.rendering = message.report;
        return;
      case 'gesture':
        return this.apply(message.gesture);
      case 'call':
        return void this.calls.start(message.call, message.command, message.input);
      case 'cancel':
        return this.calls.cancel(message.call);
    }
  }

  private apply(gesture: Gesture): void {
    try {
      if (GESTURES.includes(gesture.kind)) this.parts.store.dispatch(this.pointer.correct(gesture));
    } catch (error) {
      // The tab may have closed while the gesture was on its way.
      if (!(error instanceof MullionError)) throw error;
    }
  }
}
