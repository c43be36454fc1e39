import { levelPicker, projectPicker, tilde } from './api.js';
import {
  ago, attempt, badge, card, counted, empty, fill, h, heading, notice, number, refill, sentence, table, toast,
} from './dom.js';
import { feed } from './feed.js';
import { leftOutMark } from './fields.js';
import { grantTable } from './grants.js';

const MAX_ROWS = 300;
const DECISIONS = { allow: ['allowed', 'good'], ask: ['needs approval', 'warn'], deny: ['refused', 'bad'] };
const MODE_NOTES = {
  all: 'The network mode is “all”: every host that is not denied can be reached, private ones and this machine too.',
  allowlist: 'The network mode is “allowlist”: the built-in list is not in use.',
  none: 'The network mode is “none”: no host can be reached.',
};

const openGroups = new Set();

function toggle(name, on, onchange) {
  return h('input.switch', {
    type: 'checkbox', role: 'switch', checked: on, 'aria-label': name, 'data-focus': name, onchange,
  });
}

function patternCell(entry) {
  return h('td', h('code', entry.pattern), ' ',
    entry.open && badge('open to uploads', 'warn', 'Anyone can host or upload content there'));
}

const useCell = ({ hits, last_use: last }) => h('td.muted.end', hits > 0 && [counted(hits, 'hit'), ', ', ago(last)]);

function overflow(count) {
  return count > MAX_ROWS && h('p.remark', `And ${number(count - MAX_ROWS)} more. Use the filter to find them.`);
}

class DomainsPage {
  constructor(call) {
    this.call = call;
  }

  filter = '';
  refused = h('div');
  own = h('div');
  granted = h('div');
  builtIn = h('div');
  mode = h('div');

  async fetch() {
    const [domains, { grants }] = await Promise.all([this.call('domains'), this.call('grants')]);
    return { ...domains, grants };
  }

  async load() {
    this.state = await this.fetch();
    this.draw();
  }

  async refresh() {
    const before = this.state;
    const state = await this.fetch();
    if (this.state !== before || JSON.stringify(state) === JSON.stringify(before)) return;
    this.state = state;
    this.draw();
  }

  // A switch that failed must flip back, so this redraws either way.
  async change(name, ...requests) {
    const done = await attempt(async () => {
      const lines = [];
      for (const request of requests) {
        const { report, file } = await this.call(name, request);
        lines.push(...report ?? [`Saved in ${file}`]);
      }
      toast(lines.map(tilde));
    });
    await attempt(() => this.load());
    return done;
  }

  edit(request) {
    return this.change('domains/edit', request);
  }

  flip(name, on) {
    return this.edit(on ? { action: 'enable', name } : { action: 'remove', list: 'built-in', name });
  }

  draw() {
    const { mode, refused, entries, groups, grants, left_out: leftOut } = this.state;
    const found = entries.filter(({ pattern, group }) => `${pattern} ${group}`.includes(this.filter));
    fill(this.mode, MODE_NOTES[mode] && notice(MODE_NOTES[mode]));
    refill(this.refused, this.refusedTable(refused.filter(({ target }) => target.includes(this.filter))));
    refill(this.own, this.ownTable(found.filter(({ group, grant }) => !group && !grant),
      leftOut.filter(({ value }) => value.includes(this.filter))));
    refill(this.granted, grantTable(grants.filter(({ covers }) => covers.toLowerCase().includes(this.filter)),
      (id) => this.change('grants/revoke', { id })));
    const sections = groups.map((group) => this.group(group, found.filter((entry) => entry.group === group.name)));
    refill(this.builtIn, sections.some(Boolean) ? sections : empty('No built-in host matches'));
  }

  // An intranet name takes two entries: itself, and its private address.
  allowButton({ target, needs }) {
    const patterns = needs.map(({ pattern }) => pattern);
    const more = patterns.filter((pattern) => pattern !== target);
    const what = more.length && patterns.includes(target) ? ['it and', ...more] : more;
    return h('button', {
      'aria-label': `Allow ${target}`,
      onclick: () => this.change('domains/edit', ...needs.map(({ pattern }) => ({ action: 'allow', name: pattern }))),
    }, ['Allow', ...what].join(' '));
  }

  refusedTable(hosts) {
    if (!hosts.length) return empty('No refused hosts', 'When a run of this project is refused a host, you can allow it here.');
    hosts.sort((a, b) => b.last.localeCompare(a.last));
    return [table(['Host', 'Refused', ''], hosts.slice(0, MAX_ROWS).map((host) => h('tr',
      h('td', h('code', host.target), host.needs.map(({ warning }) => warning && h('p.caution', warning))),
      h('td.muted.unbroken', counted(host.refusals, 'time'), ', ', ago(host.last)),
      h('td.end', host.can_allow ? this.allowButton(host)
        : badge('ruled out', 'bad', `${sentence(host.reason)} (${tilde(host.source)})`))))), overflow(hosts.length)];
  }

  ownTable(entries, leftOut) {
    if (!entries.length && !leftOut.length) {
      return empty('No entries of your own', 'Allow a host that the built-in list lacks, or deny one that it has.');
    }
    const states = { allow: ['allowed', 'good'], deny: ['denied', 'bad'], off: ['not in use'] };
    const inForce = entries.slice(0, MAX_ROWS).map((entry) => {
      const level = /^(user|project) .*\/config\.yaml:\d+$/.exec(entry.source)?.[1];
      const list = entry.state === 'deny' ? 'deny' : 'allow';
      return h('tr', patternCell(entry), h('td', badge(...states[entry.state])),
        h('td.muted', tilde(entry.source)), useCell(entry),
        h('td.end', level && h('button.quiet', {
          'aria-label': `Remove ${entry.pattern} from the ${list} list`,
          onclick: () => (list === 'deny' ? this.edit({ action: 'remove', list, name: entry.pattern, level })
            : this.change('settings/edit', { edit: 'remove', key: 'network.allow', value: entry.pattern, level })),
        }, 'Remove')));
    });
    const waiting = leftOut.slice(0, MAX_ROWS).map((entry) => h('tr.left-out', h('td', h('code', entry.value)),
      h('td', leftOutMark(entry, () => this.change('settings/trust', { key: 'network.allow', value: entry.value }))),
      h('td.muted', { colspan: 3 }, tilde(entry.source))));
    return [table(['Pattern', 'State', 'From', '', ''], [inForce, waiting]), overflow(entries.length)];
  }

  group({ name, purpose }, entries) {
    if (!entries.length) return null;
    const { disabled } = this.state;
    const inUse = entries.filter(({ state }) => state === 'allow').length;
    const hits = entries.reduce((sum, entry) => sum + entry.hits, 0);
    const switchFor = (what, locked) => {
      const control = toggle(what, !disabled[what] && !locked, (event) => this.flip(what, event.target.checked));
      control.disabled = locked || disabled[what] === 'team';
      return control;
    };
    return h('div.group', switchFor(name, false),
      h('details', {
        open: openGroups.has(name) || this.filter !== '',
        ontoggle: (event) => this.filter || openGroups[event.target.open ? 'add' : 'delete'](name),
      }, h('summary', h('strong', name), h('span.muted.purpose', purpose),
        hits > 0 && badge(counted(hits, 'hit'), 'accent'), h('span.muted', `${inUse} of ${entries.length} on`)),
      h('table', h('tbody', entries.map((entry) => h('tr',
        h('td.narrow', switchFor(entry.pattern, Boolean(disabled[name]))), patternCell(entry), useCell(entry)))))));
  }

  addForm() {
    const input = h('input', { required: true, placeholder: 'host, *.host or host:port', 'aria-label': 'Pattern to add' });
    return h('form.inline', {
      onsubmit: async (event) => {
        event.preventDefault();
        if (await this.edit({ action: event.submitter?.value ?? 'allow', name: input.value.trim() })) input.value = '';
      },
    }, input, h('button', { value: 'allow' }, 'Allow'), h('button', { value: 'deny' }, 'Deny'));
  }
}

function testCard(call) {
  const input = h('input', { required: true, placeholder: 'example.com:443, or a URL', 'aria-label': 'Host to test' });
  const result = h('div.verdict', { role: 'status' },
    h('p.muted', 'Says which rule decides. No connection is made.'));
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      const { target, decision, reason, source } = await call('domains/check', { host: input.value.trim() });
      fill(result, h('p', badge(...DECISIONS[decision]), ' ', h('code', target)),
        h('p.muted', `${sentence(reason)} (${tilde(source)})`));
    } catch (error) {
      fill(result, notice(error.message, 'bad'));
    }
  };
  return card('Test a host', null, h('div.body', h('form.inline', { onsubmit }, input, h('button', 'Test')), result));
}

export async function domainsPage(main, { call, signal }) {
  const page = new DomainsPage(call);
  const search = h('input', {
    type: 'search',
    placeholder: 'Filter hosts',
    'aria-label': 'Filter hosts',
    oninput: () => {
      page.filter = search.value.trim().toLowerCase();
      page.draw();
    },
  });
  const title = heading('Domains', 'Where runs can connect. A change reaches running commands at once.',
    search, projectPicker('domains'), levelPicker());
  fill(main, title);
  await page.load();
  main.append(page.mode, h('div.pair', card('Refused hosts', null, h('div.capped', page.refused)), testCard(call)),
    card('Your list', page.addForm(), page.own), card('Grants', null, page.granted),
    card('Built-in list', null, page.builtIn));
  feed.onActivity(() => page.refresh(), signal);
}
