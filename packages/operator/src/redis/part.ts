import { type Application, MASK } from '@berth/application';
import { decode, desired, isPodReady, type Part, type Plan, ready, refusesUid } from '@berth/plan';
import { expansionSteps } from '@berth/postgres';
import { effects } from './effects.ts';
import { isCurrent, readinessOf, warnings } from './findings.ts';
import { fromCache, type Observed, RedisObserver } from './observer.ts';
import { hostOf, loginMark, redisOf, renderClaim, renderNetwork, renderSecret, renderServer, UID } from './render.ts';

/** A refused pod causes an event, and no change of its StatefulSet. */
const POLL_MS = 2000;

function plan(app: Application, observed: Observed | undefined): Plan {
  const redis = redisOf(app);
  if (!redis || !observed) return { sequences: [], report: () => ({}) };
  const { password, server: live, claim, pods, refusal } = observed;
  const isUidAssigned =
    refusesUid(refusal) || (live && live.spec?.template.spec?.securityContext?.runAsUser === undefined);
  const [secret, server] = [
    renderSecret(app, password),
    renderServer(app, redis, password, isUidAssigned ? undefined : UID),
  ];
  const { name } = secret.metadata;
  // Some releases of Kubernetes 1.35 never replace a pod that isn't ready, whatever the policy.
  const stuck = pods.filter(
    (pod) => !pod.metadata.deletionTimestamp && !isPodReady(pod) && isCurrent(pod, live) === false,
  );
  return {
    // The Service comes first: on a name conflict, no URL may lead to someone else's.
    sequences: [
      [
        ...desired([...renderNetwork(app), secret]),
        ...desired([redis.cache ? undefined : renderClaim(app, redis)], 'amend'),
        ...desired([server]),
      ],
    ],
    steps: [
      ...stuck.map((pod) => ({ delete: pod })),
      ...(redis.cache ? [] : expansionSteps(claim, { size: redis.disksize })),
    ],
    report(results) {
      const readiness = readinessOf(redis, results(server).live, observed);
      const degraded = warnings(redis, observed).filter(({ reason }) => reason !== readiness.reason);
      const isReady = readiness.state === 'ready';
      return {
        readiness: isReady && degraded[0] ? ready('Degraded', degraded[0].message) : readiness,
        degraded,
        // Until a new password is stored, each reconcile makes another, which must roll no pod.
        binding:
          decode(results(secret).live).REDIS_PASSWORD === password
            ? {
                envFrom: [{ secretRef: { name } }],
                annotations: loginMark(password),
                unready: isReady ? undefined : 'Redis',
              }
            : { waitingFor: 'Redis' },
        recheckMs: pods.length === 0 && !app.suspend ? POLL_MS : undefined,
        status: { redis: { host: hostOf(app), secretName: name } },
      };
    },
  };
}

export const redisPart: Part<Observed | undefined> = {
  condition: 'RedisReady',
  components: ['redis'],
  observer: (context) => new RedisObserver(context),
  assume: (app, read) => (app.redis ? fromCache(app, read, MASK) : undefined),
  plan,
  effects,
};
