import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkAddress, isLoopback, LOCAL_SOURCES, parseAllowList } from './address-rules.ts';

const judge = (address, allowed = [], host = 'secrets.example') => checkAddress(host, address, parseAllowList(allowed));

test.for(['8.8.8.8', '172.32.0.1', '2606:4700::1111', '::ffff:8.8.8.8', '64:ff9b::808:808'])(
  'the public address %s is allowed',
  (address) => {
    expect(judge(address)).toBe('allowed');
  },
);

test.for([
  '127.0.0.1',
  '127.9.9.9',
  '::1',
  '10.1.2.3',
  '172.31.0.1',
  '192.168.0.1',
  '100.64.0.1',
  'fd12::1',
  '::ffff:7f00:1',
])('the private address %s is allowed only when listed', (address) => {
  expect(judge(address)).toBe('unlisted');
  expect(judge(address, LOCAL_SOURCES)).toBe('allowed');
});

test.for([
  '169.254.169.254',
  '169.254.170.2',
  'fe80::1',
  'fe80::1%eth0',
  'fd00:ec2::254',
  '100.100.100.200',
  '168.63.129.16',
  '::ffff:169.254.169.254',
  '0.0.0.0',
  '::',
  '224.0.0.1',
])('%s is refused whatever is listed', (address) => {
  expect(judge(address, ['*', '0.0.0.0/0', '::/0', 'secrets.example'])).toBe('forbidden');
});

test.for([
  ['vault.corp', 'VAULT.corp.', 'allowed'],
  ['vault.corp', 'vault.corp.other.example', 'unlisted'],
  ['vault.corp', 'vaultxcorp', 'unlisted'],
  ['*.svc.cluster.local', 'secrets.team.svc.cluster.local', 'allowed'],
  ['*.corp.example', 'notcorp.example', 'unlisted'],
  ['10.0.0.0/24', 'any', 'allowed'],
  ['10.0.1.0/24', 'any', 'unlisted'],
  [' 10.0.0.5 ', 'any', 'allowed'],
])('with %s listed, %s at 10.0.0.5 is %s', ([entry, host, verdict]) => {
  expect(judge('10.0.0.5', [entry], host)).toBe(verdict);
});

test.for(['10.0.0.0/33', 'https://vault.corp', 'vault.corp:8200', '10.0.*', '10.0.0.256'])(
  'the entry %s is refused by name',
  (entry) => {
    expect(() => parseAllowList([entry])).toThrow(entry);
  },
);

test('an IPv4 address is judged alike in every IPv6 wrapping', async () => {
  const address = fc.tuple(fc.constantFrom([10, 0], [127, 0], [169, 254], [8, 8], [192, 168]), fc.nat(65_535));
  await fc.assert(
    fc.property(address, ([[a, b], low]) => {
      const groups = `${(a * 256 + b).toString(16)}:${low.toString(16)}`;
      const verdict = judge(`${a}.${b}.${low >> 8}.${low & 255}`);
      for (const wrapped of [`::ffff:${groups}`, `::${groups}`, `64:ff9b::${groups}`, `2002:${groups}::1`]) {
        expect(judge(wrapped)).toBe(verdict);
      }
    }),
    { seed: 4 },
  );
});

test('only an address of this machine counts as loopback', () => {
  expect(['127.0.0.2', '::1', '::ffff:127.0.0.1', '10.0.0.1', '2002:7f00:1::'].map(isLoopback)).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});
