import { useState } from 'react';
import { create } from 'zustand';
import { BACKUPS_NOTE, type Forgotten, type Memory } from '../../contract/memory.ts';
import { request } from '../bridge/bridge.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';

/** Kept apart from the memory's row, which is gone before the dialog's second step. */
const useAsking = create<{ memory?: Memory }>(() => ({}));

export const askToForget = (memory: Memory) => useAsking.setState({ memory });

const close = () => useAsking.setState({}, true);

export function ForgetDialog() {
  const { memory } = useAsking();
  return memory && <Steps key={memory.id} memory={memory} />;
}

function Steps({ memory }: { memory: Memory }) {
  const [left, setLeft] = useState<Forgotten['conversations']>();
  const show = (conversations: Forgotten['conversations']) =>
    conversations.length > 0 ? setLeft(conversations) : close();
  const forget = async () => show((await request('memory.forget', { ids: [memory.id] })).conversations);

  if (!left) {
    return (
      <Dialog title="Forget this?" onClose={close}>
        <p className="well as-typed memory-excerpt">{memory.text}</p>
        <p className="soft">
          It is erased for good, with its earlier versions and every copy in your conversations. What was said of it in
          other words stays until you delete that conversation.
        </p>
        <p className="faint small">{BACKUPS_NOTE}</p>
        <div className="row end">
          <Button onClick={close}>Cancel</Button>
          <Button kind="destructive" onClick={forget}>
            Forget
          </Button>
        </div>
      </Dialog>
    );
  }
  async function remove(key: string) {
    await request('sessions.delete', { key });
    show(left?.filter((other) => other.key !== key) ?? []);
  }
  return (
    <Dialog title="Forgotten" onClose={close}>
      <p className="soft">
        These conversations may still say it in other words, which you and Yabby can find by searching.
      </p>
      <div className="card list memory-excerpt">
        {left.map(({ key, title }) => (
          <div key={key} className="item">
            <span className="grow clip">{title}</span>
            <Button onClick={() => remove(key)}>Delete conversation</Button>
          </div>
        ))}
      </div>
      <div className="row end">
        <Button kind="primary" onClick={close}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
