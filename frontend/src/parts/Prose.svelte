<!-- The server's words, which have code between backticks. -->
<script lang="ts">
  let { text }: { text: string } = $props();
</script>

{#each text.split(/`([^`\n]+)`/) as piece, index (index)}{#if index % 2}<code>{piece}</code>{:else}{piece}{/if}{/each}

<style>
  code {
    padding: 1px 4px;
    border-radius: 4px;
    background: var(--raised);
    color: var(--text);
    overflow-wrap: anywhere;
    user-select: all;
  }
</style>
