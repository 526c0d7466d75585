// The page's local storage. A sandboxed frame, or a browser that blocks site data, throws at the mere mention of it,
// and a full one at a write. Values then last until the page is closed.

const unsaved = new Map<string, string>();

export function recall(name: string) {
  try {
    return unsaved.get(name) ?? localStorage.getItem(name);
  } catch {
    return null;
  }
}

export function keep(name: string, value: string) {
  try {
    localStorage.setItem(name, value);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}
