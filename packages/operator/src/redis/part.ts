import { type Application, differ, MASK, parseQuantity, volumeClaimName } from '@berth/application';
import { kinds, type StatefulSet } from '@berth/kube';
import {
  ARRIVAL_MS,
  type ConditionFinding,
  desired,
  isPodReady,
  type Part,
  type Plan,
  podProblem,
  progressing,
  type Readiness,
  ready,
  refusalProblem,
  refusesUid,
} from '@berth/plan';
import { expansionSteps, requestedSize } from '@berth/postgres';
import { fromCache, type Observed, RedisObserver } from './observer.ts';
import {
  hostOf,
  loginMark,
  type Redis,
  redisOf,
  renderClaim,
  renderNetwork,
  renderSecret,
  renderServer,
  UID,
} from './render.ts';

const STARTING: Readiness = {
  ...progressing('RedisStarting', 'Redis is starting.'),
  deadline: { ms: 10 * 60_000, advice: "Read its pod's events and its log." },
};
/** A refused pod causes an event, and no change of its StatefulSet. */
const POLL_MS = 2000;

function readinessOf(
  { cache, memory }: Redis,
  server: StatefulSet | undefined,
  { pods, refusal }: Observed,
): Readiness {
  const problem = refusal ? refusalProblem(refusal) : podProblem(pods, ARRIVAL_MS);
  if (problem)
    return { ...problem, message: `Redis: ${problem.message.replace('Raise its memory limit', 'Raise its memory')}` };
  const { observedGeneration, updateRevision } = server?.status ?? {};
  const serves = pods.some(
    (pod) => isPodReady(pod) && pod.metadata.labels?.['controller-revision-hash'] === updateRevision,
  );
  return serves && observedGeneration === server?.metadata.generation
    ? ready('Available', `Redis runs, as a ${cache ? 'cache' : 'store that evicts nothing'}, with ${memory}.`)
    : STARTING;
}

function warnings(
  { cache, memory, disksize, storageClassName }: Redis,
  { claim, isAlmostFull, isWriteFailing }: Observed,
): ConditionFinding[] {
  const className = claim?.spec?.storageClassName;
  const isRefused =
    claim &&
    (parseQuantity(disksize) < parseQuantity(requestedSize(claim)) || (storageClassName ?? className) !== className);
  const all: (ConditionFinding | false | undefined)[] = [
    isWriteFailing && { reason: 'RedisDiskFull', message: "Redis can't write to its volume. Raise its disksize." },
    isAlmostFull && {
      reason: 'RedisAlmostFull',
      message: `Redis has almost used its ${memory}, and will then refuse writes. Raise its memory, or work the queue off.`,
    },
    isRefused && {
      reason: 'VolumeChangeRefused',
      message: `The volume of Redis has ${requestedSize(claim)} of the class ${className}, and can only grow. Put those values in the spec.`,
    },
  ];
  return cache ? [] : all.flatMap((each) => each || []);
}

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
  return {
    // The Service comes first: on a name conflict, no URL may lead to someone else's.
    sequences: [
      [
        ...desired([...renderNetwork(app), secret]),
        ...desired([redis.cache ? undefined : renderClaim(app, redis)], 'amend'),
        ...desired([server]),
      ],
    ],
    steps: redis.cache ? [] : expansionSteps(claim, { size: redis.disksize }),
    report(results) {
      const [readiness, degraded] = [readinessOf(redis, results(server).live, observed), warnings(redis, observed)];
      const isReady = readiness.state === 'ready';
      return {
        readiness: isReady && degraded[0] ? ready('Degraded', degraded[0].message) : readiness,
        degraded,
        binding: results(secret).live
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
  effects(before, after) {
    const [was, now] = [before && redisOf(before.app), redisOf(after.app)];
    return [
      !was && now && `Redis will start${now.cache ? ', as a cache' : ''}, and every container gets REDIS_URL.`,
      was &&
        now &&
        differ(before?.find(kinds.statefulSet)?.spec, after.find(kinds.statefulSet)?.spec) &&
        `Redis restarts${now.cache ? ', and is empty then' : ''}.`,
      was &&
        !was.cache &&
        (!now || now.cache) &&
        `The data of Redis is retained, in the claim ${volumeClaimName(after.app.name, 'redis')}.`,
      was && !now && 'Redis stops.',
    ];
  },
};
