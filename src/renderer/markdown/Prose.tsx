import { ImageOff } from 'lucide-react';
import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { CodeBlock } from './CodeBlock.tsx';

const OPENS_ELSEWHERE = /^(https?:\/\/|mailto:)/i;
const PLUGINS = [remarkGfm];

function Link({ href = '', children }: { href?: string; children?: ReactNode }) {
  if (!OPENS_ELSEWHERE.test(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

// A reply may repeat what a hostile page told the model, so nothing in it loads by itself. HTML stays text.
const COMPONENTS: Components = {
  a: Link,
  img: ({ src, alt }) => (
    <span className="badge soft" title={src}>
      <ImageOff /> {alt || 'Image'} (not loaded)
    </span>
  ),
  table: ({ children }) => (
    <div className="table">
      <table>{children}</table>
    </div>
  ),
  pre({ node }) {
    const code = node?.children[0];
    if (code?.type !== 'element') return null;
    const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('');
    const language = String(code.properties.className ?? '').replace('language-', '');
    return <CodeBlock code={text.replace(/\n$/, '')} language={language} />;
  },
};

export function Prose({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={(url) => url}>
      {text}
    </ReactMarkdown>
  );
}
