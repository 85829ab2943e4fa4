import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { bareHost, isLocalName } from './hosts.ts';

/** A proxy in fake-IP mode answers every look-up from this range, and connects by name itself. */
const FAKE_IPS = ipaddr.IPv4.parseCIDR('198.18.0.0/15');
const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3');
const CARRY_IPV4 = ['::ffff:0:0/96', '64:ff9b::/96'].map((range) => ipaddr.IPv6.parseCIDR(range));

type AddressKind = 'public' | 'fake' | 'private';

/** Whatever is not known to be on the public internet is private. Mapped and NAT64 addresses count as their IPv4. */
function kindOfAddress(text: string): AddressKind {
  if (!isIP(text) || text.includes('%')) return 'private';
  // ipaddr.js would read the obsolete `::1.2.3.4` as a mapped address. `URL` spells it out in hexadecimal.
  const address = ipaddr.parse(text.includes(':') ? bareHost(new URL(`http://[${text}]`)) : text);
  if (address instanceof ipaddr.IPv4) {
    if (address.match(FAKE_IPS)) return 'fake';
    return address.range() === 'unicast' ? 'public' : 'private';
  }
  if (CARRY_IPV4.some((range) => address.match(range))) return kindOfAddress(address.toByteArray().slice(12).join('.'));
  return address.match(GLOBAL_UNICAST) && address.range() === 'unicast' ? 'public' : 'private';
}

/** Judges the URL alone, with no look-up. A fake IP stands for a name only when DNS gives it. */
export function namesPrivateAddress(url: URL): boolean {
  const host = bareHost(url);
  return isIP(host) ? kindOfAddress(host) !== 'public' : isLocalName(host);
}

/** Which of the answers to a look-up may be connected to. One private answer spoils them all. */
export function reachableAmong(answers: string[]): string[] {
  const fake = answers.filter((address) => kindOfAddress(address) === 'fake');
  // Such proxies pair a fake IPv4 address with a fake IPv6 one from a private range.
  if (fake.length > 0) return fake;
  return answers.every((address) => kindOfAddress(address) === 'public') ? answers : [];
}
