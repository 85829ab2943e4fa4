import { Cloud, FileDiff, FolderTree, Globe, Laptop, type LucideIcon, NotebookPen, Search, Undo2 } from 'lucide-react';
import { plural } from '../../contract/plural.ts';
import { providerOf } from '../../contract/providers.ts';
import { SEARCH_NAMES } from '../settings/Network.tsx';
import { SandboxStatus } from '../settings/SandboxStatus.tsx';
import { useSettings, useStatus, useStore } from '../state/store.ts';
import { formatCost } from '../ui/format.ts';

const Fact = ({ icon: Icon, title, text }: { icon: LucideIcon; title: string; text: string }) => (
  <div className="item fact">
    <Icon className="soft" />
    <div className="grow">
      <p className="field-label">{title}</p>
      <p className="soft small">{text}</p>
    </div>
  </div>
);

const RECEIVERS = new Map(
  Object.entries({ claude: 'Anthropic', ollama: "a cloud model's provider", '': "a cloud model's provider" }),
);

function ModelFact() {
  const id = useStatus().model;
  const { dailyCap, dailyTokenCap } = useSettings();
  const model = useStore((state) => state.models?.models.find((each) => each.id === id));
  if (model?.local)
    return (
      <Fact
        icon={Laptop}
        title="Your messages and files go only to your own server"
        text={`${model.label} runs there, and costs nothing.`}
      />
    );
  const receiver = RECEIVERS.get(providerOf(id ?? '')) ?? providerOf(id ?? '');
  const cap = model?.price === null ? plural(dailyTokenCap, 'token') : formatCost(dailyCap);
  return (
    <Fact
      icon={Cloud}
      title={`Your messages go to ${receiver}`}
      text={`So do the files and command output that Yabby reads for a task. Spending stops at ${cap} a day.`}
    />
  );
}

export function Safety() {
  const names = new Intl.ListFormat('en', { type: 'disjunction' }).format(
    useSettings().searchProviders.map((id) => SEARCH_NAMES[id]),
  );
  return (
    <>
      <div className="card list">
        <ModelFact />
        <Fact
          icon={NotebookPen}
          title="After a day on which you talked, the same model writes a journal"
          text="It counts under the cap. Review it, revert it or switch it off on the Memory screen."
        />
        {names && (
          <Fact
            icon={Search}
            title={`Web searches go to ${names}`}
            text="Only the search words are sent. Choose the providers in Settings."
          />
        )}
        <Fact
          icon={Globe}
          title="Pages are fetched from their sites"
          text="Once a conversation has read a page or a file, Yabby asks before it opens an address that the model made up."
        />
      </div>
      <SandboxStatus />
    </>
  );
}

export const Sample = () => (
  <div className="card list">
    <Fact icon={FolderTree} title="Yabby tidies a messy folder" text="Each step shows as it happens." />
    <Fact
      icon={FileDiff}
      title="Review lists what really changed"
      text="It comes from Yabby's own record, never from what the model says."
    />
    <Fact
      icon={Undo2}
      title="Undo puts it all back"
      text="One file or the whole run, and Redo if you change your mind."
    />
  </div>
);
