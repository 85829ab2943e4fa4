import { ChevronRight, FileText, Info } from 'lucide-react';
import { memo, useState } from 'react';
import type { Attachment, ChatMessage } from '../../contract/conversation.ts';
import { useQuery } from '../state/use-query.ts';
import { formatBytes, formatMoment } from '../ui/format.ts';
import { Said } from '../ui/Said.tsx';

export const UserMessage = memo(({ message: { content, attachments, at } }: { message: ChatMessage }) => (
  <div className="from-user">
    {attachments.length > 0 && (
      <div className="chips">
        {attachments.map((file, place) =>
          // biome-ignore lint/suspicious/noArrayIndexKey: two files can have one name
          file.image ? <Picture key={place} {...file} image={file.image} /> : <FileChip key={place} {...file} />,
        )}
      </div>
    )}
    {content && (
      <p className="bubble as-typed" dir="auto" title={formatMoment(at)}>
        {content}
      </p>
    )}
  </div>
));

const FileChip = ({ name, bytes }: Attachment) => (
  <span className="chip">
    <FileText />
    <span className="clip">{name}</span>
    <span className="faint figure">{formatBytes(bytes)}</span>
  </span>
);

function Picture(file: Required<Attachment>) {
  const { data } = useQuery('images.get', { image: file.image });
  return data ? <img className="thumbnail" src={data.dataUrl} alt={file.name} /> : <FileChip {...file} />;
}

export const HostNotice = ({ text }: { text: string }) => (
  <p className="host-notice faint small">
    <Info />
    <span className="as-typed">
      Told to the model: <Said text={text} />
    </span>
  </p>
);

export const Reasoning = memo(({ text }: { text: string }) => {
  const [isOpen, setOpen] = useState(false);
  return (
    <div className="reasoning">
      <button type="button" className="row faint" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ChevronRight className="chevron" />
        Reasoning
        {!isOpen && (
          <span className="grow clip" aria-hidden>
            {text.slice(text.lastIndexOf('\n') + 1).slice(0, 300)}
          </span>
        )}
      </button>
      {isOpen && <p className="as-typed soft">{text}</p>}
    </div>
  );
});
