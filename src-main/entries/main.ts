// What Electron runs. The main process proper is another bundle, so that it can come from the compile cache.
import { runEntry } from '../runtime/compile-cache';

runEntry('desktop');
