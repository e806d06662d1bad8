import { isTree } from '@berth/application';
import { asTree, getIn, type Tree } from './tree.ts';

// The parts of a pasted Deployment or CronJob, which need not be valid.

export const treesOf = (list: unknown): Tree[] => (Array.isArray(list) ? list.filter(isTree) : []);
export const jobOf = (document: Tree): Tree => asTree(getIn(document, ['spec', 'jobTemplate', 'spec']));
export const templateOf = (document: Tree): Tree =>
  asTree(getIn(document.kind === 'CronJob' ? jobOf(document) : document.spec, ['template']));
export const podOf = (document: Tree): Tree => asTree(templateOf(document).spec);
export const podLabelsOf = (document: Tree): Tree => asTree(getIn(templateOf(document), ['metadata', 'labels']));
export const containerOf = (document: Tree): Tree => treesOf(podOf(document).containers)[0] ?? {};
export const namespaceOf = (document: Tree): unknown => getIn(document, ['metadata', 'namespace']);
export const nameOf = ({ metadata }: Tree): string =>
  ((name) => (typeof name === 'string' ? name : ''))(asTree(metadata).name);
