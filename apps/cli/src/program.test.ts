import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import { allCommands } from './completion.ts';
import { program } from './program.ts';
import { commandReference, helpOf } from './reference.ts';

test.for(['berth', 'kubectl berth'])('every command of %s has an example of itself in its help', (bin) => {
  for (const [path, command] of allCommands(program(bin))) {
    expect(helpOf(command).split('Examples:')[1], path.join(' ')).toContain([bin, ...path].join(' '));
  }
});

test('docs/command-reference.md is as `npm run generate` writes it', () => {
  expect(readFileSync(new URL('../../../docs/command-reference.md', import.meta.url), 'utf8')).toBe(commandReference());
});

test.for([
  ['dep', 'deploy'],
  ['db re', 'restore'],
  ['-n db db ex', 'export'],
  ['deploy shop --im', '--image'],
  ['logs -n team -f sh', 'shop-in-team'],
  ['--namespace = team db restore sh', 'shop-in-team'],
  ['logs shop sh', ''],
  ['run shop -- --im', ''],
])('bash completes "%s" to "%s"', async ([line, expected]) => {
  const printed = vi.spyOn(console, 'log').mockImplementation(() => {});
  await program('berth').parseAsync(['completion', 'bash'], { from: 'user' });
  const script = printed.mock.calls.join('\n');
  printed.mockRestore();
  const input = `${script}
    kubectl() { echo "blog shop-in-$4"; }
    COMP_WORDS=(berth ${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _berth; echo "\${COMPREPLY[*]}"`;
  expect(await execa('bash', { input })).toMatchObject({ stdout: expected, stderr: '' });
});

test.for([
  ['stauts shop', "unknown command 'stauts'"],
  ['status shop more', 'too many arguments'],
])('"berth %s" starts nothing, and says why', async ([line, cause]) => {
  const berth = program('berth');
  for (const each of [berth, ...berth.commands]) each.exitOverride().configureOutput({ writeErr() {} });
  await expect(berth.parseAsync(line.split(' '), { from: 'user' })).rejects.toThrow(cause);
});
