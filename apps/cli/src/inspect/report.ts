import { Command, Option } from 'commander';

/** A command's result, for programs and for people. */
export interface Report {
  json: unknown;
  text: string;
}

export const withOutput = (name: string, description: string): Command =>
  new Command(name)
    .description(description)
    .addOption(new Option('-o, --output <format>', 'how to print').choices(['text', 'json']).default('text'));

export async function print(command: Command, work: Report | Promise<Report>): Promise<void> {
  const report = await work;
  console.log(command.opts().output === 'json' ? JSON.stringify(report.json, null, 2) : report.text.trimEnd());
}
