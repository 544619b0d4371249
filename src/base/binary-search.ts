/** The index of the first entry that passes a test which, once true, stays true. */
export function firstIndex<Entry>(list: readonly Entry[], test: (entry: Entry) => boolean): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(list[middle] as Entry)) high = middle;
    else low = middle + 1;
  }
  return low;
}
