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

/** The secret by which a server knows this person again. */
export function personalKey() {
  if (!recall("key")) {
    const bytes = [...crypto.getRandomValues(new Uint8Array(18))];
    remember("key", bytes.map((it) => it.toString(16).padStart(2, "0")).join(""));
  }
  return recall("key");
}
