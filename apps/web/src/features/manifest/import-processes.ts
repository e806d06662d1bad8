import { differ, MAX_PROCESSES, RELEASE, WEB } from '@berth/application';
import { cleanManifest, untrackedMetadata } from './clean.ts';
import { describe } from './describe.ts';
import { asTree, compact, filterKeys, getIn, setIn, type Tree } from './tree.ts';
import { containerOf, jobOf, nameOf, namespaceOf, podLabelsOf, podOf, templateOf, treesOf } from './workload.ts';

export interface ProcessGroup {
  /** The Deployment whose template they share. */
  web: Tree;
  /** Its pods' labels that the processes may have too. */
  labels?: Tree;
  /** The documents that became processes. */
  uses: Tree[];
  processes: Record<string, Tree>;
  notes: string[];
}

const LONGEST_NAME = 24;

export const RESTARTED_AT = 'kubectl.kubernetes.io/restartedAt';

export const DEFAULT_STRATEGY = { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%' } };

/** What kubectl shows for a setting that was left alone, and what a process has too. */
const UNREMARKABLE: Tree = {
  progressDeadlineSeconds: 600,
  revisionHistoryLimit: 10,
  paused: false,
  strategy: DEFAULT_STRATEGY,
  concurrencyPolicy: 'Forbid',
  successfulJobsHistoryLimit: 3,
  failedJobsHistoryLimit: 1,
  backoffLimit: 0,
};

/** What Kubernetes does unless told otherwise, and a scheduled process never does. */
const CRON_JOB_DEFAULTS: Tree = { concurrencyPolicy: 'Allow', backoffLimit: 6 };

/** `shop-worker` beside `shop` or `shop-web` becomes `worker`. */
function processName(document: Tree, web: Tree, taken: string[]): string {
  const [words, webWords] = [
    nameOf(document)
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [],
    nameOf(web).split('-'),
  ];
  const own = words.slice(words.findIndex((word, index) => word !== webWords[index])).join('-');
  const name = own.replace(/^[^a-z]+/, '') || 'process';
  for (let count = 1; ; count++) {
    const suffix = count > 1 ? `-${count}` : '';
    const candidate = name.slice(0, LONGEST_NAME - suffix.length).replace(/-$/, '') + suffix;
    if (![WEB, RELEASE, ...taken].includes(candidate)) return candidate;
  }
}

function toProcess(document: Tree, web: Tree): Tree {
  const [own, shared] = [containerOf(document), containerOf(web)];
  const { replicas, schedule, timeZone, suspend } = asTree(document.spec);
  const env = treesOf(own.env).filter((variable) => treesOf(shared.env).every((other) => differ(variable, other)));
  return (
    compact({
      command: own.command,
      // An empty list brings back the image's own arguments.
      args: own.args ?? (!own.command && shared.args ? [] : undefined),
      ...(document.kind === 'CronJob' ? { schedule, timeZone, replicas: suspend ? 0 : undefined } : { replicas }),
      resources: differ(asTree(own.resources), asTree(shared.resources)) ? asTree(own.resources) : undefined,
      env: env.length > 0 ? env : undefined,
    }) ?? {}
  );
}

const keysExcept = (trees: Tree[], handled: string): string[] =>
  [...new Set(trees.flatMap((tree) => Object.keys(tree)))].filter((key) => !handled.split(' ').includes(key));

/** The labels and annotations of the document and its pods that the process won't have, by their keys. */
function metadataDifferences(document: Tree, web: Tree, labels: Tree | undefined): string[] {
  const ofPods = (of: Tree): Tree =>
    asTree(untrackedMetadata(setIn(templateOf(of).metadata, ['annotations', RESTARTED_AT], undefined)));
  const own = asTree(untrackedMetadata(cleanManifest(document).metadata));
  const keys = (what: string, mine: unknown, given?: unknown): string[] => {
    const differing = Object.keys({ ...asTree(mine), ...asTree(given) }).filter((key) =>
      differ(getIn(mine, [key]), getIn(given, [key])),
    );
    return differing.length > 0 ? [`${what} (${differing.join(', ')})`] : [];
  };
  return [
    ...keys('its labels', own.labels),
    ...keys('its annotations', own.annotations),
    ...keys("its pods' labels", ofPods(document).labels, untrackedMetadata({ labels })?.labels),
    ...keys("its pods' annotations", ofPods(document).annotations, ofPods(web).annotations),
  ];
}

/** The settings in which the process will differ from the document. */
function differences(document: Tree, web: Tree): string[] {
  const settings: Tree = {
    ...(document.kind === 'CronJob' && CRON_JOB_DEFAULTS),
    ...asTree(document.spec),
    ...jobOf(document),
  };
  const [pod, webPod, own, shared] = [podOf(document), podOf(web), containerOf(document), containerOf(web)];
  const { ports: _, readinessProbe: _r, livenessProbe: _l, startupProbe: _s, ...inherited } = shared;
  const gainsVariables = treesOf(shared.env).some(({ name }) => treesOf(own.env).every((each) => each.name !== name));
  return [
    ...keysExcept([settings], 'replicas selector template jobTemplate schedule timeZone suspend').filter((key) =>
      differ(settings[key], UNREMARKABLE[key]),
    ),
    ...keysExcept([pod, webPod], 'containers restartPolicy').filter((key) => differ(pod[key], webPod[key])),
    ...(document.kind === 'CronJob' && pod.restartPolicy === 'OnFailure' ? ['restartPolicy'] : []),
    ...(treesOf(pod.containers).length > 1 ? ['further containers'] : []),
    ...keysExcept([own, inherited], 'name command args env resources').filter((key) =>
      differ(own[key], (inherited as Tree)[key]),
    ),
    ...(gainsVariables ? ['env'] : []),
  ];
}

function groupOf(web: Tree, others: Tree[]): ProcessGroup {
  // No override brings back the image's entrypoint.
  const canRun = (document: Tree): boolean => !containerOf(web).command || !!containerOf(document).command;
  const candidates = others.slice(0, MAX_PROCESSES);
  // Every process gets the template's labels. With only those that it had before, it joins no Service that it wasn't in.
  const isShared = (key: string): boolean =>
    candidates.filter(canRun).every((document) => podLabelsOf(document)[key] === podLabelsOf(web)[key]);
  const group: ProcessGroup = {
    web,
    labels: filterKeys(podLabelsOf(web), isShared),
    uses: [],
    processes: {},
    notes: [],
  };
  for (const document of candidates) {
    if (!canRun(document)) {
      group.notes.push(`${describe(document)} needs a command to become a process, since ${describe(web)} has one.`);
      continue;
    }
    const name = processName(document, web, Object.keys(group.processes));
    const changed = [...differences(document, web), ...metadataDifferences(document, web, group.labels)].join(', ');
    group.uses.push(document);
    group.processes[name] = toProcess(document, web);
    group.notes.push(
      `${describe(document)} became the process ${name}.${changed && ` It runs in the app's pod template, so these differ from before: ${changed}.`}`,
    );
  }
  const dropped = Object.keys(asTree(untrackedMetadata({ labels: podLabelsOf(web) })?.labels)).filter(
    (key) => !isShared(key),
  );
  if (dropped.length > 0) {
    group.notes.push(
      `The pods' labels ${dropped.join(', ')} were left out. The processes would get them too, and with them the old Service's requests. Check the NetworkPolicies and other selectors that use them.`,
    );
  }
  group.notes.push(
    'The processes run beside the old ones until you stop those. Give one replicas: 0 if it must not run twice.',
  );
  return group;
}

/** Deployments and CronJobs of one image and namespace. The first Deployment with a port, or else the first, is the app. */
export function findProcesses(documents: Tree[]): ProcessGroup[] {
  const workloads = documents.filter(
    (document) => (document.kind === 'Deployment' || document.kind === 'CronJob') && containerOf(document).image,
  );
  const byImage = Map.groupBy(workloads, (document) =>
    JSON.stringify([namespaceOf(document), containerOf(document).image]),
  );
  return [...byImage.values()].flatMap((same) => {
    const deployments = same.filter(({ kind }) => kind === 'Deployment');
    const web = deployments.find((each) => treesOf(containerOf(each).ports).length > 0) ?? deployments[0];
    const group =
      web &&
      groupOf(
        web,
        same.filter((other) => other !== web),
      );
    return group?.uses.length ? [group] : [];
  });
}
