import { isDeepStrictEqual } from 'node:util';
import { type ApplicationSpec, type FieldIssue, LABELS, processPod } from '@berth/application';
import { isKubeError, type KubeClient, type KubeObject, kinds, pathOf } from '@berth/kube';
import { fieldsOf, invalidFields, withoutValues } from '../errors.ts';
import { type Written, warningsOf } from './write.ts';

type Workload = KubeObject & { spec?: unknown };

const isWorkload = ({ kind }: KubeObject): boolean => kind === 'Deployment' || kind === 'CronJob';
const processOf = ({ metadata }: KubeObject): string | undefined => metadata.labels?.[LABELS.process];

/** Moves an issue of a process's Deployment or CronJob to the field of the Application that it comes from. */
function atProcess({ path, message }: FieldIssue, name: string, { template, processes }: ApplicationSpec): FieldIssue {
  const process = processes?.[name] ?? {};
  const at = (field: string): FieldIssue => ({ path: `spec.processes.${name}.${field}`, message });
  const [own] = /(?<=^spec\.)(schedule|timeZone)$|(?<=\.containers\.0\.)resources\b.*/.exec(path) ?? [];
  if (own) return at(own);
  const [, index, rest] = /\.containers\.0\.env\.(\d+)(.*)/.exec(path) ?? [];
  const variable = processPod(template.spec, process).containers[0]?.env?.[Number(index)];
  const ownIndex = variable ? (process.env?.indexOf(variable) ?? -1) : -1;
  return ownIndex >= 0
    ? at(`env.${ownIndex}${rest}`)
    : { path: `spec.processes.${name}`, message: `${path}: ${message}` };
}

async function dryRun(client: KubeClient, workload: KubeObject, spec: ApplicationSpec): Promise<string[]> {
  const { kind, metadata } = workload;
  try {
    const response = await client.stream({
      method: 'POST',
      path: pathOf(kind === 'CronJob' ? kinds.cronJob : kinds.deployment, { namespace: metadata.namespace }),
      query: { dryRun: 'All' },
      body: workload,
    });
    return warningsOf(response.resume().headersDistinct);
  } catch (error) {
    if (!isKubeError(error)) throw error;
    // The API server validates before it finds that the object exists, so a 409 means valid.
    if (error.code === 409) return [];
    const process = processOf(workload);
    const issues = fieldsOf(error).map((issue) => (process ? atProcess(issue, process, spec) : issue));
    if (issues.length > 0) throw invalidFields(issues);
    return [`The cluster may refuse the ${kind}${process ? ` ${metadata.name}` : ''}: ${withoutValues(error.message)}`];
  }
}

/**
 * The CRD can't validate all that a Deployment or a CronJob does. So this dry-runs the writes that the operator would
 * make, for a user who has just proved the right to ask for them. It gives their warnings.
 */
export async function dryRunWorkloads(
  client: KubeClient,
  { before, after }: Written,
  objects: { before: Workload[]; after: Workload[] },
): Promise<string[]> {
  const samePods = isDeepStrictEqual(
    [before?.spec.template, before?.spec.strategy],
    [after.spec.template, after.spec.strategy],
  );
  const web = objects.after.find((object) => object.kind === 'Deployment' && !processOf(object));
  const processes = objects.after
    .filter((object) => isWorkload(object) && processOf(object))
    .filter(({ spec }) => !objects.before.some((old) => isDeepStrictEqual(old.spec, spec)));
  // First, since a mistake in the template is in every process too.
  const ofWeb = web && !samePods ? await dryRun(client, web, after.spec) : [];
  const ofProcesses = await Promise.all(processes.map((workload) => dryRun(client, workload, after.spec)));
  return [...new Set([...ofWeb, ...ofProcesses.flat()])];
}
