/** xterm's WebGL renderer, and the graphics device under it. `gpu.ts` decides who gets it. */
import type { WebglAddon } from '@xterm/addon-webgl';
import type { IDisposable, Terminal } from '@xterm/xterm';

const SOFTWARE_DEVICES = /swiftshader|llvmpipe|softpipe|software|basic render/i;
const { document: hostDocument } = globalThis;

export interface Device {
  name: string;
  isSoftware: boolean;
}

/** Null if Chromium gives no context. It blocks until the GPU process answers. */
export function probeDevice(): Device | null {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  if (!gl) return null;
  const info = gl.getExtension('WEBGL_debug_renderer_info');
  const name = String(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  // Or it would count against the limit until it is garbage collected.
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return { name, isSoftware: SOFTWARE_DEVICES.test(name) };
}

/** Switches an open terminal to WebGL, until the result is disposed. It throws if there is no context. */
export type StartWebgl = (xterm: Terminal, onLost: () => void) => IDisposable;

export async function loadWebgl(): Promise<StartWebgl> {
  // A glyph is drawn once and kept, so one drawn before its face had loaded would stay in a fallback font.
  // The fallback fonts stay lazy, since `host/fonts.ts` has the glyphs drawn again when one of those arrives.
  const bundled = [...hostDocument.fonts].filter(({ family }) => family.includes('JetBrains Mono'));
  const faces = Promise.allSettled(bundled.map((face) => face.load()));
  const [{ WebglAddon }] = await Promise.all([import('@xterm/addon-webgl'), faces]);

  return (xterm, onLost) => {
    const addon = new WebglAddon();
    xterm.loadAddon(addon);
    const { _canvas: canvas, _charAtlas: atlas } = (addon as WebglAddon & Internals)._renderer;
    drawGlyphsInHost(atlas);
    // The addon's own event comes after three seconds of waiting for the context, with the pane blank.
    canvas.addEventListener('webglcontextlost', onLost);
    // The page no longer holds the text. With this the developer tools and the tests can read it.
    Object.assign(canvas, { xterm });
    return {
      dispose() {
        // Disposing loses the context on purpose.
        canvas.removeEventListener('webglcontextlost', onLost);
        addon.dispose();
      },
    };
  };
}

/** Private to the addon. `npm run test:gpu` covers each. */
interface Internals {
  _renderer: { _canvas: HTMLCanvasElement; _charAtlas: object };
}

interface Atlas {
  _drawToCache: (this: Atlas, ...args: unknown[]) => unknown;
}

/** Where `_drawToCache` takes the element that it moves its scratch canvas into. */
const CONTAINER_ARGUMENT = 5;
let drawsInHost = false;

/**
 * Terminals share an atlas, which would move its scratch canvas into the window of each terminal that needs a glyph.
 * From there it loads no fallback font, and it would keep a closed window in memory.
 */
function drawGlyphsInHost(atlas: object): void {
  if (drawsInHost) return;
  drawsInHost = true;
  const everyAtlas = Object.getPrototypeOf(atlas) as Atlas;
  const draw = everyAtlas._drawToCache;
  everyAtlas._drawToCache = function (...args) {
    return draw.apply(this, args.slice(0, CONTAINER_ARGUMENT));
  };
}
