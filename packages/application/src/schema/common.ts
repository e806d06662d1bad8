import { z } from 'zod';
import { GROUP, LABELS } from '../metadata.ts';

/** What the CRD generator reads from a schema's metadata, besides descriptions. */
export interface CrdHints {
  /** Take this definition from Kubernetes' own OpenAPI document. */
  builtIn?: 'PodTemplateSpec' | 'DeploymentStrategy' | 'ResourceRequirements';
  /** Take it from this field of a pod's spec there, such as `affinity` or `containers.env`. */
  ofPod?: string;
  intOrString?: boolean;
  booleanOrString?: boolean;
  /** The CEL equivalents of the schema's refinements, with `self` for the field. Inside a field with two forms, they go into the admission policy. */
  rules?: { rule: string; message: string }[];
}

export const crd = (hints: CrdHints): { crd: CrdHints } => ({ crd: hints });

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';

export const dnsLabel = z
  .string()
  .max(63)
  .regex(new RegExp(`^${LABEL}$`), 'Use lower-case letters, digits and "-", with a letter or digit at each end');

export const objectName = z
  .string()
  .max(253)
  .regex(new RegExp(`^${LABEL}(\\.${LABEL})*$`), 'Use lower-case letters, digits, "-" and "."');

export const hostName = z
  .string()
  .max(253)
  .regex(new RegExp(`^(\\*\\.)?${LABEL}(\\.${LABEL})*$`), 'Use a lower-case host name, with no scheme, port or path');

export const dataKey = z
  .string()
  .max(253)
  .regex(/^[-._a-zA-Z0-9]+$/, 'Use letters, digits, "-", "_" and "."');

const CRON_FIELD = '[-*/,?0-9A-Za-z]+';

const CRON = `@(hourly|daily|midnight|weekly|monthly|yearly|annually)|${CRON_FIELD}( +${CRON_FIELD}){4}`;

export const NEVER = 'never';

export const cronSchedule = z.string().regex(new RegExp(`^(${CRON})$`), 'Use five cron fields, such as "0 3 * * *"');

export const cronScheduleOrNever = z
  .string()
  .regex(new RegExp(`^(${NEVER}|${CRON})$`), `Use five cron fields, such as "0 3 * * *", or ${NEVER}`);

export const stringMap = z.record(z.string(), z.string());

export const labelMap = z.record(
  z.string(),
  z
    .string()
    .max(63)
    .regex(
      /^([A-Za-z0-9]([-_.A-Za-z0-9]*[A-Za-z0-9])?)?$/,
      'Use letters, digits, "-", "_" and ".", with a letter or digit at each end',
    ),
);

const RESERVED = `Keys under ${GROUP}/, and ${LABELS.managedBy}, are Berth's own`;

export const withoutReservedKeys = (map: typeof stringMap): typeof stringMap =>
  map
    .refine(
      (all) => Object.keys(all).every((key) => !key.startsWith(`${GROUP}/`) && key !== LABELS.managedBy),
      RESERVED,
    )
    .meta(
      crd({
        rules: [
          { rule: `self.all(key, !key.startsWith('${GROUP}/') && key != '${LABELS.managedBy}')`, message: RESERVED },
        ],
      }),
    );

export const secretKeyRef = z.strictObject({
  name: objectName.describe("A Secret in the Application's namespace."),
  key: dataKey.describe('The key in that Secret.'),
});

export type SecretKeyRef = z.infer<typeof secretKeyRef>;

export const volumeSize = z
  .string()
  .regex(/^[1-9][0-9]*(\.[0-9]+)?[MGTP]i?$|^0\.[0-9]*[1-9][0-9]*[GTP]i?$/, 'Use a size such as 10Gi');

export const deletionPolicy = z.enum(['Retain', 'Delete']);
