// The page's storage. A sandboxed frame, or a browser that blocks site data, throws at the mere mention of it, and a
// full one at a write. Values then last until the page is closed.

type StorageName = 'localStorage' | 'sessionStorage';

const unsaved = new Map<string, string>();

export function recall(name: string, storage: StorageName = 'localStorage') {
  try {
    return unsaved.get(name) ?? window[storage].getItem(name);
  } catch {
    return null;
  }
}

export function keep(name: string, value: string, storage: StorageName = 'localStorage') {
  try {
    window[storage].setItem(name, value);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

export function forget(name: string) {
  unsaved.delete(name);
  try {
    localStorage.removeItem(name);
  } catch {
    // It was only among the unsaved ones.
  }
}
