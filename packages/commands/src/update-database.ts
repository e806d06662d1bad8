import { actionCommand, withoutDatabase } from './action.ts';

export const updateDatabase = actionCommand('updateDatabase', { whyNot: withoutDatabase });
