import { execa } from 'execa';
import { chooseFlavor, inspectMachine } from '../src/flavor.ts';
import { startPrivateEngine } from '../src/private-engine.ts';

/** Runs a command where a Docker engine answers: the machine's, or else a private one. Gives its exit code. */
export async function withDocker([file = '', ...args]: string[], signal: AbortSignal): Promise<number> {
  const hasDocker = chooseFlavor(await inspectMachine()) === 'kind';
  await using engine = hasDocker ? undefined : await startPrivateEngine({ report: console.error, signal });
  const command = engine?.inside(file, ...args) ?? { file, args, env: {} };
  const options = {
    env: command.env,
    stdio: 'inherit',
    reject: false,
    cancelSignal: signal,
    forceKillAfterDelay: false,
  } as const;
  const { exitCode, code } = await execa(command.file, command.args, options);
  if (code === 'ENOENT') console.error(`There is no command ${file}.`);
  return exitCode ?? (signal.aborted ? 130 : 1);
}
