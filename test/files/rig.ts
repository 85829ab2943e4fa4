import { temporaryFolder } from '../temporary.ts';
import { openBroker } from './broker.ts';

/** A broker in new folders, closed when the test ends. `restart` gives another over the same ones. */
export function startBroker(t, files = {}, places = {}) {
  const where = { data: temporaryFolder(), home: temporaryFolder(), folder: temporaryFolder(files), ...places };
  let rig = null;
  const open = () => {
    rig = openBroker(where);
    rig.restart = async () => {
      await rig.close();
      await open().broker.recover();
      return rig;
    };
    return rig;
  };
  t.after(() => rig.close());
  return open();
}
