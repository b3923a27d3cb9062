import type { WebglAddon } from '@xterm/addon-webgl';
import type { Terminal } from '@xterm/xterm';
import { useAppearance } from '../host/shared-state';

/** Chromium allows a renderer 16 WebGL contexts, and then evicts the oldest. */
const MAX_CONTEXTS = 12;
const SOFTWARE_RENDERERS = /swiftshader|llvmpipe|software|basic render/i;

interface Lease {
  addon: WebglAddon;
  contexts: WebGL2RenderingContext[];
  view: WeakRef<Window>;
}

const leases = new Map<Terminal, Lease>();
let loading: Promise<typeof WebglAddon | undefined> | undefined;

function isAccelerated(): boolean {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2', { failIfMajorPerformanceCaveat: true });
  if (!gl) return false;
  const info = gl.getExtension('WEBGL_debug_renderer_info');
  const name = String(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  freeContext(gl);
  return !SOFTWARE_RENDERERS.test(name);
}

function freeContext(gl: WebGL2RenderingContext): void {
  gl.getExtension('WEBGL_lose_context')?.loseContext();
}

const isShown = (xterm: Terminal): boolean => xterm.element?.isConnected ?? false;

/** Renders a visible terminal with WebGL if there is a GPU and a free context. The fallback is the DOM renderer. */
export async function acquireGpu(xterm: Terminal): Promise<void> {
  const { renderer } = useAppearance.getState().settings;
  if (renderer === 'dom') return releaseGpu(xterm);
  loading ??=
    renderer === 'webgl' || isAccelerated()
      ? import('@xterm/addon-webgl').then((it) => it.WebglAddon)
      : Promise.resolve(undefined);
  const Addon = await loading.catch(() => undefined);
  const view = xterm.element?.ownerDocument.defaultView;
  if (!Addon || !view || !isShown(xterm) || leases.get(xterm)?.view.deref() === view) return;

  // A context made in another window may not outlive that window.
  releaseGpu(xterm);
  if (leases.size >= MAX_CONTEXTS) {
    const hidden = [...leases.keys()].find((other) => !isShown(other));
    if (!hidden) return;
    releaseGpu(hidden);
  }
  try {
    const addon = new Addon();
    xterm.loadAddon(addon);
    addon.onContextLoss(() => releaseGpu(xterm));
    const canvases = [...(xterm.element?.querySelectorAll('canvas') ?? [])];
    const contexts = canvases.flatMap((canvas) => canvas.getContext('webgl2') ?? []);
    leases.set(xterm, { addon, contexts, view: new WeakRef(view) });
  } catch (error) {
    console.warn('WebGL is not available to this terminal.', error);
  }
}

export function releaseGpu(xterm: Terminal): void {
  const lease = leases.get(xterm);
  leases.delete(xterm);
  lease?.addon.dispose();
  // Disposing alone leaves the context counted until it is garbage collected.
  lease?.contexts.forEach(freeContext);
}
