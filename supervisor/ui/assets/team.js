// Composes team.yaml. The text is the draft; the form shows it and edits it.

import { call, shortPath, tilde } from './api.js';
import {
  attempt, badge, card, counted, empty, fill, h, heading, notice, number, pathLine, refill, sentence, table,
} from './dom.js';
import { choices, entryForm, field, listEntry } from './fields.js';

const SECTIONS = {
  'Modes and models': ['allowed_modes', 'allowed_models'],
  Network: ['network.mode', 'network.allow', 'network.deny'],
  Protections: ['protections.deletion', 'protections.external', 'protections.browser'],
};
const OUTCOMES = { deny: ['refused', 'bad'], ask: ['needs approval', 'warn'], sandbox: ['stays in the sandbox', 'accent'] };
const TYPING_PAUSE_MS = 300;

function policyField(info, values, edit) {
  const { key } = info;
  const set = values ?? [];
  const clear = () => edit({ edit: 'clear', key });
  const remove = (value) => (set.length === 1 ? clear() : edit({ edit: 'remove', key, value }));
  if (info.choices.length) {
    const options = [{ value: '', label: 'not set', on: !set.length },
      ...info.choices.map((value) => ({ value, on: set.includes(value) }))];
    return field(info, null, choices(info, options, (value) => {
      if (!value) return clear();
      if (!info.list) return edit({ edit: 'set', key, value });
      return set.includes(value) ? remove(value) : edit({ edit: 'add', key, value });
    }));
  }
  return field(info, null,
    set.length > 0 && h('ul.entries', set.map((value) => listEntry(value, null, () => remove(value)))),
    key === 'network.allow' && values?.length === 0 && h('ul.entries', listEntry('[] (no host at all)', null, clear)),
    entryForm(info, (value) => edit({ edit: 'add', key, value })),
    key === 'network.allow' && values
      && h('p.muted', 'This is the whole list: built-in hosts are off, so include your agents’ API hosts.'));
}

function previewReport({ runs, judged, refused, held, confined, calls, notes }) {
  const figure = (count, label) => h('div', h('strong', number(count)), h('span.muted', label));
  return [
    judged > 0 && h('div.figures', figure(judged, `calls that passed, in ${counted(runs, 'run')}`),
      figure(refused, 'would be refused'), figure(held, 'would need approval'),
      confined > 0 && figure(confined, 'would stay in the sandbox')),
    calls.length > 0 && table(['Under this policy', 'Call', 'Target', 'Times', 'Why'], calls.map((stopped) => h('tr',
      h('td', badge(...OUTCOMES[stopped.outcome])),
      h('td.unbroken', stopped.op), h('td.fill', pathLine(shortPath(stopped.target))), h('td', number(stopped.count)),
      h('td.muted', `${sentence(stopped.reason)} (${tilde(stopped.source)})`)))),
    !calls.length && (judged ? empty('This policy would have stopped nothing')
      : empty('No past calls to judge', 'Work under Cordon for a while, then try the policy against that.')),
    notes.map((note) => h('p.remark', sentence(tilde(note)))),
  ];
}

function download(text) {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/yaml' }));
  h('a', { href, download: 'team.yaml' }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export async function teamPage(main) {
  const { keys, path, installed, problem } = await call('team');
  const form = h('fieldset');
  const validity = h('div.validity', { role: 'status' });
  const preview = h('div.preview');
  const editor = h('textarea', { spellcheck: 'false', wrap: 'off', 'aria-label': 'team.yaml' });
  // A draft counts only while the installed file is the one that it started from.
  const base = installed ?? '# Cordon team policy\n';
  const draft = JSON.parse(sessionStorage.getItem('team-draft'));
  editor.value = draft?.base === base ? draft.text : base;
  const startOver = (text) => {
    editor.value = text;
    editor.oninput();
    outdated?.remove();
  };
  const outdated = draft && draft.base !== base && draft.text !== base
    ? h('div.notice.warn.outdated', h('p', `${path} has changed since you began a draft. This is the newer file.`),
      h('button', { onclick: () => startOver(draft.text) }, 'Go back to my draft'))
    : null;

  const save = h('button.primary', { onclick: () => download(editor.value) }, 'Download team.yaml');
  const replay = h('button', {
    onclick: () => attempt(async () => {
      const yaml = editor.value;
      fill(preview, empty('Replaying past runs…'));
      const report = await call('team/preview', { yaml }).finally(forgetPreview);
      if (yaml === editor.value) fill(preview, previewReport(report));
    }),
  }, 'Preview');

  function forgetPreview() {
    fill(preview, empty('What would this policy have stopped?', 'Preview replays your past runs against it. Nothing is enforced.'));
  }
  function drawForm(values) {
    refill(form, Object.entries(SECTIONS).map(([title, names]) => card(title, null,
      names.map((key) => policyField(keys[key], values[key], edit)))));
  }
  function setValid(valid) {
    for (const control of [form, save, replay]) control.disabled = !valid;
  }
  function accept({ yaml, values, warnings }) {
    if (editor.value !== yaml) editor.value = yaml;
    setValid(true);
    drawForm(values);
    fill(validity, warnings.length ? warnings.map((text) => notice(text)) : notice('This policy is valid.', 'good'));
  }
  function changed() {
    sessionStorage.setItem('team-draft', JSON.stringify({ base, text: editor.value }));
    forgetPreview();
  }
  // One after the other, since each starts from the text that the last left.
  let edits = Promise.resolve();
  function edit(change) {
    edits = edits.then(() => attempt(async () => {
      accept(await call('team/check', { yaml: editor.value, ...change }));
      changed();
    }));
  }
  async function validate() {
    const yaml = editor.value;
    try {
      const checked = await call('team/check', { yaml });
      if (yaml === editor.value) accept(checked);
    } catch (error) {
      if (yaml !== editor.value) return;
      setValid(false);
      fill(validity, notice(error.message, 'bad'));
    }
  }

  let pause;
  editor.oninput = () => {
    setValid(false);
    changed();
    clearTimeout(pause);
    pause = setTimeout(validate, TYPING_PAUSE_MS);
  };
  drawForm({});
  forgetPreview();
  await validate();
  const state = installed === undefined ? 'This machine has none yet.' : `The draft started as ${path}.`;
  fill(main,
    heading('Team', `A ceiling for every user of a machine: they can be stricter, never looser. ${state}`),
    problem && notice(problem, 'bad'), outdated,
    h('div.composer', form, card('team.yaml', [h('button', { onclick: () => startOver(base) }, 'Discard draft'), save],
      editor, h('div.body', validity,
      h('p.muted', 'Any key of config.yaml can be written here. To enforce the file:'),
      h('code.block', `sudo install -D -m 0644 team.yaml ${path}`)))),
    card('Past calls under this policy', replay, preview));
}
