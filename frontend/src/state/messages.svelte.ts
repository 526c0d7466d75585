import { sentence } from '../words';
import { store } from './store.svelte';

/** The server's notices, which stay until they are dismissed, and why the last thing that was asked for failed. */
class Messages {
  failure = $state('');
  #dismissed = $state.raw<string[]>([]);
  readonly notices = $derived(store.notices.filter((notice) => !this.#dismissed.includes(notice)));

  /** Waits for something that the user asked for, says so if it fails, and gives whether it worked. */
  async attempt(action: Promise<unknown>) {
    try {
      await action;
      this.failure = '';
    } catch (error) {
      this.failure = sentence(error);
    }
    return !this.failure;
  }

  dismiss() {
    this.failure = '';
    this.#dismissed = store.notices;
  }
}

export const messages = new Messages();
