import { lazy, memo, Suspense } from 'react';
import { CopyButton } from '../ui/Button.tsx';

const MAX_COLOURED_CHARS = { growing: 4000, finished: 50_000 };
const LINES_A_PIECE = /(?:.*\n){1,50}|.+/g;

const Coloured = lazy(() => import('./Coloured.tsx'));

/** In pieces, so that a new line lays out one piece again and not the whole listing. */
const plain = (code: string) =>
  [...code.matchAll(LINES_A_PIECE)].map((piece) => <div key={piece.index}>{piece[0]}</div>);

export const CodeBlock = memo(
  ({ code, language, isGrowing }: { code: string; language: string; isGrowing?: boolean }) => {
    const isColoured = language && code.length <= MAX_COLOURED_CHARS[isGrowing ? 'growing' : 'finished'];
    return (
      <figure className="code">
        <figcaption className="row">
          <span className="grow clip">{language || 'text'}</span>
          <CopyButton text={code} label="Copy code" />
        </figcaption>
        <pre>
          {isColoured ? (
            <Suspense fallback={code}>
              <Coloured code={code} language={language} />
            </Suspense>
          ) : (
            plain(code)
          )}
        </pre>
      </figure>
    );
  },
);
