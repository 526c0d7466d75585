<!-- A line of text to fill in, with suggestions, or several rows. -->
<script lang="ts">
  interface Props {
    label: string;
    value: string;
    hint: string;
    placeholder?: string;
    suggestions?: string[];
    rows?: number;
  }
  let { label, value = $bindable(), hint, placeholder, suggestions = [], rows }: Props = $props();
  const id = $props.id();
</script>

<div>
  <label for={id}>{label}</label>
  {#if rows}
    <textarea {id} bind:value {rows} aria-describedby="{id}-hint" spellcheck="false"></textarea>
  {:else}
    <input
      {id}
      bind:value
      {placeholder}
      list="{id}-list"
      aria-describedby="{id}-hint"
      spellcheck="false"
      autocomplete="off"
    />
    <datalist id="{id}-list">
      {#each suggestions as suggestion, index (index)}<option value={suggestion}></option>{/each}
    </datalist>
  {/if}
  <p id="{id}-hint" class="muted">{hint}</p>
</div>

<style>
  div {
    display: grid;
    gap: 5px;
  }
  label {
    font-weight: 550;
  }
  input {
    height: 30px;
  }
  textarea {
    padding-block: 6px;
    resize: vertical;
  }
  input,
  textarea {
    min-width: 0;
    font: 12px var(--mono);
    font-variant-ligatures: none;
  }
  p {
    font-size: 12px;
  }
</style>
