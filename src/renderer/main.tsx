import './ui/tokens.css';
import './ui/ui.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { followCore } from './state/follow.ts';
import { guardComposition } from './ui/composition.ts';

guardComposition();
followCore();
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
