import { actionCommand } from './action.ts';

export const refresh = actionCommand('refresh', {
  whyNot: ({ metadata, spec }) => !spec.externalsecret && `${metadata.name} has no external secret.`,
});
