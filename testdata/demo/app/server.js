// A task list that keeps everything in memory. Each sign-in starts from the same three tasks.
const { randomUUID } = require('node:crypto');
const { readFile } = require('node:fs/promises');
const { createServer } = require('node:http');
const { join } = require('node:path');
const { json } = require('node:stream/consumers');

const password = process.env.DEMO_PASSWORD ?? 'demo';
const publicFiles = { '/login': 'login.html', '/login.js': 'login.js', '/tasks.js': 'tasks.js' };
const sessions = new Map();

function sendJSON(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(body));
}

async function sendFile(response, name) {
  const type = name.endsWith('.js') ? 'text/javascript' : 'text/html';
  response.writeHead(200, { 'content-type': `${type}; charset=utf-8` });
  response.end(await readFile(join(__dirname, 'public', name)));
}

function signIn(response, credentials) {
  if (credentials.password !== password) {
    return sendJSON(response, 401, { error: 'Wrong email or password' });
  }
  const id = randomUUID();
  const tasks = ['Water the plants', 'Book the dentist', 'Renew the passport'];
  sessions.set(id, tasks.map((title, index) => ({ id: index + 1, title, starred: false })));
  sendJSON(response, 200, {}, { 'set-cookie': `session=${id}; HttpOnly; Path=/` });
}

async function handle(request, response) {
  const { pathname } = new URL(request.url, 'http://localhost');
  const route = `${request.method} ${pathname}`;
  if (publicFiles[pathname]) return sendFile(response, publicFiles[pathname]);
  if (route === 'POST /api/session') return signIn(response, await json(request));

  const tasks = sessions.get(/session=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1]);
  if (!tasks) return response.writeHead(302, { location: '/login' }).end();
  if (route === 'GET /' || route === 'GET /tasks') return sendFile(response, 'tasks.html');
  if (route === 'GET /api/tasks') return sendJSON(response, 200, tasks);
  if (route === 'POST /api/tasks') {
    const task = { id: tasks.length + 1, title: (await json(request)).title, starred: false };
    tasks.push(task);
    return sendJSON(response, 201, task);
  }
  const task = tasks.find(({ id }) => route === `PATCH /api/tasks/${id}`);
  if (!task) return sendJSON(response, 404, { error: 'Not found' });
  task.starred = (await json(request)).starred;
  sendJSON(response, 200, task);
}

createServer((request, response) => {
  handle(request, response).catch((error) => sendJSON(response, 400, { error: error.message }));
}).listen(Number(process.env.PORT ?? 4310), '127.0.0.1');
