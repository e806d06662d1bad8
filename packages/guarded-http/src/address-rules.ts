import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

export interface AllowList {
  networks: [Address, number][];
  hosts: RegExp[];
  /** A public address must be listed too. */
  isExclusive?: boolean;
}

export type AddressCheck = 'allowed' | 'unlisted' | 'forbidden';

/** Loopback and the private networks. */
export const LOCAL_SOURCES = [
  '127.0.0.0/8',
  '::1',
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '100.64.0.0/10',
  'fc00::/7',
];

const FORBIDDEN_RANGES = new Set(['linkLocal', 'unspecified', 'multicast', 'broadcast']);

/** The metadata and credential services that are not link-local. */
const METADATA = [
  '100.100.100.200/32', // Alibaba Cloud
  '168.63.129.16/32', // Azure
  '192.0.0.192/32', // Oracle Cloud
  'fd00:ec2::/32', // AWS
  'fd20:ce::254/128', // Google Cloud
  'fd00:c1::a9fe:a9fe/128', // Oracle Cloud
  'fd00:42::42/128', // Scaleway
  'fd00:a9fe:a9fe::1/128', // Akamai
].map((network) => ipaddr.parseCIDR(network));

/** IPv6 prefixes that lead to an IPv4 address, and the byte at which it starts. */
const EMBEDDINGS = Object.entries({
  '::/96': 12,
  '::ffff:0:0/96': 12,
  '::ffff:0:0:0/96': 12,
  '64:ff9b::/96': 12,
  '64:ff9b:1::/48': 12,
  '2002::/16': 2,
}).map(([network, start]) => ({ network: ipaddr.parseCIDR(network), start }));

function within(address: Address, network: [Address, number]): boolean {
  return address.kind() === network[0].kind() && address.match(network);
}

function destination(text: string): Address {
  const address = ipaddr.parse(text);
  const embedding = EMBEDDINGS.find(({ network }) => within(address, network));
  if (!embedding || address.range() === 'loopback') return address;
  return ipaddr.fromByteArray(address.toByteArray().slice(embedding.start, embedding.start + 4));
}

const bare = (host: string): string => host.toLowerCase().replace(/\.$/, '');

/** Reads the entries of --allow-sources: addresses, CIDRs, host names, and names with `*` for any run of characters. */
export function parseAllowList(entries: readonly string[]): AllowList {
  const list: AllowList = { networks: [], hosts: [] };
  for (const entry of entries.map((text) => text.trim()).filter(Boolean)) {
    if (ipaddr.isValidCIDR(entry)) {
      list.networks.push(ipaddr.parseCIDR(entry));
    } else if (ipaddr.isValid(entry)) {
      const address = ipaddr.parse(entry);
      list.networks.push([address, address.toByteArray().length * 8]);
    } else if (/^[\w*.-]+$/.test(entry) && (entry === '*' || /[a-z]/i.test(entry))) {
      list.hosts.push(new RegExp(`^${bare(entry).replaceAll('.', '\\.').replaceAll(/\*+/g, '.*')}$`));
    } else {
      throw new Error(`"${entry}" is no host name, pattern (*.example.com), address or CIDR (10.0.0.0/8).`);
    }
  }
  return list;
}

/** May a secret come from `address`, which `host` resolved to? */
export function checkAddress(host: string, address: string, allowed: AllowList): AddressCheck {
  const target = destination(address);
  if (FORBIDDEN_RANGES.has(target.range()) || METADATA.some((network) => within(target, network))) return 'forbidden';
  if (target.range() === 'unicast' && !allowed.isExclusive) return 'allowed';
  const listed =
    allowed.networks.some((network) => within(target, network)) || allowed.hosts.some((name) => name.test(bare(host)));
  return listed ? 'allowed' : 'unlisted';
}

export function isLoopback(address: string): boolean {
  return ipaddr.process(address).range() === 'loopback';
}
