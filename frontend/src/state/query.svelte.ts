import { onDestroy } from 'svelte';
import { sentence } from '../words';

/**
 * The reply to a call that depends on state. When that state changes the call is abandoned and made
 * again. The old value stays meanwhile, as long as it is about the same subject.
 */
export class Query<T> {
  error = $state('');
  isPending = $state(false);
  #last = $state.raw<{ subject: string; value: T }>();
  #subject: () => string | undefined;
  #attempts = $state(0);
  #end: () => void;

  /** With no subject, nothing is asked. */
  constructor(subject: () => string | undefined, ask: (subject: string, signal: AbortSignal) => Promise<T>) {
    this.#subject = subject;
    this.#end = $effect.root(() => {
      const current = $derived(subject());
      $effect(() => {
        void this.#attempts;
        this.error = '';
        this.isPending = current !== undefined;
        if (current === undefined) return;
        const controller = new AbortController();
        void this.#receive(current, ask(current, controller.signal), controller.signal);
        return () => controller.abort();
      });
    });
  }

  /** A query that ends with the component that makes it. */
  static owned<T>(...how: ConstructorParameters<typeof Query<T>>) {
    const answer = new Query(...how);
    onDestroy(answer.#end);
    return answer;
  }

  async #receive(subject: string, reply: Promise<T>, signal: AbortSignal) {
    const [outcome] = await Promise.allSettled([reply]);
    if (signal.aborted) return;
    this.isPending = false;
    if (outcome.status === 'fulfilled') this.#last = { subject, value: outcome.value };
    else [this.#last, this.error] = [undefined, sentence(outcome.reason)];
  }

  get value() {
    return this.#last?.subject === this.#subject() ? this.#last?.value : undefined;
  }

  retry() {
    this.#attempts++;
  }
}
