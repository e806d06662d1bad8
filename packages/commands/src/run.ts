import { noSuchProcess } from '@berth/application';
import { actionCommand } from './action.ts';
import { badInput } from './command.ts';

export const run = actionCommand('run', {
  needs: 'Name a scheduled process',
  whyNot({ spec, status }, process) {
    if (process === undefined) return undefined;
    const scheduled = Object.entries(status?.processes ?? {}).flatMap(([name, { schedule }]) => (schedule ? name : []));
    if (!scheduled.includes(process)) return badInput('value', noSuchProcess(spec, process, scheduled));
    const { outcome, job } = status?.processes?.[process]?.lastRun ?? {};
    return outcome === 'Running' && `${process} is already running, in the Job ${job}.`;
  },
});
