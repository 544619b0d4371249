const LIMIT = 5000;

/** Remembers a function's results. Keys come from pages and the daemon runs for months, so the memory is bounded. */
export function memo<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const found = known.get(key);
    if (found !== undefined || known.has(key)) return found as Value;
    if (known.size >= LIMIT) known.clear();
    // A string that was cut from a page keeps the whole page alive; its copy does not.
    const own = typeof key === "string" ? (` ${key}`.slice(1) as Key) : key;
    const value = compute(own);
    known.set(own, value);
    return value;
  };
}
