import { setTimeout as sleep } from 'node:timers/promises';
import { MullionError } from '../../shared/errors';
import type { ReadySignal } from '../../shared/program-status';
import type { Chunk } from '../pty/input-queue';
import type { Screen } from '../screen/screen';
import type { StatusTracker } from '../status/tracker';
import { pasteChunks, typeChunks } from './input';

/** Shorter than the app's timeout for a reply, or the keeper would seem to hang. */
const TIMEOUT_MS = 2500;
const POLL_MS = 20;
/** An agent that has started draws nothing for this long, unless it animates. */
const QUIET_MS = 700;
/** Gemini CLI treats an Enter that follows a paste sooner than this as a newline. */
const ENTER_DELAY_MS = 200;

async function waitFor(condition: () => boolean): Promise<void> {
  const deadline = performance.now() + TIMEOUT_MS;
  while (!condition() && performance.now() < deadline) await sleep(POLL_MS);
}

/** Submits prompts to the program in one pane. */
export class Prompter {
  private outputAt = 0;
  private queue = Promise.resolve();

  constructor(
    private readonly screen: Screen,
    private readonly tracker: StatusTracker,
    private readonly send: (chunks: Chunk[]) => Promise<void>,
  ) {}

  recordOutput(): void {
    this.outputAt = performance.now();
  }

  async waitUntilReady(sign: ReadySignal | undefined): Promise<boolean> {
    const { screen, tracker } = this;
    const isReady = (): boolean =>
      screen.modes.bracketedPasteMode &&
      (sign !== 'hook' || tracker.hasReceivedHook) &&
      (sign !== 'cursor' || screen.showsCursor);
    const [wasReady, start] = [isReady(), performance.now()];
    await waitFor(() =>
      wasReady ? performance.now() - Math.max(start, this.outputAt) > QUIET_MS : isReady(),
    );
    return wasReady && isReady();
  }

  /** Serialised, so that two prompts are never merged. */
  submit(text: string): Promise<void> {
    const submitted = this.queue.then(async () => {
      this.refuseIfBlocked();
      await this.send(pasteChunks(text, this.screen.modes));
      // A busy program that read both at once would treat the Enter as part of the paste.
      const pastedAt = performance.now();
      await waitFor(() => this.outputAt > pastedAt);
      await sleep(ENTER_DELAY_MS);
      this.refuseIfBlocked();
      await this.send(typeChunks('', true));
    });
    this.queue = submitted.catch(() => undefined);
    return submitted;
  }

  /** A dialog would take the text, or the Enter, as its answer. */
  private refuseIfBlocked(): void {
    const { status } = this.tracker;
    if (status?.state !== 'blocked') return;
    throw new MullionError('blocked', `It is waiting for an answer: ${status.message || 'see its pane'}`);
  }
}
