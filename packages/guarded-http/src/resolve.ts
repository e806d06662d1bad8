import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { type AllowList, checkAddress } from './address-rules.ts';
import { SourceFailure } from './failure.ts';

// A DNS look-up blocks one of libuv's threads and can't be cancelled, so concurrent look-ups of a name share one.
const inFlight = new Map<string, Promise<LookupAddress[]>>();

function lookUpOnce(host: string): Promise<LookupAddress[]> {
  const result = inFlight.get(host) ?? lookup(host, { all: true }).finally(() => inFlight.delete(host));
  inFlight.set(host, result);
  return result;
}

/** The addresses of a URL's host that may be connected to. The connection uses these, and looks up nothing again. */
export async function resolveAllowed(url: URL, allowed: AllowList): Promise<LookupAddress[]> {
  const host = url.hostname.replaceAll(/^\[|\]$/g, '');
  const found = (await lookUpOnce(host)).map((entry) => ({
    ...entry,
    verdict: checkAddress(host, entry.address, allowed),
  }));
  const usable = found.filter(({ verdict }) => verdict === 'allowed');
  if (usable.length > 0) return usable;
  throw new SourceFailure(
    'AddressRefused',
    found.some(({ verdict }) => verdict === 'unlisted')
      ? `${host} is ${allowed.isExclusive ? "not listed, and so gets no ServiceAccount's token" : 'a private or loopback address'}. Whoever runs Berth can list it in --allow-sources.`
      : `${host} is a link-local, cloud metadata or other special address, which is always refused.`,
  );
}
