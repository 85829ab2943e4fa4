import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { IconButton } from './Button.tsx';
import { Said } from './Said.tsx';
import { dismiss, useToasts } from './toasts.ts';

export function Toaster() {
  return (
    <div className="toaster" aria-live="polite">
      {useToasts().map((toast) => (
        <div key={toast.text} className="toast floating">
          {toast.tone === 'error' ? <CircleAlert className="danger" /> : <CircleCheck className="good" />}
          <span className="grow">
            <Said text={toast.text} />
          </span>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}
