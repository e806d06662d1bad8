import { actionCommand } from './action.ts';

export const restart = actionCommand('restart');
