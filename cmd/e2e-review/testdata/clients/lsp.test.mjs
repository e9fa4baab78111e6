import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import * as lsp from 'vscode-languageserver-protocol/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { helper, makeProject, program, spec } from './project.mjs';

async function startEditor(t) {
  const project = makeProject(t);
  const server = spawn(program, ['lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  t.after(() => server.kill());
  const connection = lsp.createProtocolConnection(server.stdout, server.stdin);
  const published = new Map();
  const documents = new Map();
  const messages = [];
  const registered = [];
  let wake = () => {};
  const on = (type, take) => connection.onNotification(type, (params) => {
    take(params);
    wake();
  });
  on(lsp.PublishDiagnosticsNotification.type, (params) => published.set(params.uri, params));
  on(lsp.ShowMessageNotification.type, ({ message }) => messages.push(message));
  connection.onRequest(lsp.RegistrationRequest.type, ({ registrations }) => void registered.push(...registrations));
  connection.listen();
  const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
  await connection.sendRequest(lsp.InitializeRequest.type, { processId: null, rootUri: null, capabilities });
  await connection.sendNotification(lsp.InitializedNotification.type, {});

  const uri = (name) => pathToFileURL(join(project.root, name)).href;
  const until = async (holds) => {
    while (!holds()) await new Promise((resolve) => { wake = resolve; });
  };
  const type = (name, text) => {
    const version = (documents.get(name)?.version ?? 0) + 1;
    documents.set(name, TextDocument.create(uri(name), 'typescript', version, text));
    return version === 1
      ? connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument: { uri: uri(name), languageId: 'typescript', version, text } })
      : connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, { textDocument: { uri: uri(name), version }, contentChanges: [{ text }] });
  };
  // shows waits until the present version of a file has exactly these diagnostics.
  const shows = async (name, ...codes) => {
    const latest = () => published.get(uri(name));
    await until(() => latest()?.version === documents.get(name).version && `${latest().diagnostics.map((d) => d.code ?? 'note')}` === `${codes}`);
    return latest().diagnostics;
  };
  const diskChanged = (name) =>
    connection.sendNotification(lsp.DidChangeWatchedFilesNotification.type, { changes: [{ uri: uri(name), type: lsp.FileChangeType.Changed }] });
  return { ...project, server, connection, documents, messages, registered, uri, until, type, shows, diskChanged };
}

const options = { timeout: 60_000 };
const note = 'tests/note.spec.ts';
const truthyHelper = helper.replace(/await expect.*/, "expect(page.getByText('Saved')).toBeTruthy();");

test('diagnoses, explains and fixes an unsaved buffer', options, async (t) => {
  const editor = await startEditor(t);
  await editor.type(note, spec);
  await editor.shows(note);
  const weak = "expect(page.getByText('🎉 Saved')).toBeTruthy()";
  await editor.type(note, spec.replace('await expectSaved(page)', `/* 😀😀 */ ${weak}`).replaceAll('\n', '\r\n'));
  const [diagnostic] = await editor.shows(note, '#4f');
  const document = editor.documents.get(note);
  assert.equal(document.getText(diagnostic.range), weak);
  assert.equal(diagnostic.severity, lsp.DiagnosticSeverity.Error);

  const textDocument = { uri: document.uri };
  const hover = (position) => editor.connection.sendRequest(lsp.HoverRequest.type, { textDocument, position });
  assert.match((await hover(diagnostic.range.start)).contents.value, /passes on a blank page[\s\S]*```/);
  assert.equal(await hover({ line: 0, character: 0 }), null);

  const [repair, justify] = await editor.connection.sendRequest(lsp.CodeActionRequest.type, { textDocument, range: diagnostic.range, context: { diagnostics: [diagnostic] } });
  const applied = (action) => TextDocument.applyEdits(document, action.edit.changes[document.uri]);
  assert.ok(repair.isPreferred);
  assert.ok(applied(repair).includes("  /* 😀😀 */ await expect(page.getByText('🎉 Saved').filter({ visible: true }).first()).toBeVisible();\r\n"));
  await editor.type(note, applied(repair));
  await editor.shows(note);

  await editor.type(note, applied(justify));
  await editor.shows(note, '#4f', 'note');
  await editor.type(note, applied(justify).replace('  // JUSTIFIED: \r\n', '  // JUSTIFIED: a shape check\r\n'));
  assert.equal((await editor.shows(note, '#4f'))[0].severity, lsp.DiagnosticSeverity.Warning);

  await editor.connection.sendRequest(lsp.ShutdownRequest.type);
  await editor.connection.sendNotification(lsp.ExitNotification.type);
  assert.deepEqual(await once(editor.server, 'exit'), [0, null]);
});

test('updates a spec when its helper changes, in a buffer or on the disk', options, async (t) => {
  const editor = await startEditor(t);
  await editor.type(note, spec);
  await editor.type('tests/helper.ts', truthyHelper);
  const [diagnostic] = await editor.shows(note, '#4f');
  assert.equal(editor.documents.get(note).getText(diagnostic.range), 'expectSaved(page)');
  assert.deepEqual(diagnostic.relatedInformation[0].location, { uri: editor.uri('tests/helper.ts'), range: (await editor.shows('tests/helper.ts', '#4f'))[0].range });

  await editor.connection.sendNotification(lsp.DidCloseTextDocumentNotification.type, { textDocument: { uri: editor.uri('tests/helper.ts') } });
  await editor.shows(note);
  assert.equal(editor.registered[0].method, lsp.DidChangeWatchedFilesNotification.method);
  editor.write('tests/helper.ts', truthyHelper);
  await editor.diskChanged('tests/helper.ts');
  await editor.shows(note, '#4f');
  rmSync(join(editor.root, 'tests/helper.ts'));
  await editor.diskChanged('tests/helper.ts');
  await editor.shows(note, 'note');
});

test('follows the config, and says when it is broken', options, async (t) => {
  const editor = await startEditor(t);
  const unsaved = 'tests/new.spec.ts';
  await editor.type(unsaved, spec.replace("goto('/');", "goto('/new'); await page.waitForTimeout(500);"));
  await editor.shows(unsaved, '#9');
  editor.write('e2e-review.json', '{');
  await editor.diskChanged('e2e-review.json');
  await editor.until(() => editor.messages.length > 0);
  assert.match(editor.messages[0], /e2e-review\.json/);
  editor.write('e2e-review.json', '{"patterns": {"9": "off"}}');
  await editor.diskChanged('e2e-review.json');
  await editor.shows(unsaved);
});
