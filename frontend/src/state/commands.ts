// Everything that the palette offers, and the keys that are shortcuts to it.

import { tick } from 'svelte';
import type { Verdict } from '../service/types';
import { decisionNames, methodNames } from '../words';
import { cancel, chooseFolder, configure, goTo, openFolder, openInEditor, resume, tryExample } from './actions';
import { store } from './store.svelte';
import { messages } from './messages.svelte';
import { savePicture } from './picture';
import { isEvidence } from './results';
import { study } from './study.svelte';
import { parts, testing } from './testing.svelte';
import { theme } from './theme.svelte';
import { granularities, tracing } from './tracing.svelte';
import { triage } from './triage.svelte';
import { focusOn, heatUnits, view } from './view.svelte';

export interface Command {
  title: string;
  /** A key, perhaps after 'Mod+', which is Command on a Mac and Ctrl elsewhere. */
  key?: string;
  run(): unknown;
}

export const decisionKeys: Record<Verdict, string> = { bug: 'B', 'false alarm': 'F', later: 'L' };

const after = <T>(items: readonly T[], item: T) => items[(items.indexOf(item) + 1) % items.length] as T;
const when = (condition: unknown, ...commands: Command[]) => (condition ? commands : []);

function showSidebar(list: typeof view.sidebar) {
  view.sidebar = list;
  view.wantsSidebar = true;
  view.sideBySide = false;
  if (!view.showsSidebar) view.screen = 'map';
  void focusOn('sidebar');
}

function triageCommands(): Command[] {
  const finding = triage.current;
  if (!finding) return [];
  return [
    ...(Object.keys(decisionKeys) as Verdict[]).map((verdict) => ({
      title: `Mark as ${decisionNames[verdict].toLowerCase()}`,
      key: decisionKeys[verdict],
      run: () => triage.decide(finding, { verdict }),
    })),
    { title: 'Unmark', key: 'U', run: () => triage.decide(finding, { verdict: '' }) },
    { title: 'Find more like this finding', run: () => testing.findLike(finding.path, finding.line) },
    { title: 'Comment on this finding', key: 'C', run: () => focusOn('comment') },
  ];
}

function sourceCommands(): Command[] {
  const [pane] = view.panes;
  return [
    ...when(view.screen === 'file', { title: 'Open in my editor', key: 'E', run: openInEditor }),
    { title: 'Heat by the next unit', key: 'H', run: () => (view.heatUnit = after(heatUnits, view.heatUnit)) },
    ...heatUnits.map((heatUnit) => ({ title: `Heat by ${heatUnit}`, run: () => (view.heatUnit = heatUnit) })),
    ...when(
      store.methods.length > 1,
      { title: 'Next method', key: 'W', run: () => pane.setMethod(after(store.methods, pane.method)) },
      { title: 'Two methods side by side', key: 'V', run: () => (view.sideBySide = !view.sideBySide) },
      ...store.methods.map((method) => ({
        title: `Method: ${methodNames[method]}`,
        run: () => pane.setMethod(method),
      })),
    ),
  ];
}

function testCommands(): Command[] {
  const isHere = view.screen === 'tests';
  const ready = (store.run?.patches ?? []).flatMap((patch, index) => (patch.state === 'ready' ? { patch, index } : []));
  // A letter changes a file only where its patch is on screen.
  const ifShown = (key: string) => (isHere && testing.part === 'patches' ? key : undefined);
  return [
    { title: 'Go to the tests', key: 'G', run: () => goTo('tests') },
    { title: 'Run the tests', key: 'X', run: testing.run },
    ...when(testing.canFix, { title: 'Find a fix', key: 'I', run: testing.fix }),
    ...when(tracing.failing.length, traceCommand()),
    { title: 'Go to the timeline', key: 'Y', run: () => goTo('timeline') },
    ...when(tracing.isWorking, { title: 'Stop tracing', run: tracing.stop }),
    ...when(testing.isRunning, { title: 'Stop the tests', run: testing.stop }),
    ...when(store.filesByTests, {
      title: store.isRankedByTests ? 'Heat by the model alone' : `Heat by ${store.evidence.name}`,
      key: 'N',
      run: () => (store.heatBy = store.isRankedByTests ? 'model' : 'tests'),
    }),
    ...ready.map(({ patch, index }) => ({
      title: `Apply patch ${index + 1}`,
      key: testing.isRecommended(patch) ? ifShown('A') : undefined,
      run: () => (testing.show('patches'), testing.apply(patch)),
    })),
    ...when(store.project?.undoable, {
      title: `Undo the patch in ${store.project?.undoable}`,
      key: isHere ? 'Z' : undefined,
      run: testing.undo,
    }),
    ...parts.map((part, index) => ({
      title: `Tests: show the ${part}`,
      key: isHere ? String(index + 1) : undefined,
      run: () => testing.show(part),
    })),
    { title: 'Find the code of a bug report…', key: 'Q', run: () => (view.dialog = 'issue') },
    { title: 'Copy for an assistant', run: testing.copyBrief },
    { title: 'Test options…', key: 'O', run: () => (goTo('tests'), (view.dialog = 'test options')) },
    { title: 'Look for slips', run: testing.guess },
    { title: 'Stop trusting this project', run: testing.distrust },
  ];
}

/** What D traces depends on what is on screen. */
function traceCommand(): Command {
  const test = view.screen === 'tests' && testing.part === 'results' ? testing.chosen : undefined;
  const [what, target] =
    view.screen === 'file'
      ? ['this function', { path: view.path, line: view.line }]
      : test && isEvidence(test)
        ? ['this test', { test: test.id }]
        : ['the most suspicious function', {}];
  return { title: `Trace ${what}`, key: 'D', run: () => tracing.trace(target) };
}

function timelineCommands(): Command[] {
  const trace = tracing.timeline?.trace;
  if (!trace || !tracing.isShown) return [];
  return [
    {
      title: 'Step by the next unit',
      key: 'H',
      run: () => tracing.vary({ by: after(granularities, trace.granularity) }),
    },
    ...when(
      trace.calls > 1,
      { title: 'Previous call', key: '[', run: () => tracing.followCall(trace.call - 1) },
      { title: 'Next call', key: ']', run: () => tracing.followCall(trace.call + 1) },
    ),
    ...when(tracing.moreSteps, { title: 'Follow the call further', run: tracing.followFurther }),
    ...when(!tracing.isWorking, { title: 'Ask the writer to judge', key: 'V', run: tracing.askToJudge }),
    ...when(tracing.judgedWrong.length, {
      title: 'Next entry that is judged wrong',
      key: 'W',
      run: () => tracing.chooseNext(tracing.judgedWrong),
    }),
    { title: 'Show this entry on the heatmap', key: 'S', run: tracing.showHeat },
  ];
}

function projectCommands(): Command[] {
  return [
    { title: 'Next finding', key: 'J', run: () => triage.step(1) },
    { title: 'Previous finding', key: 'K', run: () => triage.step(-1) },
    { title: 'Go to the map', key: 'M', run: () => goTo('map') },
    ...when(view.path, {
      title: 'Go to the source',
      key: tracing.isShown ? undefined : 'S',
      run: () => goTo('file'),
    }),
    { title: 'Go to the ranked list', key: 'R', run: () => showSidebar('findings') },
    { title: 'Go to the file tree', key: 'T', run: () => showSidebar('files') },
    { title: 'Show what was skipped', run: () => showSidebar('skipped') },
    { title: 'Show or hide the sidebar', key: 'Mod+B', run: () => (view.wantsSidebar = !view.wantsSidebar) },
    ...when(!store.isBusy, { title: 'Scan again', run: resume }),
  ];
}

/** The commands that make sense now, the likeliest first. */
export function commands(): Command[] {
  return [
    ...when(store.isBusy, { title: 'Cancel', key: 'Mod+.', run: cancel }),
    ...triageCommands(),
    ...timelineCommands(),
    ...(view.showsSource ? sourceCommands() : []),
    ...(store.project ? [...projectCommands(), ...testCommands()] : []),
    { title: 'Open a folder…', key: 'Mod+O', run: chooseFolder },
    { title: 'Open a study log…', run: study.choose },
    ...when(study.report, { title: 'Go to the study', run: () => goTo('study') }),
    { title: 'Go to the scratch pad', key: 'P', run: () => goTo('pad') },
    { title: 'Go to the lessons', run: () => goTo('lessons') },
    { title: 'Projector mode, on or off', run: () => (theme.isProjected = !theme.isProjected) },
    { title: 'Save this view as a picture', run: () => tick().then(savePicture) },
    { title: 'Go to the start page', run: () => goTo('home') },
    { title: 'Settings', key: 'Mod+,', run: () => (view.dialog = 'settings') },
    ...(['light', 'dark', 'system'] as const).map((theme) => ({
      title: `Theme: ${theme}`,
      run: () => messages.attempt(configure({ theme })),
    })),
    ...store.recent.map((folder) => ({ title: `Reopen ${folder}`, run: () => messages.attempt(openFolder(folder)) })),
    ...store.examples.map(({ path }) => ({ title: `Try the example ${path}`, run: () => tryExample(path) })),
  ];
}

const isMac = navigator.userAgent.includes('Mac');

export const keyLabel = (key: string) => key.replace('Mod+', isMac ? '⌘' : 'Ctrl ');

/** Runs the command of a key press, unless the key is meant for what has the focus. */
export function handleKey(event: KeyboardEvent) {
  if (event.defaultPrevented || event.altKey || view.dialog) return;
  const withMod = isMac ? event.metaKey : event.ctrlKey;
  const isTyping = (event.target as Element).matches(
    'input:not([type=radio], [type=checkbox]), textarea, select, [data-typing]',
  );
  if (withMod ? event.shiftKey : isTyping || event.ctrlKey || event.metaKey) return;

  const key = (withMod ? 'Mod+' : '') + event.key.toUpperCase();
  if (key === 'ESCAPE') return messages.dismiss();
  const run = ['Mod+K', 'Mod+P', '?'].includes(key)
    ? () => (view.dialog = 'palette')
    : commands().find((command) => command.key === key)?.run;
  if (run) {
    event.preventDefault();
    run();
  }
}
