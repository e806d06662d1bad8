import { constants } from 'node:os';
import { getSystemErrorMessage } from 'node:util';
import { messageOf } from '@berth/kube';
import { Command } from 'commander';
import { VERSION } from './assets.ts';
import { applicationCommands } from './commands/index.ts';
import { exitCleanly } from './commands/session.ts';
import { completionCommand } from './completion.ts';
import { databaseCommands } from './database/index.ts';
import { withExamples } from './examples.ts';
import { initCommand } from './init/index.ts';
import { addClusterOptions, inheritClusterOptions, inspectCommands } from './inspect/index.ts';
import { addStartOptions, type StartOptions } from './options.ts';
import { oneLine } from './terminal.ts';

export type Bin = 'berth' | 'kubectl berth';

const deleteClusterCommand = (): Command =>
  new Command('delete-cluster')
    .description('Delete the local cluster that --keep has kept, with its databases and history.')
    .action(async () => (await import('./start/local-cluster.ts')).deleteCluster());

/** Each command imports its code when it runs: loading all of it would take longer than most commands do. */
export function program(bin: Bin, serverBuild?: Promise<void>): Command {
  const command = new Command(bin)
    .version(VERSION)
    .enablePositionalOptions()
    .hook('preSubcommand', inheritClusterOptions)
    // A misspelt flag is quoted whole, and may hold a database's password.
    .configureOutput({ outputError: (text, write) => write(`${oneLine(text).replaceAll(/\/\/\S*@/g, '//…@')}\n`) });
  for (const subcommand of [
    initCommand(bin),
    ...applicationCommands(bin),
    ...databaseCommands(bin),
    ...inspectCommands(bin),
  ]) {
    for (const each of [subcommand, ...subcommand.commands]) each.copyInheritedSettings(command);
    command.addCommand(subcommand);
  }
  if (bin === 'kubectl berth') {
    withExamples(command, [`${bin} status shop`]);
    return addClusterOptions(command).description('Deploy, run and inspect Applications.');
  }
  const completion = completionCommand(command).copyInheritedSettings(command);
  command.addCommand(withExamples(completion, ['source <(berth completion bash)']));
  command.addCommand(withExamples(deleteClusterCommand().copyInheritedSettings(command), ['berth delete-cluster']));
  withExamples(command, ['berth', 'berth --keep', 'berth --context staging --install-crd', 'berth status shop']);
  return addStartOptions(command)
    .description(
      'Runs the operator and its dashboard. Without --kubeconfig or --context, it starts a local cluster with an example.',
    )
    .allowExcessArguments()
    .action(async (options: StartOptions) => {
      const [word] = command.args;
      if (word !== undefined) command.error(`error: unknown command '${word}'. For the commands, run: berth --help`);
      const { start } = await import('./start/start.ts');
      process.exitCode = await start({ ...options, serverBuild });
    });
}

function reportFailure(error: unknown): void {
  const { path, errno } = Object(error) as NodeJS.ErrnoException;
  const message = path && errno ? `Can't use ${path}: ${getSystemErrorMessage(errno)}.` : messageOf(error);
  console.error(`error: ${oneLine(message)}`);
  process.exitCode = 1;
}

export async function main(bin: Bin, args?: string[], serverBuild?: Promise<void>): Promise<void> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has seen enough. End silently, with the code that SIGPIPE gives other programs.
    if (error.code === 'EPIPE') return exitCleanly(128 + constants.signals.SIGPIPE);
    reportFailure(error);
    exitCleanly(1);
  });
  process.on('uncaughtException', (error) => {
    reportFailure(error);
    process.exit();
  });
  await program(bin, serverBuild)
    .parseAsync(args, args && { from: 'user' })
    .catch(reportFailure);
}
