<script lang="ts">
  let { label, hint, checked = $bindable() }: { label: string; hint: string; checked: boolean } = $props();
  const id = $props.id();
</script>

<div>
  <input {id} type="checkbox" bind:checked aria-describedby="{id}-hint" />
  <label for={id}>{label}</label>
  <p id="{id}-hint" class="muted">{hint}</p>
</div>

<style>
  div {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: center;
    gap: 2px 8px;
  }
  input {
    min-height: 0;
    accent-color: var(--accent);
    outline-offset: 2px;
  }
  label {
    font-weight: 550;
  }
  p {
    grid-column: 2;
    font-size: 12px;
  }
</style>
