<script lang="ts">
  import { untrack } from 'svelte';
  import Home from './home/Home.svelte';
  import LessonsView from './lessons/LessonsView.svelte';
  import MapView from './map/MapView.svelte';
  import Sidebar from './project/Sidebar.svelte';
  import { native } from './service/native';
  import Address from './shell/Address.svelte';
  import Disconnected from './shell/Disconnected.svelte';
  import DropTarget from './shell/DropTarget.svelte';
  import Messages from './shell/Messages.svelte';
  import OpenDialog from './shell/OpenDialog.svelte';
  import Palette from './shell/Palette.svelte';
  import SettingsDialog from './shell/SettingsDialog.svelte';
  import StatusBar from './shell/StatusBar.svelte';
  import TopBar from './shell/TopBar.svelte';
  import SourceView from './source/SourceView.svelte';
  import { store } from './state/store.svelte';
  import { handleKey } from './state/commands';
  import { study } from './state/study.svelte';
  import { testing } from './state/testing.svelte';
  import { theme } from './state/theme.svelte';
  import { triage } from './state/triage.svelte';
  import { focusOn, view } from './state/view.svelte';
  import StudyDialog from './study/StudyDialog.svelte';
  import StudyView from './study/StudyView.svelte';
  import Evidence from './testing/Evidence.svelte';
  import IssueDialog from './testing/IssueDialog.svelte';
  import OptionsDialog from './testing/OptionsDialog.svelte';
  import TestsView from './testing/TestsView.svelte';
  import TrustDialog from './testing/TrustDialog.svelte';
  import TimelineView from './timeline/TimelineView.svelte';
  import JudgeDialog from './timeline/JudgeDialog.svelte';
  import Why from './why/Why.svelte';

  const title = $derived(store.project ? `${store.project.name} – bugmap` : 'bugmap');

  void store.follow();

  $effect.pre(() => theme.apply(document.documentElement));
  $effect(() => {
    document.title = title;
    native?.WindowSetTitle(title);
  });
  $effect.pre(() => {
    if (!store.root) return;
    untrack(() => {
      view.enterProject();
      testing.enterProject();
      triage.filter = 'all';
    });
    void focusOn('main');
  });
</script>

<!-- A commit saves no file, so nothing else tells that the uncommitted changes are others now. -->
<svelte:window onkeydown={handleKey} onfocus={() => triage.changes.retry()} />

{#if store.connection === 'lost' || store.connection === 'refused'}
  <Disconnected />
{:else if store.settings && store.reader}
  <Address />
  <TopBar />
  <div class="columns">
    {#if view.showsSidebar}<Sidebar />{/if}
    <main>
      {#if view.screen === 'map' || (view.screen === 'file' && store.run)}<Evidence />{/if}
      {#if view.screen === 'home'}
        <Home />
      {:else if view.showsSource}
        <SourceView />
      {:else if view.screen === 'tests'}
        <TestsView />
      {:else if view.screen === 'timeline'}
        <TimelineView />
      {:else if view.screen === 'lessons'}
        <LessonsView />
      {:else if view.screen === 'study' && study.report}
        <StudyView report={study.report} />
      {:else if store.project}
        <MapView project={store.project} />
      {/if}
    </main>
    {#if view.showsSource}<Why />{/if}
  </div>
  <StatusBar reader={store.reader} settings={store.settings} />
  <Messages />
  <DropTarget />
  {#if view.dialog === 'palette'}
    <Palette />
  {:else if view.dialog === 'settings'}
    <SettingsDialog settings={store.settings} />
  {:else if view.dialog === 'open'}
    <OpenDialog />
  {:else if view.dialog === 'test options'}
    <OptionsDialog />
  {:else if view.dialog === 'issue'}
    <IssueDialog />
  {:else if view.dialog === 'judge'}
    <JudgeDialog />
  {:else if view.dialog === 'study'}
    <StudyDialog />
  {:else if view.dialog === 'trust' && testing.awaiting}
    <TrustDialog {...testing.awaiting} />
  {/if}
{/if}
