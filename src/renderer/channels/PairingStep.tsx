import { CHANNELS, type ChannelState, type Pairing } from '../../contract/channels.ts';
import { plural } from '../../contract/plural.ts';
import { request } from '../bridge/bridge.ts';
import { Field } from '../settings/fields.tsx';
import { Button, CopyButton } from '../ui/Button.tsx';
import { useNow } from '../ui/time.tsx';

export function PairingStep({ channel: { name, account, pairing } }: { channel: ChannelState }) {
  const minutesLeft = (now: number, { expiresAt }: Pairing) => Math.ceil((expiresAt - now) / 60_000);
  const now = useNow(5000);
  const pair = () => request('channels.pair', { name });
  if (!pairing || minutesLeft(now, pairing) <= 0) {
    return (
      <Field label="Tell the bot who you are" help="Until then it answers nobody.">
        <Button kind="primary" onClick={pair}>
          Get a code
        </Button>
      </Field>
    );
  }
  const link = pairing.link ?? account?.bot.link;
  const help = `In a private chat, within ${plural(minutesLeft(now, pairing), 'minute')}. Whoever sends it becomes the owner.`;
  return (
    <Field label="Send this code to the bot" help={help}>
      <output className="well pairing-code" aria-label="Pairing code">
        {pairing.code}
      </output>
      <CopyButton text={pairing.code} label="Copy the code" />
      {link && (
        <a className="button primary" href={link} target="_blank" rel="noreferrer">
          Open {CHANNELS[name].label}
        </a>
      )}
    </Field>
  );
}
