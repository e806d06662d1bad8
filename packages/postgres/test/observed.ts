import { normalize } from '@berth/application';
import { cacheReader } from '../../operator/src/engine/reader.ts';
import { application } from '../../operator/test/operator.ts';
import { observeCache } from '../src/observe.ts';

export const NOTHING_OBSERVED = observeCache(normalize(application('shop')), cacheReader(application('shop'), []));
