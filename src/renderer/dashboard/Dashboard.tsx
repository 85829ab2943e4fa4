import { CircleAlert, CircleCheck, CircleStop, Hand, Inbox, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Approval } from '../../contract/approval.ts';
import { isActive, type Run, type RunState } from '../../contract/conversation.ts';
import { plural } from '../../contract/plural.ts';
import { stop } from '../chat/Composer.tsx';
import { RunAction } from '../chat/RunEnding.tsx';
import { UnconfirmedRows, useUnconfirmed } from '../memory/Unconfirmed.tsx';
import { go, linkTo } from '../state/route.ts';
import { useStore } from '../state/store.ts';
import { useQuery } from '../state/use-query.ts';
import { Button, Spinner } from '../ui/Button.tsx';
import { formatCost } from '../ui/format.ts';
import { Empty, Page, Screen, Section } from '../ui/layout.tsx';
import { Said } from '../ui/Said.tsx';
import { Age, Duration } from '../ui/time.tsx';
import './dashboard.css';

const ICONS: Record<RunState, ReactNode> = {
  queued: <Spinner />,
  running: <Spinner />,
  waiting: <Hand className="accent" />,
  completed: <CircleCheck className="good" />,
  incomplete: <TriangleAlert className="warning" />,
  failed: <CircleAlert className="danger" />,
  stopped: <CircleStop className="faint" />,
};

export function Dashboard() {
  const runs = useStore((state) => state.runs);
  const approvals = useStore((state) => state.approvals);
  const unconfirmed = useUnconfirmed();
  const today = useQuery('usage.get', { days: 1 }, 'usage').data?.today;
  const questionOf = (run: Run) => approvals.find(({ runId }) => runId === run.id);
  const groups = [
    {
      title: 'Needs you',
      none: 'Nothing is waiting for your answer.',
      runs: runs.filter(questionOf),
      memories: unconfirmed,
    },
    {
      title: 'Running',
      none: 'Nothing is running. Send a message to start something.',
      runs: runs.filter((run) => isActive(run.state) && !questionOf(run)),
    },
    { title: 'Done', none: 'Finished runs will be listed here.', runs: runs.filter((run) => !isActive(run.state)) },
  ];
  const spent = today && (
    <a className="faint small figure link" href={linkTo('spending')}>
      {formatCost(today.cost ?? 0)} of {formatCost(today.cap)} today
    </a>
  );
  return (
    <Screen title="Dashboard" actions={spent}>
      {runs.length + unconfirmed.length === 0 ? (
        <Empty icon={Inbox} title="Nothing has run yet">
          <p>Give Yabby a task. What needs you, what is running and what is done will show here.</p>
          <Button onClick={() => go('chat')}>Start a conversation</Button>
        </Empty>
      ) : (
        <Page>
          {groups.map((group) => (
            <Section key={group.title} title={group.title}>
              <div className="card list">
                {group.runs.map((run) => (
                  <RunRow key={run.id} run={run} question={questionOf(run)} />
                ))}
                {group.memories && <UnconfirmedRows memories={group.memories} />}
                {group.runs.length === 0 && !group.memories?.length && <p className="item faint">{group.none}</p>}
              </div>
            </Section>
          ))}
        </Page>
      )}
    </Screen>
  );
}

function outcome({ state, problem, changes }: Run): string {
  if (problem) return problem.message;
  const word = state === 'stopped' ? 'Stopped' : 'Finished';
  if (!changes?.total) return word;
  return `${word} with ${plural(changes.total, 'change')}${changes.undone > 0 ? `, ${changes.undone} undone` : ''}`;
}

function RunRow({ run, question }: { run: Run; question?: Approval }) {
  const active = isActive(run.state);
  const title = useStore((state) => state.sessions.find(({ key }) => key === run.sessionKey)?.title);
  return (
    <div className="item run-row">
      {ICONS[question ? 'waiting' : run.problem?.code === 'denied' ? 'stopped' : run.state]}
      <a className="grow" href={linkTo('chat', run.sessionKey)}>
        <p className="clip run-title">{title ?? run.title}</p>
        <p className="clip faint small">
          {active && !question ? <RunAction run={run} /> : <Said text={question?.title ?? outcome(run)} />}
        </p>
      </a>
      <Duration {...run} />
      <span className="run-cost faint small figure">{formatCost(run.usage.cost)}</span>
      {question && (
        <Button kind="primary" onClick={() => go('chat', run.sessionKey)}>
          Answer
        </Button>
      )}
      {active ? <Button onClick={() => stop(run.sessionKey)}>Stop</Button> : <Age at={run.endedAt ?? run.startedAt} />}
    </div>
  );
}
