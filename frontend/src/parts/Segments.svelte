<!-- A choice of one among a few, all on screen. -->
<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    options: readonly Value[];
    value: Value;
    names?: Record<Value, string>;
  }
  let { label, options, value = $bindable(), names }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each options as option (option)}
    <label><input type="radio" {name} value={option} bind:group={value} />{names?.[option] ?? option}</label>
  {/each}
</div>

<style>
  div {
    display: flex;
    padding: 2px;
    border-radius: 7px;
    background: var(--raised);
  }
  label {
    position: relative;
    flex: 1;
    padding: 2px 9px;
    border-radius: 5px;
    color: var(--muted);
    font-size: 12px;
    line-height: 18px;
    text-align: center;
    text-transform: capitalize;
    white-space: nowrap;
  }
  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    min-height: 0;
    opacity: 0;
    cursor: pointer;
  }
  label:has(:checked) {
    background: var(--page);
    color: var(--text);
    box-shadow: 0 1px 2px #0002;
  }
  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
</style>
