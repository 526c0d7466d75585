import { mount } from 'svelte';
import App from './App.svelte';
import { isReport } from './report/data';
import { openReport } from './report/open';
import Report from './report/Report.svelte';
import './styles.css';

const target = document.body;

if (isReport()) {
  openReport().then(
    (report) => mount(Report, { target, props: { report } }),
    (error) => target.append(`This report cannot be read. It may be damaged, or the browser too old: ${error}`),
  );
} else {
  mount(App, { target });
}
