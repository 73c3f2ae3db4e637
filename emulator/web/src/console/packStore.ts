// The user's pack in IndexedDB, as the very file that the command line reads. Its label carries its version.

import { createStore, get, set, setMany } from "idb-keyval";

const store = createStore("b6700", "packs");
const LOCK = "b6700.pack";

// A browser that refuses its storage throws at once. These are async, so that callers meet every failure in one way.
export const readPack = async () => await get<Uint8Array>("current", store);
export const readPreviousPack = async () => await get<Uint8Array>("previous", store);
export const writePack = async (pack: Uint8Array) => await set("current", pack, store);

/** The pack that is replaced is kept, so that an upload by mistake can be undone. */
export async function replacePack(previous: Uint8Array | undefined, current: Uint8Array) {
  await setMany(Object.entries({ current, previous }), store);
}

/**
 * Two machines that wrote to one pack would undo each other's work, so a tab takes it for as long as its console is on.
 * Gives the function that lets it go, or nothing if another tab has it.
 */
export function claimPack(): Promise<(() => void) | undefined> {
  // A page that is not served securely has no locks.
  if (!("locks" in navigator)) return Promise.resolve(() => {});
  return new Promise((resolve) => {
    const hold = (lock: Lock | null) => (lock ? new Promise<void>((release) => resolve(release)) : resolve(undefined));
    navigator.locks.request(LOCK, { ifAvailable: true }, hold).catch(() => resolve(() => {}));
  });
}
