import { type ApplicationResource, findCondition, type Health, health, normalizeDatabase } from '@berth/application';

export interface Row {
  namespace: string;
  name: string;
  uid: string;
  displayName?: string;
  health: Health;
  replicas: number;
  readyReplicas: number;
  images: string[];
  url?: string;
  createdAt: string;
  database?: { ready: boolean; members: number; readyMembers: number; external: boolean };
  secret?: { ready: boolean; keys: number };
}

export function toRow(resource: ApplicationResource): Row {
  const { metadata, spec, status } = resource;
  const { enable, clustersize, existingSecret } = normalizeDatabase(spec.database);
  const database = {
    ready: findCondition(status, 'DatabaseReady')?.status === 'True',
    members: existingSecret ? 0 : clustersize,
    readyMembers: status?.database?.members?.filter((member) => member.ready).length ?? 0,
    external: existingSecret !== undefined,
  };
  const secret = {
    ready: findCondition(status, 'ExternalSecretReady')?.status === 'True',
    keys: status?.externalsecret?.keys?.length ?? 0,
  };
  return {
    namespace: metadata.namespace ?? '',
    name: metadata.name,
    uid: metadata.uid ?? '',
    displayName: spec.displayName,
    health: health(resource),
    replicas: (status?.autoscaler ? status.replicas : spec.replicas) ?? 1,
    readyReplicas: status?.readyReplicas ?? 0,
    images: (status?.release?.containers ?? spec.template.spec.containers).flatMap(
      (container) => container.image ?? [],
    ),
    url: status?.url,
    createdAt: metadata.creationTimestamp ?? '',
    database: enable ? database : undefined,
    secret: spec.externalsecret ? secret : undefined,
  };
}
