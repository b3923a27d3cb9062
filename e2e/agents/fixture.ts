import { test as base } from '../support';
import { SHOP_FILES } from './four-tasks';
import { Rig } from './rig';

export { expect, until } from '../support';

export const test = base.extend<{ stoppedRig: Rig; rig: Rig }>({
  stoppedRig: async ({ stoppedApp }, use) => {
    const rig = await Rig.around(stoppedApp, SHOP_FILES);
    await use(rig);
    rig.model.stop();
  },
  rig: async ({ stoppedRig }, use) => {
    await stoppedRig.app.start();
    await use(stoppedRig);
  },
});
