import { isDeepStrictEqual } from 'node:util';
import type { Question } from '../../../contract/approval.ts';
import type { Bridge } from '../../../contract/bridge.ts';
import { call } from '../../../contract/call.ts';
import { toProblem, YabbyError } from '../../../contract/errors.ts';
import { fingerprintOf } from '../../system/fingerprint.ts';
import { Denial } from '../gate.ts';
import type { Execution, Plan } from '../tool.ts';
import { proposeChannel } from './channel.ts';
import { proposeKey, proposeProvider } from './keys.ts';
import { proposeServer } from './mcp.ts';
import { type Proposal, patchOf } from './proposal.ts';
import type { Asked } from './set-up.ts';
import { proposeSettings } from './settings.ts';

const PROPOSERS = {
  settings: proposeSettings,
  channel: proposeChannel,
  mcp: proposeServer,
  provider: proposeProvider,
  key: proposeKey,
};

const IN_A_FILE = { before: { secretStore: 'keychain' }, after: { secretStore: 'file' } };

/** An approval is bound to the old values and the new, so one that has gone stale is asked for again. */
const identityOf = ({ subject, before, after, secretFields }: Proposal) =>
  fingerprintOf([subject, before, after, secretFields]);

const diffOf = (path: string, change: Pick<Proposal, 'before' | 'after'>) => ({
  kind: 'diff' as const,
  path,
  patch: patchOf(change),
});

export async function planChange(bridge: Bridge, action: keyof typeof PROPOSERS, asked: Asked): Promise<Plan> {
  const propose = () => PROPOSERS[action](bridge, asked);
  const proposal = await propose();
  const { subject, before, after, cautions = [], secretFields } = proposal;
  const row = { verb: 'Set up', object: subject };
  if (!secretFields && isDeepStrictEqual(before, after)) {
    return {
      ...row,
      effects: [],
      run: async () => ({ text: 'It is already set up so.', summary: 'No change', source: null }),
    };
  }
  const card = { title: `Set up ${subject}`, preview: diffOf(subject, proposal), secretFields };

  /** Puts one more card to the owner, where the first was not enough. */
  async function askMore({ ask }: Execution, question: Omit<Question, 'grants' | 'undoable' | 'choices'>) {
    const answer = await ask({ ...question, undoable: null, choices: [] });
    if (answer.decision === 'deny') {
      const said = answer.advice ? ` They said: ${answer.advice}` : '';
      throw new Denial('You denied it', `${question.reasons[0]} The user gave up, and nothing was changed.${said}`);
    }
    if (identityOf(await propose()) === identityOf(proposal)) return answer.secrets;
    throw new YabbyError('conflict', `${subject} changed meanwhile, so nothing was applied. Propose it again.`);
  }

  async function apply(execution: Execution): Promise<string> {
    const askAgain = (why: string) => askMore(execution, { ...card, reasons: [why, ...cautions] });
    let secrets = execution.secrets;
    if (secretFields) secrets ??= await askAgain('Yabby restarted before it had stored what you typed.');
    execution.begin();
    for (;;) {
      try {
        return await proposal.apply(secrets ?? {}, execution);
      } catch (error) {
        const { code, message } = toProblem(error);
        if (!secretFields || (code !== 'bad_key' && code !== 'no_keychain')) throw error;
        if (code === 'bad_key') secrets = await askAgain(message);
        else await keepKeysInFile(execution, message);
      }
    }
  }

  async function keepKeysInFile(execution: Execution, problem: string) {
    await askMore(execution, {
      title: 'Keep keys in a private file',
      reasons: [problem, 'Only your account can read the file, and it is not encrypted.'],
      preview: diffOf('settings', IN_A_FILE),
    });
    await call(bridge, 'settings.update', { secretStore: 'file' });
  }

  return {
    ...row,
    ...card,
    preview: () => card.preview,
    effects: [{ kind: 'setting', change: identityOf(proposal), cautions }],
    run: async (execution) => ({ text: await apply(execution), summary: 'Done', source: null }),
  };
}
