import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { helper, makeProject, program, spec } from './project.mjs';

async function startAgent(t) {
  const project = makeProject(t);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: program, args: ['mcp'], cwd: project.root }));
  t.after(() => client.close());
  const { tools } = await client.listTools(); // from here on, the client checks each result against its schema
  const call = async (name, input = {}) => {
    const result = await client.callTool({ name, arguments: input });
    if (result.isError) throw new Error(result.content[0].text);
    return result.structuredContent;
  };
  return { ...project, tools, call };
}

const note = 'tests/note.spec.ts';
const ids = ({ findings }) => findings.flatMap((f) => [f.id, ...(f.also ?? [])]);

test('offers four read-only tools', async (t) => {
  const { tools, call } = await startAgent(t);
  assert.deepEqual(tools.map((tool) => tool.name), ['compare', 'explain', 'review', 'review_diff', 'steps']);
  assert.ok(tools.every((tool) => tool.annotations.readOnlyHint && tool.outputSchema));
  assert.ok((await call('explain')).patterns.some((pattern) => pattern.id === 'W1'));
  assert.match((await call('explain', { id: '4F' })).patterns[0].explanation, /toBeVisible/);
  await assert.rejects(call('explain', { id: '99' }), /99/);
});

test('reviews paths, a page at a time, and asks the question of each candidate', async (t) => {
  const { write, call } = await startAgent(t);
  assert.equal((await call('review')).verdict, 'clean');
  const sleeps = '  await page.waitForTimeout(100);\n'.repeat(150);
  write(note, spec.replace('  await expectSaved(page);', `${sleeps}  await page.getByRole('button', { name: 'Save' }).click();\n  expect(page.getByText('Saved')).toBeTruthy();`));
  const first = await call('review', { paths: [note] });
  assert.deepEqual([first.verdict, first.findings.length, first.nextOffset, first.findings[0].id], ['fail', 20, 20, '#4f']);
  assert.match(first.findings[0].repair.after, /toBeVisible/);
  assert.equal((await call('review', { limit: 1000 })).findings.length, 100);
  const last = await call('review', { paths: [note], offset: 140 });
  assert.equal(last.nextOffset, undefined);
  assert.match(last.findings.find((f) => f.verdict === 'candidate').question, /\?/);
});

test('tells a weakening from a fair repair, and writes nothing', async (t) => {
  const { root, write, call } = await startAgent(t);
  const stamps = () => readdirSync(root, { recursive: true }).map((name) => `${name} ${statSync(join(root, name)).mtimeMs}`);
  const before = stamps();
  const fair = await call('compare', { path: note, text: spec.replace("'save'", "'save-note'") });
  assert.deepEqual([fair.weakens, fair.verdict], [false, 'clean']);
  const removed = await call('compare', { path: note, text: spec.replace('await expectSaved(page);', '') });
  assert.ok(removed.weakens && ids(removed).includes('W1'));
  const broader = helper.replace("toHaveText('Saved')", 'toBeAttached()');
  const broadened = await call('compare', { path: 'tests/helper.ts', text: broader });
  assert.ok(broadened.weakens && ids(broadened).includes('W2'));
  assert.equal((await call('compare', { path: note, text: `${spec}const = ;` })).verdict, 'incomplete');
  await assert.rejects(call('compare', { path: 'tests/nott.spec.ts', text: spec }), /did you mean/);
  assert.equal((await call('review_diff')).verdict, 'clean');
  assert.deepEqual(stamps(), before);

  write('tests/helper.ts', broader);
  assert.ok(ids(await call('review_diff')).includes('W2'));
  assert.equal((await call('review_diff', { staged: true })).verdict, 'clean');
  await assert.rejects(call('review_diff', { base: 'no-such-branch' }), /no-such-branch/);
});

test('says which old findings a text mends and which remain', async (t) => {
  const { root, write, call } = await startAgent(t);
  const sleep = '  await page.waitForTimeout(100);\n';
  const vacuous = spec.replace('  await expectSaved(page);', `${sleep}  expect(page.getByText('Saved')).toBeTruthy();`);
  write(note, vacuous);
  const half = await call('compare', { path: note, text: vacuous.replace(sleep, '') });
  assert.deepEqual(half.mended, [`${note}:6: P1 #9 sleep`]);
  assert.deepEqual([half.verdict, half.weakens, half.summary.falseGreenTests, half.remaining.map((f) => f.id)], ['findings', false, 1, ['#4f']]);
  const whole = await call('compare', { path: note, text: spec });
  assert.deepEqual([whole.verdict, whole.mended.length, whole.remaining], ['clean', 2, []]);

  execFileSync(program, ['scan', '--write-baseline', 'known.json'], { cwd: root, stdio: 'ignore' });
  write('e2e-review.json', '{ "baseline": "known.json" }');
  const untouched = await call('compare', { path: note, text: vacuous });
  assert.deepEqual([untouched.verdict, untouched.mended, untouched.remainingTotal], ['findings', [], 2]);
});

test('fails a disabled test, and names a spec that it cannot read', async (t) => {
  const { root, call } = await startAgent(t);
  const skipped = await call('compare', { path: note, text: spec.replace("test('saves", "test.skip('saves") });
  assert.deepEqual([skipped.verdict, skipped.weakens], ['fail', true]);
  symlinkSync('loop.spec.ts', join(root, 'tests/loop.spec.ts'));
  for (const tool of ['review', 'review_diff']) {
    const result = await call(tool);
    assert.equal(result.verdict, 'incomplete');
    assert.match(result.limitations[0], /loop\.spec\.ts/);
  }
});

test('reads only inside the project', async (t) => {
  const { root, write, call } = await startAgent(t);
  write('../other/other.spec.ts', spec);
  symlinkSync(join(root, '../other'), join(root, 'link'));
  for (const path of ['../other/other.spec.ts', join(root, '../other'), 'link/other.spec.ts']) {
    await assert.rejects(call('review', { paths: [path] }), /outside the project/);
    await assert.rejects(call('review_diff', { paths: [path] }), /outside the project/);
    await assert.rejects(call('compare', { path, text: spec }), /outside the project/);
    await assert.rejects(call('steps', { path }), /outside the project/);
  }
});

test('lists the steps of a test through its helpers', async (t) => {
  const { call } = await startAgent(t);
  const { tests } = await call('steps', { path: note });
  const check = tests[0].body.at(-1);
  assert.deepEqual([check.kind, check.file], ['check', 'tests/helper.ts']);
  await assert.rejects(call('steps', { path: note, line: 999 }), /no Playwright or Cypress test at line 999/);
});
