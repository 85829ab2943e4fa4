import { Circle, CircleAlert, CircleCheck, CircleDot, Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskState } from '../../contract/tasks.ts';

export const STATE_NAMES: Record<TaskState, string> = {
  pending: 'Pending',
  processing: 'Processing',
  in_review: 'In review',
  completed: 'Completed',
  failed: 'Failed',
};

export const STATE_ICONS: Record<TaskState, ReactNode> = {
  pending: <Circle className="faint" />,
  processing: <CircleDot className="warning" />,
  in_review: <Eye className="accent" />,
  completed: <CircleCheck className="good" />,
  failed: <CircleAlert className="danger" />,
};
