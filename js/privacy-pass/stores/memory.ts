/** Records in the memory of one process. */

import { checkFields, checkInteger } from '../../shared/arguments.js';
import { MAX_SKEW } from '../common/skew.js';
import { type MemberStore, STORE_FULL, type Store } from './store.js';

/** Records that expire in the same second of the wall clock. */
interface Batch {
  ids: Set<string>;
  /** When the last of them expires by `performance.now()`, which does not jump. */
  deadline: number;
}

/**
 * A store for one process, which forgets everything when that ends. It holds up to `capacity` spent
 * tokens, by default 1,000,000, and refuses new ones while it is full. It has one clock and its own
 * secret, so an origin's `clockSkew` and `secret` have no effect on it.
 */
export function memoryStore(options: { capacity?: number | undefined } = {}): Store & MemberStore {
  const fields = checkFields(options, 'options', ['capacity']);
  // A `Set` in V8 holds at most 2²⁴ entries.
  const capacity = checkInteger(fields.capacity ?? 1e6, 'options.capacity', 1, 16e6);
  const batches = new Map<number, Batch>();
  const values = new Map<string, string>();
  const readValue = (table: string, name: string): string | null =>
    values.get(`${table} ${name}`) ?? null;
  return {
    local: true,
    steady: true,
    spend(id, ttl) {
      const [wall, running] = [Date.now(), performance.now()];
      let size = 0;
      for (const [expiry, { ids, deadline }] of batches) {
        // The wall clock alone drops nothing, since it may be ahead by mistake. If it has been set
        // meanwhile, origins may have run slow, and so need their records for a little longer.
        const overdue = running - deadline;
        const clocksAgree = wall >= expiry && Math.abs(wall - expiry - overdue) < 2000;
        if (overdue >= (clocksAgree ? 0 : MAX_SKEW)) batches.delete(expiry);
        else if (ids.has(id)) return false;
        else size += ids.size;
      }
      if (size >= capacity) {
        const message = `the memory store is full: it holds its capacity of ${capacity} records`;
        throw Object.assign(new Error(message), { code: STORE_FULL });
      }
      const expiry = 1000 * Math.ceil((wall + ttl) / 1000);
      const { ids = new Set<string>(), deadline = 0 } = batches.get(expiry) ?? {};
      batches.set(expiry, { ids: ids.add(id), deadline: Math.max(deadline, running + ttl) });
      return true;
    },
    keep(name, value) {
      if (!values.has(name)) values.set(name, value);
      return values.get(name) as string;
    },
    put(name, value) {
      values.set(name, value);
    },
    read: (table, names) => names.map((name) => readValue(table, name)),
    swap(table, changes) {
      if (changes.some(({ name, before }) => readValue(table, name) !== before)) return false;
      for (const { name, after } of changes) values.set(`${table} ${name}`, after);
      return true;
    },
  };
}
