// Held calls, shown above every page.

import { call, shortPath, tilde } from './api.js';
import { attempt, counted, facts, fill, h, sentence } from './dom.js';
import { feed } from './feed.js';
import { patchView } from './patch.js';

// A card that has just appeared or moved must not catch a click meant for
// whatever was in its place.
const SETTLING_MS = 500;

const area = document.getElementById('questions');
const reminder = document.getElementById('held'); // In sight however far down the user is.
const shown = new Map(); // By id: {question, element, timer, notification}.
let settling;

// The server labels each scope, so it says here what it says on a terminal.
function answerButtons(question) {
  const meaning = h('p.muted.meaning', ' ');
  const button = ({ answer, label, meaning: allows }) => {
    const explain = () => fill(meaning, `Allows ${tilde(allows)}.`);
    const lasting = question.task && ['folder', 'similar'].includes(answer) ? ' (this task, 7 days)' : '';
    const text = { no: 'Deny', once: 'Allow once', project: sentence(label) }[answer] ?? `For ${label}${lasting}`;
    return h(`button${{ no: '.danger', once: '.primary' }[answer] ?? ''}`, {
      'data-answer': answer,
      onpointerenter: explain,
      onfocus: explain,
      onclick: () => area.ariaBusy === 'true' || attempt(() => call('answer', { id: question.id, answer })),
    }, text);
  };
  const denyFirst = question.choices.toSorted((a, b) => (b.answer === 'no') - (a.answer === 'no'));
  return [h('div.tools', denyFirst.map(button)), meaning];
}

function questionCard(question, timer) {
  return h('article.question', { tabindex: -1 },
    h('header', h('h2', question.headline), timer),
    facts([
      ['Covers', question.covers !== question.target && question.covers],
      ['Affects', question.summary],
      ['Why', `${sentence(question.reason || 'it needs approval')} (rule ${question.rule}, ${tilde(question.source)})`],
      ['Command', question.command && h('code', question.command)],
      ['Project', shortPath(question.workspace)],
    ]),
    question.diff && patchView(question.diff),
    answerButtons(question));
}

// For a browser on another machine, which a run's own notification cannot reach.
function notify(question) {
  if (window.Notification?.permission !== 'granted' || document.hasFocus()) return undefined;
  const notification = new Notification('Cordon is holding a call', { body: question.headline, tag: question.id });
  notification.onclick = () => window.focus();
  return notification;
}

function countDown() {
  for (const { question, timer } of shown.values()) {
    const seconds = Math.max(0, Math.round((Date.parse(question.deadline) - Date.now()) / 1000));
    fill(timer, `refused in ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`);
  }
}

function update(questions) {
  const open = new Set(questions.map(({ id }) => id));
  for (const [id, { element, notification }] of shown) {
    if (open.has(id)) continue;
    element.remove();
    notification?.close();
    shown.delete(id);
  }
  for (const question of questions.filter(({ id }) => !shown.has(id))) {
    const timer = h('span.muted', { 'aria-live': 'off' });
    const element = questionCard(question, timer);
    shown.set(question.id, { question, element, timer, notification: notify(question) });
    area.append(element);
  }
  area.ariaBusy = 'true';
  clearTimeout(settling);
  settling = setTimeout(() => { area.ariaBusy = 'false'; }, SETTLING_MS);
  fill(reminder, counted(questions.length, 'held call')).hidden = !questions.length;
  document.title = questions.length ? `(${questions.length}) Cordon` : 'Cordon';
  countDown();
}

export function showQuestions() {
  feed.watch('questions', update);
  setInterval(countDown, 1000);
  reminder.onclick = () => area.firstChild?.focus();
  const offer = document.getElementById('notify');
  offer.hidden = window.Notification?.permission !== 'default';
  offer.onclick = async () => { offer.hidden = await Notification.requestPermission() !== 'default'; };
}
