/** What we use of the runtime that Wails puts in the page. */
interface Native {
  WindowSetTitle(title: string): void;
  OnFileDrop(dropped: (x: number, y: number, paths: string[]) => void, onlyOnTargets: boolean): void;
}

/** The window, or undefined in a browser. */
export const native = (window as { runtime?: Native }).runtime;
