// The report on a study's log, which belongs to no project.

import { call } from '../service/client';
import { native } from '../service/native';
import type { Study } from '../service/types';
import { goTo } from './actions';
import { messages } from './messages.svelte';
import { view } from './view.svelte';

class Studying {
  report = $state.raw<Study>();

  async open(log: string) {
    this.report = await call('study', log);
    goTo('study');
  }

  choose = () => {
    if (native) void messages.attempt(call('chooseLog', null).then((log) => (log ? this.open(log) : undefined)));
    else view.dialog = 'study';
  };
}

export const study = new Studying();
