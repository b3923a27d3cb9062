import type { Terminal } from '@xterm/xterm';

/** Private members of xterm. `e2e/terminal-keys.spec.ts` covers each. */
interface Core {
  _unprocessedDeadKey: boolean;
  _compositionHelper: { _coreService: { triggerDataEvent(): void } };
  _inputEvent(): boolean;
}

const MUTED = { triggerDataEvent: (): void => undefined };

/**
 * Sends an input method's text from the event that commits it. xterm reads it from its text field a moment
 * later, and with fast typing sends it twice, or after the next key. It still draws the composition.
 */
export function sendComposedText(xterm: Terminal, container: HTMLElement): void {
  const core = (xterm as unknown as { _core: Core })._core;
  let isComposing = false;
  /** The last key event that xterm has sent. Unless it was cancelled, an input event follows with the same text. */
  let sent: KeyboardEvent | undefined;
  const send = (text: string | null): void => {
    core._unprocessedDeadKey = false;
    if (text) xterm.input(text);
  };
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ): void => {
    const muteAndListen = (event: HTMLElementEventMap[Type]): void => {
      // It does not exist until xterm is opened.
      core._compositionHelper._coreService = MUTED;
      listener(event);
    };
    container.addEventListener(type, muteAndListen, { capture: true });
  };

  core._inputEvent = () => false;
  xterm.onKey(({ domEvent }) => (sent = domEvent));
  on('keydown', () => (sent = undefined));
  on('keyup', () => (sent = undefined));
  on('compositionstart', () => (isComposing = true));
  on('compositionend', ({ data }) => {
    isComposing = false;
    send(data);
  });
  on('input', (event) => {
    const { inputType, data } = event;
    const isSent = sent && !sent.defaultPrevented;
    sent = undefined;
    if (isSent || isComposing) return;
    if (inputType === 'insertText') send(data);
    // Some input methods correct a letter by deleting it.
    else if (inputType === 'deleteContentBackward') send('\x7f');
  });
}
