import { App, type AppOptions } from '../../e2e/support/app';
import { type Desktop, startDesktop } from '../../e2e/support/desktop';
import { saveFailureArtifacts } from '../../e2e/support/failure-artifacts';
import type { Figure } from './figure';

/** What a benchmark is given. All that it makes through this is ended after it, pass or fail. */
export interface Bench {
  /** Its own: two monitors and Openbox. */
  desktop: Desktop;
  /** A fresh instance, not started yet. */
  createApp(options?: AppOptions): App;
  startApp(options?: AppOptions): Promise<App>;
  defer(cleanUp: () => unknown): void;
  /** Prints a detail, such as the samples, above the table. */
  note(text: string): void;
}

/** The default export of a `bench/*.bench.ts` file. */
export type Benchmark = (bench: Bench) => Promise<Figure[]>;

export async function withBench<Result>(
  name: string,
  work: (bench: Bench) => Promise<Result>,
): Promise<Result> {
  const desktop = await startDesktop();
  const cleanUps: (() => unknown)[] = [() => desktop.stop()];
  const cleanUp = async () => {
    for (let next; (next = cleanUps.pop());) await next();
  };
  // The keeper is detached, so Ctrl+C alone would leave it and its panes behind.
  const interrupt = () => void cleanUp().finally(() => process.exit(130));
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);

  let latest: App | undefined;
  const createApp = (options?: AppOptions) => {
    const app = (latest = new App(desktop, { pages: false, ...options }));
    cleanUps.push(() => app.dispose());
    return app;
  };
  try {
    return await work({
      desktop,
      createApp,
      async startApp(options) {
        const app = createApp(options);
        await app.start();
        return app;
      },
      defer: (step) => void cleanUps.push(step),
      note: (text) => console.error(`  ${text}`),
    });
  } catch (error) {
    console.error(`  Kept ${saveFailureArtifacts(`test-results/${name}`, desktop, latest).join(', ')}`);
    throw error;
  } finally {
    await cleanUp();
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}
