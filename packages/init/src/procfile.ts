import { MAX_PROCESSES, RELEASE, WEB } from '@berth/application';
import { badInput, type File } from './files.ts';
import { commandOf } from './shell.ts';

/** By the process's name. */
export type Procfile = Map<string, { command: string[]; place: string }>;

const LONGEST_LINE = 8192;

export function readProcfile(file: File, notes: string[]): Procfile {
  const processes: Procfile = new Map();
  for (const [index, text] of file.text.split(/\r\n?|\n/).entries()) {
    // A line copied from a web page has no-break spaces.
    const [line, place] = [text.replaceAll('\u00A0', ' ').trim(), `${file.name}:${index + 1}`];
    if (!line || line.startsWith('#')) continue;
    if (line.length > LONGEST_LINE) throw badInput(place, `The line has more than ${LONGEST_LINE} characters.`);
    if (/[^\P{Cc}\t]/u.test(line)) throw badInput(place, 'The line has a control character.');
    const [, given, script] = /^([\w-]+)\s*:\s*([^#\s].*)$/.exec(line) ?? [];
    if (!given || !script) throw badInput(place, 'NAME: COMMAND is expected.');
    const [name, found] = [given.toLowerCase(), commandOf(script)];
    if (/[‘’“”]|\s[–—]\w/.test(script))
      notes.push(`${place}: it has a typographic quote or dash, which a shell takes as a letter.`);
    if (!found) throw badInput(place, 'A quote or a parenthesis is never closed, or the line ends in \\.');
    if (processes.has(name)) throw badInput(place, `It names the process ${name} again.`);
    if (!found.getsSignals && name !== RELEASE)
      notes.push(`${place}: ${name} runs under a shell, which doesn't pass SIGTERM on. Give each program a process.`);
    processes.set(name, { command: found.command, place });
    if ([...processes.keys()].filter((each) => each !== WEB && each !== RELEASE).length > MAX_PROCESSES)
      throw badInput(place, `An Application has at most ${MAX_PROCESSES} processes beside web.`);
  }
  if (processes.size === 0) throw badInput(file.name, 'It names no process.');
  return processes;
}
