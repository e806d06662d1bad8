import type { Wire } from '@berth/kube';
import type { V1PodSpec } from '@kubernetes/client-node';
import { z } from 'zod';
import { QUANTITY } from '../units.ts';
import { crd, dnsLabel, labelMap, objectName, stringMap, withoutReservedKeys } from './common.ts';

// These check only what a form needs. The CRD takes the whole definitions from Kubernetes.

const quantities = z.record(
  z.string(),
  z.union([z.number().nonnegative(), z.string().regex(QUANTITY, 'Use a quantity such as 250m or 512Mi')]),
);

export const resourcesSchema = z
  .looseObject({ requests: quantities.nullish(), limits: quantities.nullish() })
  .meta(crd({ builtIn: 'ResourceRequirements' }));

export const containerSchema = z.looseObject({
  name: dnsLabel,
  image: z.string().min(1, 'Name an image'),
  ports: z.array(z.looseObject({ containerPort: z.int().min(1).max(65535) })).nullish(),
  env: z.array(z.looseObject({ name: z.string().min(1, 'Name the variable') })).nullish(),
  resources: resourcesSchema.nullish(),
});

export const templateSchema = z
  .looseObject({
    metadata: z.looseObject({ labels: stringMap.nullish(), annotations: stringMap.nullish() }).nullish(),
    spec: z.looseObject({ containers: z.array(containerSchema).min(1, 'Add a container') }),
  })
  .meta(crd({ builtIn: 'PodTemplateSpec' }));

export const strategySchema = z.looseObject({}).meta(crd({ builtIn: 'DeploymentStrategy' }));

type PodSpec = Wire<V1PodSpec>;

const objectOfPod = <Field extends keyof PodSpec>(field: Field): z.ZodType<NonNullable<PodSpec[Field]>> =>
  z.looseObject({}).meta(crd({ ofPod: field })) as unknown as z.ZodType<NonNullable<PodSpec[Field]>>;

const tolerations = z.array(z.looseObject({})).meta(crd({ ofPod: 'tolerations' })) as z.ZodType<
  NonNullable<PodSpec['tolerations']>
>;

export const envSchema = z
  .array(z.looseObject({ name: z.string().min(1, 'Name the variable') }))
  .meta(crd({ ofPod: 'containers.env' })) as z.ZodType<NonNullable<PodSpec['containers'][number]['env']>>;

export const databasePodSchema = z.strictObject({
  securityContext: objectOfPod('securityContext')
    .optional()
    .describe("Set over Berth's own, whose uid is 101 unless the cluster refuses that and assigns one."),
  nodeSelector: labelMap.optional().describe('Labels that a node must have.'),
  tolerations: tolerations.optional().describe('As in a pod.'),
  affinity: objectOfPod('affinity')
    .optional()
    .describe("As in a pod. A podAntiAffinity replaces Berth's, which spreads the members."),
  imagePullSecrets: z
    .array(z.strictObject({ name: objectName.describe("A Secret in the Application's namespace.") }))
    .optional()
    .describe('As in a pod.'),
  priorityClassName: objectName.optional().describe('As in a pod.'),
  labels: withoutReservedKeys(labelMap).optional().describe('Labels for the pods.'),
  annotations: withoutReservedKeys(stringMap).optional().describe('Annotations for the pods.'),
  serviceAccountAnnotations: withoutReservedKeys(stringMap)
    .optional()
    .describe("Annotations for the members' ServiceAccount, such as a cloud identity. A change replaces the members."),
});
