// What survives a reload. A browser may refuse storage, and then nothing does.

const fallback = new Map();

export function recall(key) {
  try {
    return localStorage.getItem(`regretless:${key}`) ?? fallback.get(key) ?? null;
  } catch {
    return fallback.get(key) ?? null;
  }
}

/** Null forgets. */
export function remember(key, value) {
  fallback.set(key, value);
  try {
    if (value === null) localStorage.removeItem(`regretless:${key}`);
    else localStorage.setItem(`regretless:${key}`, value);
  } catch {
    // The fallback has it.
  }
}
