import { memo } from 'react';
import { Boundary } from '../ui/Boundary.tsx';
import { ALWAYS_FRESH_CHARS, settledLength, splitBlocks } from './blocks.ts';
import { CodeBlock } from './CodeBlock.tsx';
import { splitLong } from './long-blocks.ts';
import { LongProse, Prose } from './Prose.tsx';
import './markdown.css';

/** Past these, parsing one block would hold the page up or run out of stack. */
const MAX_BLOCK_CHARS = 200_000;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-*+] |\d+\. )){40}|[[(]{200}/m;

const Plain = ({ text }: { text: string }) => text && <p className="as-typed">{text}</p>;

const longOf = (text: string) => (text.length > ALWAYS_FRESH_CHARS ? splitLong(text) : null);

const ProseBlock = memo(({ text }: { text: string }) => {
  const plain = <Plain text={text} />;
  if (text.length > MAX_BLOCK_CHARS || DEEP_NESTING.test(text)) return plain;
  const long = longOf(text);
  return <Boundary fallback={() => plain}>{long ? <LongProse {...long} /> : <Prose text={text} />}</Boundary>;
});

const Block = memo(({ text, isGrowing }: { text: string; isGrowing: boolean }) => {
  const wholeLines = text.lastIndexOf('\n') + 1;
  const settled = !isGrowing ? text.length : longOf(text.slice(0, wholeLines)) ? wholeLines : settledLength(text);
  return (
    <>
      <ProseBlock text={text.slice(0, settled)} />
      <Plain text={text.slice(settled)} />
    </>
  );
});

export const Markdown = memo(({ text, isStreaming = false }: { text: string; isStreaming?: boolean }) => (
  <div className="markdown">
    {splitBlocks(text).map((block, place, all) =>
      block.kind === 'code' ? (
        // biome-ignore lint/suspicious/noArrayIndexKey: blocks are only ever added at the end
        <CodeBlock key={place} code={block.text} language={block.language} isGrowing={isStreaming && block.isOpen} />
      ) : (
        // biome-ignore lint/suspicious/noArrayIndexKey: as above
        <Block key={place} text={block.text} isGrowing={isStreaming && place === all.length - 1} />
      ),
    )}
  </div>
));
