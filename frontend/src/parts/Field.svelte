<!-- A line of text to fill in, with suggestions. -->
<script lang="ts">
  interface Props {
    label: string;
    value: string;
    hint: string;
    placeholder?: string;
    suggestions?: string[];
  }
  let { label, value = $bindable(), hint, placeholder, suggestions = [] }: Props = $props();
  const id = $props.id();
</script>

<div>
  <label for={id}>{label}</label>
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
    {#each suggestions as suggestion (suggestion)}<option value={suggestion}></option>{/each}
  </datalist>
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
    font: 12px var(--mono);
    font-variant-ligatures: none;
  }
  p {
    font-size: 12px;
  }
</style>
