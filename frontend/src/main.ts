import { mount } from 'svelte';
import App from './App.svelte';
import type { Course } from './lessons/course';
import Handout from './lessons/Handout.svelte';
import { openReport } from './report/open';
import Report from './report/Report.svelte';
import { holds, unpack } from './service/packed';
import './styles.css';

const target = document.body;
const refuse = (error: unknown) =>
  target.append(`This page cannot be read. It may be damaged, or the browser too old: ${error}`);

if (holds('report')) openReport().then((report) => mount(Report, { target, props: { report } }), refuse);
else if (holds('lessons'))
  unpack<Course>('lessons').then((course) => mount(Handout, { target, props: { course } }), refuse);
else mount(App, { target });
