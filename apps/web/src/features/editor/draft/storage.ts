import { isTree } from '@berth/application';
import { choice, commaList, offByDefault, text } from './inputs.ts';
import { at, type Lens, shape, type ValueOf } from './lens.ts';

export const volume = shape({
  path: at('path', text),
  size: at('size', text),
  writers: at('writers', choice('one')),
  processes: at('processes', commaList),
  storageClassName: at('storageClassName', text),
  deletionPolicy: at('deletionPolicy', choice('Retain')),
});

const redisLong = shape({
  memory: at('memory', text),
  disksize: at('disksize', text),
  cache: at('cache', offByDefault),
  deletionPolicy: at('deletionPolicy', choice('Retain')),
});

/** `true` for as long as it has no setting. */
export const redis: Lens<ValueOf<typeof redisLong> & { on: boolean }> = {
  read: (node) => ({ ...redisLong.read(node), on: Boolean(node) }),
  write(node, value, trace) {
    if (!value.on) return node ? undefined : node;
    return redisLong.write(isTree(node) ? node : undefined, value, trace) ?? true;
  },
};
