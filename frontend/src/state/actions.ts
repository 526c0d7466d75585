// What takes more than setting one piece of state, and can be asked for in several places.

import { call } from '../service/client';
import { native } from '../service/native';
import type { Settings } from '../service/types';
import { store } from './store.svelte';
import { messages } from './messages.svelte';
import { focusOn, view } from './view.svelte';

export function goTo(screen: typeof view.screen) {
  view.screen = screen;
  void focusOn('main');
}

/** Another project takes the view to its map when it arrives. The one that is open would not. */
function showOpened() {
  if (store.project) goTo('map');
}

export const openFolder = (folder: string) => call('open', folder).then(showOpened);
export const tryExample = (path: string) => messages.attempt(call('try', path).then(showOpened));
export const cancel = () => messages.attempt(call('cancel', null));
export const resume = () => messages.attempt(call('resume', null));
export const fetchReader = () => messages.attempt(call('fetch', null));

export function chooseFolder() {
  if (native)
    void messages.attempt(call('chooseFolder', null).then((folder) => (folder ? openFolder(folder) : undefined)));
  else view.dialog = 'open';
}

/** It lasts until the page shows the change, or the next one would take it back. */
export async function configure(change: Partial<Settings>) {
  if (store.settings) await store.waitFor(await call('configure', { ...store.settings, ...change }));
}

export function openInEditor() {
  if (!store.settings?.editor) view.dialog = 'settings';
  else if (view.path) void messages.attempt(call('edit', { path: view.path, line: view.line }));
}
