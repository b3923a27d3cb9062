import { setTimeout as sleep } from 'node:timers/promises';
import { MullionError } from '../../shared/errors';
import type { ReadySign } from '../../shared/program-status';
import type { Piece } from '../pty/input-queue';
import type { Screen } from '../screen/screen';
import type { StatusTracker } from '../status/tracker';
import { pasted, typed } from './input';

/** Each wait is shorter than the app's for a reply, or the keeper would seem to hang. */
const LONGEST_WAIT_MS = 2500;
const CHECK_MS = 20;
/** An agent that has started draws nothing for this long, unless it animates. */
const QUIET_MS = 700;
/** Gemini CLI takes an Enter that follows a paste more closely for a new line. */
const PASTE_SETTLE_MS = 200;

async function waitFor(condition: () => boolean): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  while (!condition() && performance.now() < deadline) await sleep(CHECK_MS);
}

/** Gives the program in one pane its prompts. */
export class Prompter {
  private outputAt = 0;
  private queue = Promise.resolve();

  constructor(
    private readonly screen: Screen,
    private readonly tracker: StatusTracker,
    private readonly send: (pieces: Piece[]) => Promise<void>,
  ) {}

  noteOutput(): void {
    this.outputAt = performance.now();
  }

  async settle(sign: ReadySign | undefined): Promise<boolean> {
    const { screen, tracker } = this;
    const isReady = (): boolean =>
      screen.modes.bracketedPasteMode &&
      (sign !== 'hook' || tracker.hasHeardHook) &&
      (sign !== 'cursor' || screen.showsCursor);
    const [wasReady, start] = [isReady(), performance.now()];
    await waitFor(() =>
      wasReady ? performance.now() - Math.max(start, this.outputAt) > QUIET_MS : isReady(),
    );
    return wasReady && isReady();
  }

  /** One at a time, so that two prompts never become one. */
  submit(text: string): Promise<void> {
    const submitted = this.queue.then(async () => {
      this.refuseIfBlocked();
      await this.send(pasted(text, this.screen.modes));
      // A busy program that read both at once would take the Enter for part of the paste.
      const pastedAt = performance.now();
      await waitFor(() => this.outputAt > pastedAt);
      await sleep(PASTE_SETTLE_MS);
      this.refuseIfBlocked();
      await this.send(typed('', true));
    });
    this.queue = submitted.catch(() => undefined);
    return submitted;
  }

  /** A dialog would take the text, or the Enter, for its answer. */
  private refuseIfBlocked(): void {
    const { status } = this.tracker;
    if (status?.state !== 'blocked') return;
    throw new MullionError('blocked', `It is waiting for an answer: ${status.message || 'see its pane'}`);
  }
}
