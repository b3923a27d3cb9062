/** Why no terminal is drawn with WebGL, unless the settings forbid it. */
export type DomReason = 'starting' | 'unavailable' | 'software' | 'lost';

/** What the renderer process tells main about how it draws terminals. */
export interface RenderingReport {
  /** Null while WebGL is in use. */
  domReason: DomReason | null;
  /** The graphics device's own name, once it has been asked. */
  device: string | null;
  /** The panes that have a WebGL context. */
  webgl: string[];
  /** How many more are shown, past the limit of contexts. */
  overLimit: number;
}

export const NOT_REPORTED: RenderingReport = {
  domReason: 'starting',
  device: null,
  webgl: [],
  overLimit: 0,
};
